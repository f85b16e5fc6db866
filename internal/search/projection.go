package search

import (
	"context"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// Projection keeps the index in a store.
var Projection projection.Projection = textProjection{}

type textProjection struct{}

func (textProjection) Name() string { return "text" }

// Version changes with the layout and with the way that texts become terms.
func (textProjection) Version() int { return 1 }

func (textProjection) Open(keys projection.Keys) (projection.Index, error) {
	index, err := Open(keys)
	return buffer{index}, err
}

// buffer is an Index that takes records.
type buffer struct{ *Index }

func (b buffer) Add(log projection.Log, r *projection.Record) error {
	b.Index.Add(Document{
		Position: r.Position, Replaces: r.Replaces,
		Kind: r.Kind, At: r.At, Project: r.Project, Session: r.Session, Texts: searchable(log, &r.Event),
	})
	return nil
}

// Find answers a request from the open Projection, with each hit's Entry set.
func Find(ctx context.Context, index projection.Index, log projection.Log, request Request) (Results, error) {
	loader := &entryLoader{log: log, entries: map[uint64]projection.Record{}, taken: map[string]bool{}}
	results, err := index.(buffer).Search(ctx, request, loader)
	for i, hit := range results.Hits {
		entry := loader.entries[hit.Position]
		results.Hits[i].Entry = &entry
	}
	return results, err
}

// An entryLoader reads the candidates of one search.
type entryLoader struct {
	log projection.Log
	// last is the entry that the latest candidate stands for.
	last projection.Record
	// entries holds each result by its candidate's position, and taken their ids.
	entries map[uint64]projection.Record
	taken   map[string]bool
}

func (l *entryLoader) Texts(position uint64) []string {
	record, ok := l.log.Record(position)
	l.last = record
	if ok && record.Edit != nil {
		l.last, ok = l.log.Event(record.Edit.Did)
	}
	if !ok || l.last.LacksCall() || l.taken[l.last.ID] {
		return nil
	}
	return searchable(l.log, &record.Event)
}

func (l *entryLoader) Accept(position uint64) {
	l.entries[position] = l.last
	l.taken[l.last.ID] = true
}

// searchable lists the texts by which an event can be found, the best for a
// snippet first. What mindlog itself has said is not among them, or every
// search would find the searches before it.
func searchable(log projection.Log, e *event.Event) []string {
	switch {
	case e.Edit != nil:
		return []string{strings.TrimSpace(e.Edit.From + " " + e.Edit.Path)}
	case !e.Kind.IsEntry(), e.Cause == event.Nudged, e.LacksCall():
		return nil
	case e.Run == nil:
		return []string{e.Text}
	case e.Run.Class == event.Recall:
		return nil
	}
	input := log.Text(e.Run.Input)
	texts := []string{input, log.Text(e.Run.Output)}
	for _, label := range slices.Concat([]string{e.Text}, e.Run.Paths) {
		if !strings.Contains(input, label) {
			texts = append(texts, label)
		}
	}
	return append(texts, e.Run.Tool)
}
