package query

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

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
	if record.Edit != nil {
		if did, ok := q.View.Event(record.Edit.Did); ok {
			return did, nil
		}
	}
	return record, nil
}

func (q *Query) changesBy(did store.Record) (changes []api.Change) {
	const mostChanges, mostLater = 20, 200
	later, _ := q.take(store.Range{Lines: []store.Line{store.SessionLine(did.Session)}, Kinds: []event.Kind{event.Edited}, Since: did.At}, mostLater)
	for _, e := range later {
		if e.Edit != nil && e.Edit.Did != "" && (e.Edit.Did == did.ID || e.Edit.Did == did.Alias) && len(changes) < mostChanges {
			diff, _, _ := unified(q.hunksOf(e.Edit))
			changes = append(changes, api.Change{ID: e.ID, Root: q.root(e.Project), Path: e.Edit.Path, Diff: text.Shorten(diff, shownText/mostChanges)})
		}
	}
	return changes
}
