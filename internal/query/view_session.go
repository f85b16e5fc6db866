package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const turnsPage = 50

// ViewSession sums up a session, with a page of its turns.
func (q *Query) ViewSession(_ context.Context, arguments api.SessionArgs) (view api.SessionView, err error) {
	id, _, err := q.session(arguments.ID, arguments.Project)
	session, known := q.View.Session(id)
	if err != nil || !known {
		return view, cmp.Or(err, api.Errorf(api.NotFound, "no session has the id %.80q; it may have been forgotten", arguments.ID))
	}
	view.Session = q.describeSession(session)
	lines := []store.Line{store.SessionLine(id)}
	var turns []turnKeys
	promised := false
	for key, kind := range q.View.Keys(store.Range{Lines: lines}) {
		if kind == event.Heard || len(turns) == 0 && kind.IsEntry() {
			turns = append(turns, turnKeys{})
		}
		if len(turns) > 0 {
			turns[len(turns)-1].add(key, kind)
		}
		if kind == event.Woke || kind == event.Marked {
			record, _ := q.View.Record(key.Position())
			if promised = promised || record.Cause == event.Promised; record.Cause == event.Nudged {
				view.Held = append(view.Held, q.entry(&record.Event, previewText))
			}
		}
	}
	if view.Held = view.Held[max(0, len(view.Held)-turnsPage):]; promised {
		view.Open = q.openPromises(id)
	}
	view.Paging = api.NewPaging(arguments.Page, turnsPage, len(turns))
	for _, turn := range turns[view.Paging.Start():view.Paging.End()] {
		view.Turns = append(view.Turns, q.describeTurn(turn))
	}
	view.Files, view.MoreFiles = q.filesTouched(lines, arguments.Project)
	return view, nil
}

// turnKeys is a turn as the index shows it, before any record is read.
type turnKeys struct {
	opening    store.Key
	said, runs []store.Key
	edits      int
}

func (t *turnKeys) add(key store.Key, kind event.Kind) {
	switch t.opening = cmp.Or(t.opening, key); kind {
	case event.Said:
		t.said = append(t.said, key)
	case event.Did:
		t.runs = append(t.runs, key)
	case event.Edited:
		t.edits++
	}
}

func (q *Query) describeTurn(keys turnKeys) api.Turn {
	last := func(keys []store.Key, wanted func(store.Record) bool) (store.Record, bool) {
		for _, key := range slices.Backward(keys[max(0, len(keys)-mostScanned/turnsPage):]) {
			if record, _ := q.View.Record(key.Position()); wanted(record) {
				return record, true
			}
		}
		return store.Record{}, false
	}
	opening, _ := q.View.Record(keys.opening.Position())
	turn := api.Turn{Opening: q.entry(&opening.Event, blameText), Runs: len(keys.runs), Edits: keys.edits}
	if said, ok := last(keys.said, func(r store.Record) bool { return r.Agent == "" }); ok {
		turn.Answer = text.Shorten(said.Text, blameText)
	}
	if check, ok := last(keys.runs, func(r store.Record) bool { return r.Run != nil && r.Run.Verdict != "" }); ok {
		turn.Verdict = check.Run.Verdict
	}
	return turn
}

// filesTouched places files in the viewed checkout, where they belong to its project.
func (q *Query) filesTouched(session []store.Line, project string) (files []api.EditedFile, more bool) {
	const mostFiles, mostEdits = 200, 3000
	roots := map[string]string{}
	if dir := q.folder(project); dir != "" {
		for _, member := range q.Catalog.Scope(dir).Members {
			roots[member.ID] = member.Root
		}
	}
	edits, more := q.take(store.Range{Lines: session, Kinds: []event.Kind{event.Edited}, Backward: true}, mostEdits)
	index := map[[2]string]int{}
	for _, e := range edits {
		key := [2]string{cmp.Or(roots[e.Project], q.root(e.Project)), e.Edit.Path}
		if _, listed := index[key]; !listed {
			index[key], files = len(files), append(files, api.EditedFile{Root: key[0], Path: key[1], Last: e.At})
		}
		files[index[key]].Edits++
	}
	slices.SortStableFunc(files, func(a, b api.EditedFile) int { return b.Edits - a.Edits })
	return files[:min(len(files), mostFiles)], more || len(files) > mostFiles
}

// ViewGrowth thins ContextGrowth, and keeps both sides of each compaction.
func (q *Query) ViewGrowth(_ context.Context, session string) (growth api.Growth, _ error) {
	const mostPoints = 300
	points := q.ContextGrowth(session)
	step := len(points)/mostPoints + 1
	for i, point := range points {
		if i%step == 0 || i == len(points)-1 || point.Compacted || points[i+1].Compacted {
			growth.Points = append(growth.Points, api.GrowthPoint{Point: point, Entry: i + 1})
		}
	}
	return growth, nil
}
