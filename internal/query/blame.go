package query

import (
	"cmp"
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
)

// Blame gives the origin of every line of a file.
func (q *Query) Blame(ctx context.Context, arguments api.BlameArgs) (api.Blame, error) {
	return withTrace(ctx, q, func(trace *blame.File) (api.Blame, error) {
		count := len(trace.Lines())
		if arguments.Line > count {
			return api.Blame{}, api.WrongArgument("line", "%s has %s", trace.Path, render.Count(count, "line", "lines"))
		}
		spans, err := trace.Spans(max(arguments.Line, 1), min(cmp.Or(arguments.EndLine, count), count))
		answer := api.Blame{Path: trace.Path, Gone: !trace.Exists(), Lines: trace.Lines(), Notice: q.linesNotice(trace)}
		answer.Spans, answer.Edits = q.newDescriber(blameText).spans(spans, false)
		for i, e := range answer.Edits {
			answer.Edits[i] = e.Abridged(blameText, blameText, "")
		}
		return answer, err
	})
}
