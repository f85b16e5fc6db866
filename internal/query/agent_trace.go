package query

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/provenance"
)

// AgentTrace attributes the lines of the caller's project as they are on disk.
// Lines of outside or uncertain origin are left out.
func (q *Query) AgentTrace(ctx context.Context, _ api.None) (api.AgentTrace, error) {
	result := api.AgentTrace{Version: api.AgentTraceVersion, ID: uuid.NewString(), Timestamp: q.Now.UTC().Truncate(time.Second)}
	result.Tool.Name = "mindlog"
	result.Tool.Version = version.Version

	checkout := q.checkout(q.Caller.Dir)
	objects := git.NewObjects(ctx, checkout.Root)
	defer objects.Close()
	revision := objects.Commit("HEAD")
	if revision != "" {
		result.VCS.Type = "git"
		result.VCS.Revision = revision
	}

	paths := slices.DeleteFunc(pathsToTrace(ctx, checkout), func(path string) bool {
		return !q.isTraceable(blame.Place{Checkout: checkout, Path: path})
	})
	describer := q.newDescriber(1)
	err := q.traces.TraceEach(ctx, checkout, paths, q.Redactor, func(trace *blame.File) error {
		conversations, err := describer.conversations(trace)
		if err != nil || len(conversations) == 0 {
			return err
		}

		result.Files = append(result.Files, api.TraceFile{Path: trace.Path, Conversations: conversations})
		if revision != "" && !sameLines(checkout.Absolute(trace.Path), objects.Blob(revision+":"+trace.Path).Content) {
			result.Metadata.Uncommitted = append(result.Metadata.Uncommitted, trace.Path)
		}
		return nil
	})
	return result, err
}

func (q *Query) isTraceable(place blame.Place) bool {
	return isFile(place.Absolute(place.Path)) && !q.excludes(place)
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func sameLines(path string, committed []byte) bool {
	content, err := os.ReadFile(path)
	return err == nil && slices.Equal(provenance.Lines(string(content)), provenance.Lines(string(committed)))
}

// pathsToTrace lists the edited files, and those that a person may have renamed one to.
func pathsToTrace(ctx context.Context, checkout blame.Checkout) (paths []string) {
	gone := map[string]bool{}
	for _, edited := range editedFiles(checkout) {
		if !isFile(checkout.Absolute(edited.Path)) {
			gone[edited.Path] = true
		} else if filepath.IsLocal(edited.Path) {
			paths = append(paths, edited.Path)
		}
	}

	paths = append(paths, checkout.RenamedFrom(ctx, gone)...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// conversations groups the agents' spans by session and model.
func (d *describer) conversations(trace *blame.File) (all []api.TraceConversation, err error) {
	spans, err := trace.AllSpans()
	for _, span := range spans {
		if span.Kind != provenance.Agent {
			continue
		}
		model := span.Edit.Model
		if model == "" {
			model = d.edit(span.Edit).Model // its turn may name one
		}
		next := api.TraceConversation{Contributor: api.TraceContributor{Type: "ai", ModelID: modelID(model)}}
		if span.Edit.Session != "" {
			next.URL = "mindlog://session/" + url.PathEscape(span.Edit.Session)
		}
		at := slices.IndexFunc(all, func(c api.TraceConversation) bool { return c.URL == next.URL && c.Contributor == next.Contributor })
		if at < 0 {
			at = len(all)
			all = append(all, next)
		}

		ranges := all[at].Ranges
		if len(ranges) > 0 && ranges[len(ranges)-1].EndLine == span.Start-1 {
			ranges[len(ranges)-1].EndLine = span.End
		} else {
			all[at].Ranges = append(all[at].Ranges, api.TraceRange{StartLine: span.Start, EndLine: span.End})
		}
	}
	return all, err
}

// modelID puts the provider, as models.dev names it, before a host's name for a model.
func modelID(model string) string {
	const longest = 250
	model, _, _ = strings.Cut(strings.TrimPrefix(model, "models/"), "[") // "[1m]" is a context size
	if model == "" || strings.Contains(model, "/") {
		return text.Head(model, longest)
	}
	words := strings.FieldsFunc(strings.ToLower(model), func(r rune) bool { return r < 'a' || r > 'z' })
	for _, family := range [...]struct{ provider, words string }{
		{"anthropic", "claude opus sonnet haiku"},
		{"openai", "gpt codex o"},
		{"google", "gemini gemma"},
		{"xai", "grok"},
		{"deepseek", "deepseek"},
		{"mistral", "mistral codestral devstral"},
		{"alibaba", "qwen"},
		{"moonshotai", "kimi"},
		{"zai", "glm"},
		{"cursor", "composer"},
	} {
		if slices.ContainsFunc(strings.Fields(family.words), func(word string) bool { return slices.Contains(words, word) }) {
			return text.Head(family.provider+"/"+model, longest)
		}
	}
	return text.Head("unknown/"+model, longest)
}
