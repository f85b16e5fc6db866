package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/store/event"
)

// shownReason is the most characters of each of an edit's texts on a page.
const shownReason = 20_000

// ViewReason answers as why_line does for a line, or tells of one of the file's edits.
func (q *Query) ViewReason(ctx context.Context, arguments api.FileArgs) (api.Why, error) {
	f, err := q.viewedFile(arguments)
	if err != nil {
		return api.Why{}, err
	}
	if arguments.Line > 0 {
		why, err := q.whyLine(ctx, f, api.WhyArgs{Line: arguments.Line}, 0)
		return why.Abridged(shownReason, longestDiff), err
	}

	return withTrace(ctx, q, f, func(trace *blame.File) (api.Why, error) {
		edits, err := trace.Edits()
		at := slices.IndexFunc(edits, func(e *event.Event) bool { return e.ID == arguments.Edit })
		if at < 0 {
			return api.Why{}, cmp.Or(err, api.Errorf(api.NotFound, "this file has no edit with the id %.60q", arguments.Edit))
		}
		edit := q.newDescriber(shownReason).edit(edits[at])
		return api.Why{Edits: []api.Edit{edit.Abridged(shownReason, shownReason, "")}}, err
	})
}
