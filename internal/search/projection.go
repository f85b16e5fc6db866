package search

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/commits"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// Projection keeps the index in a store.
var Projection projection.Projection = textProjection{}

type textProjection struct{}

func (textProjection) Name() string { return "text" }

// Version changes with the layout and with the way that texts become terms.
func (textProjection) Version() int { return 3 }

func (textProjection) Open(keys projection.Keys) (projection.Index, error) {
	index, err := Open(keys)
	return buffer{index}, err
}

// buffer is an Index that takes records.
type buffer struct{ *Index }

func (b buffer) Add(log projection.Log, r *projection.Record) error {
	b.Index.Add(Document{
		Position: r.Position, Replaces: r.Replaces,
		Kind: r.Kind, Use: useOf(log, &r.Event), At: r.At, Project: r.Project, Session: r.Session, Texts: searchable(log, &r.Event),
	})
	return nil
}

// Find answers a request from the open Projection, with each hit's Entry set.
func Find(ctx context.Context, index projection.Index, log projection.Log, request Request) (Results, error) {
	loader := &entryLoader{log: log, keep: request.Keep, entries: map[uint64]projection.Record{}, taken: map[string]bool{}}
	results, err := index.(buffer).Search(ctx, request, loader)
	loader.setEntries(results.Hits)
	return results, err
}

// An entryLoader reads the candidates of one search.
type entryLoader struct {
	log  projection.Log
	keep func(*projection.Record) bool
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
	if !ok || l.last.LacksCall() || l.taken[l.last.ID] || l.keep != nil && !l.keep(&l.last) {
		return nil
	}

	texts := searchable(l.log, &record.Event)
	if len(texts) > 0 && record.Run != nil && record.Run.Class == event.Editing {
		// A snippet shows one argument, without the names of any.
		return append(editArgument.Split(texts[0], -1), texts[1:]...)
	}
	return texts
}

var editArgument = regexp.MustCompile(`(?m)^(file_path|content|new_string|old_string|replace_all): `)

func (l *entryLoader) Accept(position uint64) {
	l.entries[position] = l.last
	l.taken[l.last.ID] = true
}

func (l *entryLoader) setEntries(hits []Hit) {
	for i := range hits {
		hits[i].Entry = new(l.entries[hits[i].Position])
		l.setEntries(hits[i].Like)
	}
}

// lookingTools are parts of the names that hosts give to tools that list, search or fetch.
var lookingTools = []string{"grep", "glob", "search", "list_", "read_", "fetch"}

func useOf(log projection.Log, e *event.Event) Use {
	switch run := e.Run; {
	case e.Kind != event.Did || run == nil:
		return 0
	case run.Class == event.Editing: // even one that failed is mostly a file's text
		return Rewrite
	case run.Verdict == event.Fail, run.Status == event.Failed && !run.Output.Empty():
		return Failure
	case run.Class == event.Reading, text.ContainsAny(strings.ToLower(run.Tool), lookingTools...):
		return Dump
	case run.Class != event.Shell:
		return 0
	case run.Status != event.Failed && onlyLooks(log.Text(run.Input)):
		return Dump
	}
	return Command
}

func onlyLooks(command string) bool {
	purpose := shell.PurposeOf(command)
	return purpose.Quotes && !purpose.Opaque && len(purpose.Checks) == 0 && commits.Messages(command) == nil
}

// searchable lists the texts by which an event can be found, the best for a
// snippet first. What mindlog itself has said is not among them, or every
// search would find the searches before it.
func searchable(log projection.Log, e *event.Event) []string {
	switch {
	case e.Edit != nil:
		return []string{strings.TrimSpace(e.Edit.From + " " + e.Edit.Path)}
	case !e.Kind.IsEntry(), e.Cause == event.Nudged, e.Cause == event.Noticed, e.LacksCall():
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
