package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const turnsPage = 50

// ViewSession sums up a session, with a page of its turns.
func (q *Query) ViewSession(_ context.Context, arguments api.SessionArgs) (view api.SessionView, err error) {
	id, _, err := q.session(arguments.ID)
	session, known := q.View.BareSession(id)
	if err != nil || !known {
		return view, cmp.Or(err, api.Errorf(api.NotFound, "no session has the id %.80q; it may have been forgotten", arguments.ID))
	}
	view.Session = q.sumUp(session)

	lines := store.SessionLines(id)
	promised := false
	for record := range q.View.Events(store.Range{Lines: lines, Kinds: []event.Kind{event.Woke, event.Marked}}) {
		promised = promised || record.Cause == event.Promised
		switch {
		case record.Cause == event.Nudged:
			view.Held = append(view.Held, q.entry(&record.Event, previewText))
		case record.Cause == event.Noticed:
			view.Notices = append(view.Notices, q.entry(&record.Event, previewText))
		case record.Cause == event.Compacted && record.Agent == "":
			view.Compactions++
		}
	}
	view.Held = view.Held[max(0, len(view.Held)-turnsPage):]
	view.Notices = view.Notices[max(0, len(view.Notices)-turnsPage):]
	if promised {
		view.Open = q.openPromises(id)
	}

	outlines := q.turns().Outlines(id)
	view.Paging = api.NewPaging(arguments.Page, turnsPage, len(outlines))
	for _, outline := range outlines[view.Paging.Start():view.Paging.End()] {
		view.Turns = append(view.Turns, q.describeTurn(outline))
	}
	view.Files, view.MoreFiles = q.filesTouched(lines)
	return view, nil
}

func (q *Query) describeTurn(outline turns.Outline) api.Turn {
	last := func(keys []store.Key, wanted func(store.Record) bool) (store.Record, bool) {
		for _, key := range slices.Backward(keys[max(0, len(keys)-mostScanned/turnsPage):]) {
			if record, _ := q.View.Record(key.Position()); wanted(record) {
				return record, true
			}
		}
		return store.Record{}, false
	}
	opening, _ := q.View.Record(outline.Opening.Position())
	turn := api.Turn{Opening: q.entry(&opening.Event, blameText), Runs: len(outline.Runs), Edits: outline.Edits}
	turn.Opening.Text = shortRequest(turns.Turn{Request: &opening}, blameText)
	if said, ok := last(outline.Said, func(r store.Record) bool { return r.Agent == "" }); ok {
		turn.Answer = text.Shorten(said.Text, blameText)
	}
	if n := len(outline.Runs); n > 0 {
		turn.Check = q.checks().Between(opening.Session, outline.Runs[0], outline.Runs[n-1])
	}
	return turn
}

// filesTouched places files in the viewed checkout, where they belong to its project.
func (q *Query) filesTouched(session []store.Line) (files []api.EditedFile, more bool) {
	const mostFiles, mostEdits = 200, 3000
	roots := map[string]string{}
	if viewed, err := q.Project(); err == nil && !viewed.All {
		for _, member := range q.Catalog.Scope(viewed.Dir).Members {
			roots[member.ID] = member.Root
		}
	}
	edits, more := firstOf(q.View.Events(store.Range{Lines: session, Kinds: []event.Kind{event.Edited}, Backward: true}), mostEdits)
	place := func(e store.Record) api.EditedFile {
		return api.EditedFile{Root: cmp.Or(roots[e.Project], q.root(e.Project)), Path: e.Edit.Path}
	}
	for _, group := range groupBy(edits, place) {
		file := place(group[0])
		file.Last = group[0].At
		file.Edits = len(group)
		files = append(files, file)
	}
	slices.SortStableFunc(files, func(a, b api.EditedFile) int { return b.Edits - a.Edits })
	return files[:min(len(files), mostFiles)], more || len(files) > mostFiles
}

// ViewCompactions is compaction_preview's account of the host's own compactions, with
// the brief that followed each.
func (q *Query) ViewCompactions(ctx context.Context, session string) (api.Compactions, error) {
	const mostDropped = 100
	preview, err := q.PreviewCompaction(ctx, api.PreviewArgs{SessionID: session, Limit: mostDropped})
	view := api.Compactions{SessionID: preview.SessionID, Summaries: preview.Summaries, Brief: preview.Brief, Given: map[string]string{}}
	for _, summary := range view.Summaries {
		compacted, _ := q.View.Event(summary.ID)
		if receipt, ok := q.briefReceipt(&compacted.Event); ok {
			view.Given[summary.ID] = q.View.Text(receipt.Summary)
		}
	}
	return view, err
}

// ViewGrowth follows a session's context, untrimmed and under each strategy. It thins
// the entries, and keeps both sides of each compaction.
func (q *Query) ViewGrowth(_ context.Context, session string) (growth api.Growth, _ error) {
	const mostPoints = 300
	points := q.recordOfSession(session).Growth(compaction.Options{KeepRecent: compaction.DefaultKeepRecent})
	step := len(points)/mostPoints + 1
	for i, point := range points {
		if i%step == 0 || i == len(points)-1 || point.Compacted || points[i+1].Compacted {
			growth.Points = append(growth.Points, api.GrowthPoint{Point: point, Entry: i + 1})
		}
	}
	return growth, nil
}
