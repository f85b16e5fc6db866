package query

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
)

// Blame gives the origin of every line of a file.
func (q *Query) Blame(ctx context.Context, _ api.BlameArgs) (api.Blame, error) {
	return withTrace(ctx, q, func(trace *blame.File) (api.Blame, error) {
		spans, err := trace.Spans(1, len(trace.Lines()))
		answer := api.Blame{Path: trace.Path, Gone: !trace.Exists(), Lines: trace.Lines(), Notice: q.linesNotice(trace)}
		answer.Spans, answer.Edits = q.newDescriber(blameText).spans(spans, false)
		for i, e := range answer.Edits {
			answer.Edits[i] = e.Abridged(blameText, blameText, "")
		}
		return answer, err
	})
}
