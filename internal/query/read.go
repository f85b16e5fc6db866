package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store"
)

// Read answers mindlog_read.
func (q *Query) Read(_ context.Context, arguments api.ReadArgs) (api.Entries, error) {
	switch {
	case arguments.ID != "" && arguments.Around != "":
		return api.Entries{}, api.WrongArgument("id", "give either id or around, not both")
	case arguments.Limit < 0:
		return api.Entries{}, api.WrongArgument("limit", "cannot be negative")
	case arguments.ID != "":
		return q.readWhole(arguments.ID, arguments.Cursor)
	}
	selected, err := q.selection(arguments.Filter)
	if err != nil {
		return api.Entries{}, err
	}
	timeline := selected.timeline()
	timeline.Backward = true
	if arguments.Around != "" {
		centre, err := q.find("around", arguments.Around)
		if err != nil {
			return api.Entries{}, err
		}
		if timeline.Lines = []store.Line{store.SessionLine(centre.Session)}; centre.Session == "" {
			timeline.Lines = []store.Line{store.ProjectLine(centre.Project)}
		}
		if arguments.Cursor == "" {
			return q.readAround(centre, timeline, arguments.Limit), nil
		}
	}
	if arguments.Cursor != "" {
		if timeline.Past, err = store.ParseKey(arguments.Cursor); err != nil {
			return api.Entries{}, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
		}
	}

	records, more := q.take(timeline, arguments.Limit)
	if len(records) == 0 {
		return api.Entries{Notice: q.whyNothing(selected)}, nil
	}
	slices.Reverse(records)
	return render.Fit(q.Caller.Budget, len(records), shortestEntry, func(n, textLimit int) api.Entries {
		page := q.page(records[len(records)-n:], more || n < len(records), textLimit)
		page.Notice = selected.notice
		return page
	}), nil
}

// whyNothing says what an empty answer was looking for, so that it stands alone.
func (q *Query) whyNothing(selected selection) string {
	_, known := q.View.Session(selected.session)
	switch {
	case selected.oneSession && !known && selected.session != "":
		return fmt.Sprintf("Nothing recorded: there is no session %.80q.", selected.session)
	case q.View.Totals().Entries == 0:
		return `Nothing recorded. "mindlog init" starts recording.`
	case !selected.oneSession && !selected.projects.All && !q.anyEventIn(projectLines(selected.projects.IDs)):
		return `Nothing recorded in this project. The project "all" has the others.`
	}
	return strings.TrimSpace("Nothing recorded that fits. " + selected.notice)
}

func (q *Query) readAround(centre store.Record, timeline store.Range, limit int) api.Entries {
	if centre.Edit != nil {
		if did, ok := q.View.Event(centre.Edit.Did); ok {
			centre = did
		}
	}
	timeline.Past, timeline.Backward = centre.Key(), true
	before, moreBefore := q.take(timeline, limit)
	timeline.Backward = false
	after, _ := q.take(timeline, limit)
	slices.Reverse(before)
	all, at := slices.Concat(before, []store.Record{centre}, after), len(before)
	if limit == 0 || limit > len(all) {
		limit = len(all)
	}
	return render.Fit(q.Caller.Budget, limit, shortestEntry, func(n, textLimit int) api.Entries {
		start := max(min(at-n/2, len(all)-n), 0)
		return q.page(all[start:start+n], moreBefore || start > 0, textLimit)
	})
}

// page turns records, oldest first, into an answer.
func (q *Query) page(records []store.Record, more bool, textLimit int) api.Entries {
	page := api.Entries{Entries: make([]api.Entry, len(records))}
	for i := range records {
		page.Entries[i] = q.entry(&records[i].Event, textLimit)
	}
	if more && len(records) > 0 {
		page.NextCursor = records[0].Key().String()
	}
	return page
}

// shortestEntry is how short texts get before entries are left for the next page.
const shortestEntry = 400
