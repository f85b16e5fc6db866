package query

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/change"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// outsideCommits asks git, for at most a second, which commits brought the outside lines
// among some spans. It gives them by line, and starts no process if there are none.
func (q *Query) outsideCommits(ctx context.Context, trace *blame.File, spans []provenance.Span) map[int]*api.Commit {
	var wanted []change.Lines
	for _, span := range spans {
		if span.Kind == provenance.Outside && span.Start > 0 {
			wanted = append(wanted, change.Lines{Start: span.Start, End: span.End})
		}
	}
	if len(wanted) == 0 || !trace.Exists() || trace.Omitted != "" || git.Dir(trace.Root) == "" {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	byLine := map[int]*api.Commit{}
	byID := map[string]*api.Commit{}
	for line, commit := range change.Commits(ctx, trace.Root, trace.Path, trace.Lines(), wanted) {
		if byID[commit.ID] == nil {
			byID[commit.ID] = q.describeCommit(commit)
		}
		byLine[line] = byID[commit.ID]
	}
	return byLine
}

func (q *Query) describeCommit(commit git.Commit) *api.Commit {
	const longest = 200
	clean := func(words string) string { return text.Shorten(q.Redactor.Text(event.ValidText(words)), longest) }
	return &api.Commit{Hash: commit.ID, Author: clean(commit.Author), At: commit.Authored, Subject: clean(commit.Subject)}
}

// splitByCommit gives each span lines of one commit.
func splitByCommit(spans []provenance.Span, commits map[int]*api.Commit) (split []provenance.Span) {
	for _, span := range spans {
		for line := span.Start + 1; line <= span.End && len(commits) > 0; line++ {
			if commits[line] == commits[line-1] {
				continue
			}
			head := span
			head.End = line - 1
			head.Lines = span.Lines[:line-span.Start]
			split = append(split, head)
			span.Lines = span.Lines[line-span.Start:]
			span.Start = line
		}
		split = append(split, span)
	}
	return split
}
