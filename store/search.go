package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/search"
	"github.com/mindlog/mindlog/store/event"
)

// Query is a full-text query with its filters.
type Query = search.Request

// Hit is an entry that matches a query.
type Hit struct {
	Record
	// Snippet is one line of text around the match, and Marks are the ranges of
	// bytes in it that match.
	Snippet string
	Marks   [][2]int
}

// Found is the answer to a Query.
type Found struct {
	// Hits come best first.
	Hits []Hit
	// Guessed lists the words that occur nowhere, for which similar ones were searched.
	Guessed []string
	// Partial means that the search for a phrase gave up before the last candidate.
	Partial bool
	// Cut means that only the beginning of the query was used.
	Cut bool
}

// Search finds entries by their words. It sees all that has been appended, even
// since the view began.
func (v *View) Search(ctx context.Context, query Query) (Found, error) {
	text := &v.db.text
	text.mu.Lock()
	defer text.mu.Unlock()
	found, err := v.db.search(ctx, query)
	if errors.Is(err, search.ErrDamaged) {
		if err := v.db.dropTextIndex(); err != nil {
			return Found{}, err
		}
		return v.db.search(ctx, query)
	}
	return found, err
}

func (db *database) search(ctx context.Context, query Query) (found Found, err error) {
	if err := db.catchUp(); err != nil {
		return Found{}, err
	}
	err = db.read(func(v *View) error {
		loader := hitLoader{view: v, entries: map[uint64]Record{}, taken: map[string]bool{}}
		results, err := db.text.open.Search(ctx, query, &loader)
		found = Found{Guessed: results.Guessed, Partial: results.Partial, Cut: results.Cut}
		for _, hit := range results.Hits {
			found.Hits = append(found.Hits, Hit{loader.entries[hit.Position], hit.Snippet.Text, hit.Snippet.Marks})
		}
		return err
	})
	return found, err
}

// A hitLoader reads the candidates of one search.
type hitLoader struct {
	view *View
	// last is the entry that the latest candidate stands for.
	last Record
	// entries holds each result by its candidate's position, and taken their ids.
	entries map[uint64]Record
	taken   map[string]bool
}

func (l *hitLoader) Texts(position uint64) []string {
	record, ok := l.view.Record(position)
	if l.last = record; ok && record.Edit != nil {
		l.last, ok = l.view.Event(record.Edit.Did)
	}
	if !ok || isOrphanResult(&l.last.Event) || l.taken[l.last.ID] {
		return nil
	}
	return l.view.searchable(&record.Event)
}

func (l *hitLoader) Accept(position uint64) {
	l.entries[position], l.taken[l.last.ID] = l.last, true
}

// searchable lists the texts by which an event can be found, the best for a
// snippet first. What mindlog itself has said is not among them, or every
// search would find the searches before it.
func (v *View) searchable(e *event.Event) []string {
	switch {
	case e.Edit != nil:
		return []string{strings.TrimSpace(e.Edit.From + " " + e.Edit.Path)}
	case !e.Kind.IsEntry(), e.Cause == event.Nudged, isOrphanResult(e):
		return nil
	case e.Run == nil:
		return []string{e.Text}
	case e.Run.Class == event.Recall:
		return nil
	}
	input := v.Text(e.Run.Input)
	texts := []string{input, v.Text(e.Run.Output)}
	for _, label := range slices.Concat([]string{e.Text}, e.Run.Paths) {
		if !strings.Contains(input, label) {
			texts = append(texts, label)
		}
	}
	return append(texts, e.Run.Tool)
}
