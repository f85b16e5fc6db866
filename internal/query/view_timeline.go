package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	timelinePage = 100
	// previewText is how many characters of an entry a list gets.
	previewText = 700
	// shownText is the most characters of any one text on a page.
	shownText = 200_000
	// mostScanned bounds the records that one page reads in search of a few.
	mostScanned = 10_000
)

// ViewTimeline is Read for a reader who pages both ways.
func (q *Query) ViewTimeline(_ context.Context, arguments api.TimelineArgs) (page api.Timeline, err error) {
	selected, err := q.selection(arguments.Filter)
	if err != nil {
		return page, err
	}
	walk := func(from store.Key, backward bool, limit int) ([]store.Record, string) {
		r := selected.timeline()
		r.Past, r.Backward = from, backward
		return q.walkTimeline(r, arguments.Failed, limit)
	}
	var from store.Key
	if cursor := cmp.Or(arguments.After, arguments.Before); cursor != "" {
		if from, err = store.ParseKey(cursor); err != nil {
			return page, api.WrongArgument("cursor", "the link is damaged")
		}
	}
	var records []store.Record
	switch {
	case arguments.At != "":
		focus, err := q.viewedEntry(arguments.At)
		if err != nil {
			return page, err
		}
		var before, after []store.Record
		before, page.Earlier = walk(focus.Key(), true, timelinePage/4)
		after, page.Later = walk(focus.Key(), false, timelinePage-timelinePage/4)
		records, page.Focus = slices.Concat(before, []store.Record{focus}, after), focus.ID
	case arguments.After != "":
		if records, page.Later = walk(from, false, timelinePage); len(records) > 0 {
			page.Earlier = records[0].Key().String()
		}
	default:
		if records, page.Earlier = walk(from, true, timelinePage); arguments.Before != "" {
			if page.Later = arguments.Before; len(records) > 0 {
				page.Later = records[len(records)-1].Key().String()
			}
		}
	}

	page.Head = q.View.Head()
	page.Titles = map[string]string{}
	page.Causes = map[string]event.Cause{}
	for i := range records {
		e := &records[i].Event
		page.Entries = append(page.Entries, q.entry(e, previewText))
		page.Entries[i].Truncated = page.Entries[i].Truncated || e.Summary != event.Blob{}
		if e.Kind == event.Woke {
			page.Causes[e.ID] = e.Cause
		}
		if _, known := page.Titles[e.Session]; !known {
			session, _ := q.View.BareSession(e.Session)
			page.Titles[e.Session] = q.describeSession(session).Title
		}
	}
	return page, nil
}

// walkTimeline returns records oldest first and, if there are more, the cursor
// from which to go on in the same direction.
func (q *Query) walkTimeline(r store.Range, onlyFailed bool, limit int) (records []store.Record, cursor string) {
	if onlyFailed {
		r.Kinds = []event.Kind{event.Did}
	}
	var last store.Key
	scanned := 0
	for record := range q.View.Events(r) {
		wanted := !onlyFailed || fixes.Failed(q.View, &record.Event)
		if scanned++; wanted && len(records) == limit || scanned > mostScanned {
			cursor = last.String()
			break
		}
		if last = record.Key(); wanted {
			records = append(records, record)
		}
	}
	if r.Backward {
		slices.Reverse(records)
	}
	return records, cursor
}

// ViewHead is the log's last position, which tells a page that it has changed.
func (q *Query) ViewHead(context.Context, api.None) (uint64, error) { return q.View.Head(), nil }

// ViewEntry gives an entry whole.
func (q *Query) ViewEntry(_ context.Context, id string) (open api.OpenEntry, err error) {
	record, err := q.viewedEntry(id)
	if err != nil {
		return open, err
	}
	whole, err := q.readWhole(record.ID, "")
	if err != nil {
		return open, err
	}
	open.Entry = whole.Entries[0]
	for _, field := range []*string{&open.Text, &open.Input, &open.Output} {
		shown := text.Shorten(*field, shownText)
		open.Truncated = open.Truncated || shown != *field
		*field = shown
	}
	if record.Run != nil && record.Run.Class != event.Reading {
		open.Changes = q.changesBy(record)
	}
	return open, nil
}

// viewedEntry finds an entry, or the run that made an edit.
func (q *Query) viewedEntry(id string) (store.Record, error) {
	record, err := q.find("id", id)
	if err != nil {
		return record, api.Errorf(api.NotFound, "no entry has the id %.60q; it may have been forgotten", id)
	}
	return q.runOf(record), nil
}

// changesBy lists every edit that a run made. They lie close together, some time after it.
func (q *Query) changesBy(did store.Record) (changes []api.Change) {
	const mostBetween = 2000
	others := 0
	for e := range q.View.Events(store.Range{Lines: store.SessionLines(did.Session), Kinds: []event.Kind{event.Edited}, Since: did.At}) {
		if e.Edit == nil || e.Edit.Did == "" || e.Edit.Did != did.ID && e.Edit.Did != did.Alias {
			others++
			if others > mostBetween {
				break
			}
			continue
		}

		change := api.Change{ID: e.ID, Root: q.root(e.Project), Path: e.Edit.Path}
		if len(changes) < api.ChangesWithDiffs {
			diff, _, _ := unified(q.hunksOf(e.Edit))
			change.Diff = text.Shorten(diff, shownText/api.ChangesWithDiffs)
		}
		changes = append(changes, change)
	}
	return changes
}
