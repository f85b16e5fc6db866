package query

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store/event"
)

// FileHistory answers file_history.
func (q *Query) FileHistory(ctx context.Context, arguments api.HistoryArgs) (api.History, error) {
	if arguments.Limit < 0 {
		return api.History{}, api.WrongArgument("limit", "cannot be negative")
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.History, error) {
		edits, err := trace.Edits()
		if err != nil {
			return api.History{}, err
		}
		calls := groupBy(edits, func(e *event.Event) [2]string { return [2]string{e.Session, cmp.Or(e.Call, e.ID)} })
		if arguments.Cursor != "" {
			at := slices.IndexFunc(calls, func(call []*event.Event) bool { return call[0].ID == arguments.Cursor })
			if at < 0 {
				return api.History{}, api.WrongArgument("cursor", "pass a next_cursor of this file's history unchanged, or leave it out")
			}
			calls = calls[at:]
		}

		count := min(len(calls), cmp.Or(arguments.Limit, math.MaxInt), cmp.Or(q.Caller.Budget/smallestEdit, math.MaxInt))
		describer := q.newDescriber(q.Caller.Budget / max(count, 1))
		notice := q.historyNotice(trace)
		return render.Fit(q.Caller.Budget, count, briefText, func(n, limit int) api.History {
			page := api.History{Path: trace.Path, Notice: notice}
			for _, call := range calls[:n] {
				page.Edits = append(page.Edits, describer.call(call))
			}
			if n < len(calls) {
				page.NextCursor = calls[n][0].ID
			}
			return page.Abridged(limit, min(limit, longestDiff))
		}), nil
	})
}

// call describes, as one, the edits that a tool call made to a file, given newest first.
func (d *describer) call(edits []*event.Event) api.Edit {
	whole := d.edit(edits[0])
	for _, e := range edits[1:] {
		part := d.edit(e)
		whole.Diff = part.Diff + whole.Diff
		whole.Added += part.Added
		whole.Removed += part.Removed
		if whole.Op == event.Modify {
			whole.Op = part.Op
			whole.RenamedFrom = part.RenamedFrom
		}
	}
	return whole
}
