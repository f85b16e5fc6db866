package query

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
)

// Blame gives the origin of every line of a file.
func (q *Query) Blame(ctx context.Context, _ api.BlameArgs) (api.Blame, error) {
	f, err := q.File()
	if err != nil {
		return api.Blame{}, err
	}

	return withTrace(ctx, q, f, func(trace *blame.File) (api.Blame, error) {
		spans, err := trace.Spans(1, len(trace.Lines()))
		answer := api.Blame{Path: f.Path, Gone: !trace.Exists(), Lines: trace.Lines(), Notice: q.linesNotice(f, trace)}
		answer.Spans, answer.Edits = q.newDescriber(blameText).spans(spans, false)
		for i, e := range answer.Edits {
			answer.Edits[i] = e.Abridged(blameText, blameText, "")
		}
		return answer, err
	})
}
