package query

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/provenance"
)

// AgentTrace attributes the lines of the caller's project as they are on disk.
// Lines of outside or uncertain origin are left out.
func (q *Query) AgentTrace(ctx context.Context, _ api.None) (trace api.AgentTrace, err error) {
	trace = api.AgentTrace{Version: api.AgentTraceVersion, ID: uuid.NewString(), Timestamp: q.Now.UTC().Truncate(time.Second)}
	trace.Tool.Name, trace.Tool.Version = "mindlog", version.Version
	record := newProjectRecord(q, q.Catalog.Scope(q.Caller.Dir))
	objects := git.NewObjects(ctx, record.scope.Root)
	defer objects.Close()
	if revision := objects.Commit("HEAD"); revision != "" {
		trace.VCS.Type, trace.VCS.Revision = "git", revision
	}
	paths, err := q.pathsToTrace(ctx, record)
	if err != nil {
		return trace, err
	}
	for _, path := range paths {
		file, absolute := api.TraceFile{Path: path}, record.absolute(path)
		if info, err := os.Lstat(absolute); err != nil || !info.Mode().IsRegular() {
			continue
		}
		err := q.withFile(absolute, func(f *tracedFile) error {
			spans, err := f.readableSpans()
			if !f.excluded {
				file.Conversations = q.newTeller(1).conversations(spans)
			}
			return err
		})
		if err != nil {
			return trace, err
		}
		if len(file.Conversations) > 0 {
			trace.Files = append(trace.Files, file)
			if trace.VCS.Revision != "" && !sameLines(absolute, objects.Blob(trace.VCS.Revision+":"+path).Content) {
				trace.Metadata.Uncommitted = append(trace.Metadata.Uncommitted, path)
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return trace, ctx.Err()
}

func sameLines(path string, committed []byte) bool {
	content, err := os.ReadFile(path)
	return err == nil && slices.Equal(provenance.Lines(string(content)), provenance.Lines(string(committed)))
}

// pathsToTrace lists the edited files, and those that a person may have renamed one to.
func (q *Query) pathsToTrace(ctx context.Context, record *projectRecord) (paths []string, err error) {
	edited, err := q.EditedFiles(record.scope.Root)
	gone := map[string]bool{}
	for _, file := range edited {
		if file.Gone {
			gone[file.Path] = true
		} else if filepath.IsLocal(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	if len(gone) > 0 {
		for _, path := range filesUnder(ctx, record.scope.Root) {
			if ctx.Err() == nil && record.sharesLinesWith(path, gone) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// filesUnder lists what git does not ignore or, without git, a folder's first files.
func filesUnder(ctx context.Context, root string) (paths []string) {
	if listed, err := git.Output(ctx, root, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
		return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		switch {
		case err != nil || path == ".":
		case len(paths) == mostScanned:
			return fs.SkipAll
		case !entry.IsDir():
			paths = append(paths, path)
		case entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// sharesLinesWith is a quick test, on a sample of lines, of whether a trace is worth its time.
func (r *projectRecord) sharesLinesWith(path string, others map[string]bool) bool {
	const sampled, shortest = 64, 12
	content, _, _, _ := readStamped(r.absolute(path)) // an unreadable file has no lines
	lines := slices.DeleteFunc(provenance.Lines(string(content)), func(line string) bool { return len(strings.TrimSpace(line)) < shortest })
	var sample []string
	for i := 0; i < len(lines); i += len(lines)/sampled + 1 {
		sample = append(sample, lines[i])
	}
	sharing, _ := r.Sharing(sample) // the view keeps its failures
	return slices.ContainsFunc(slices.Concat(sharing...), func(other string) bool { return others[other] })
}

// conversations groups the agents' spans by session and model.
func (t *teller) conversations(spans []provenance.Span) (all []api.TraceConversation) {
	for _, span := range spans {
		if span.Kind != provenance.Agent {
			continue
		}
		next := api.TraceConversation{Contributor: api.TraceContributor{Type: "ai", ModelID: modelID(t.edit(span.Edit).Model)}}
		if span.Edit.Session != "" {
			next.URL = "mindlog://session/" + url.PathEscape(span.Edit.Session)
		}
		at := slices.IndexFunc(all, func(c api.TraceConversation) bool { return c.URL == next.URL && c.Contributor == next.Contributor })
		if at < 0 {
			at, all = len(all), append(all, next)
		}
		if ranges := all[at].Ranges; len(ranges) > 0 && ranges[len(ranges)-1].EndLine == span.Start-1 {
			ranges[len(ranges)-1].EndLine = span.End
		} else {
			all[at].Ranges = append(all[at].Ranges, api.TraceRange{StartLine: span.Start, EndLine: span.End})
		}
	}
	return all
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
