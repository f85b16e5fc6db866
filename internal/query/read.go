package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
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
	case !selected.oneSession && !selected.allProjects && !q.anyEventIn(projectLines(selected.projects)):
		return `Nothing recorded in this project. The project "all" has the others.`
	}
	return strings.TrimSpace("Nothing recorded that fits. " + selected.notice)
}

// find returns the entry or edit that an argument names, in full or by its beginning.
func (q *Query) find(argument, id string) (store.Record, error) {
	const shortestPrefix = 6
	record, ok := q.View.Event(id)
	if !ok && len(id) >= shortestPrefix {
		if ids := q.View.IDsBeginning(id, 2); len(ids) == 1 {
			record, ok = q.View.Event(ids[0])
		}
	}
	if !ok || !record.Kind.IsEntry() && record.Edit == nil {
		return record, api.WrongArgument(argument, "no entry or edit has the id %.60q; take an id from an earlier result", id)
	}
	return record, nil
}

// take reads up to limit records, or all if it is 0, and reports whether there are more.
func (q *Query) take(r store.Range, limit int) (records []store.Record, more bool) {
	for key := range q.View.Keys(r) {
		if limit > 0 && len(records) == limit {
			return records, true
		}
		if record, ok := q.View.Record(key.Position()); ok {
			records = append(records, record)
		}
	}
	return records, false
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

// entry is an event as the timeline shows it, its text cut to textLimit
// characters unless that is 0.
func (q *Query) entry(e *event.Event, textLimit int) api.Entry {
	entry := api.Entry{ID: e.ID, At: e.At, Kind: e.Kind, Text: e.Text, SessionID: e.Session, Host: e.Host,
		Project: q.root(e.Project), Subagent: e.Agent, Author: e.Author}
	switch {
	case e.Run != nil:
		entry.Status, entry.Verdict, entry.Text = e.Run.Status, e.Run.Verdict, didText(e.Run.Tool, e.Run.Status, e.Text)
	case e.Edit != nil:
		entry.Kind, entry.Status, entry.Text = event.Did, event.Completed, didText(e.Edit.Tool, event.Completed, e.Edit.Path)
	}
	if textLimit > 0 {
		shown := text.Shorten(entry.Text, textLimit)
		entry.Truncated = shown != entry.Text
		entry.Text = shown
	}
	return entry
}

func didText(tool string, status event.Status, target string) string {
	if target == "" {
		return fmt.Sprintf("%s (%s)", tool, status)
	}
	return fmt.Sprintf("%s (%s): %s", tool, status, target)
}
