// Package turns says what a turn is: which request an event served, what the agent
// thought and said on the way to it, and what a forked session inherited.
//
// Start with [Reader.Of]. The rules that need only a prompt's own words are in
// internal/prompt, where the analysers, which never see the store, can reach them.
package turns

import (
	"iter"

	"github.com/mindlog/mindlog/internal/reasons"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Reader reads turns from one view of the log, for one goroutine.
type Reader struct {
	view *store.View
	// records keeps what has been read, since the edits of a turn share their words.
	records   map[uint64]*store.Record
	sentences map[string]*reasons.Sentences
	// turns is by event id. A review asks for an edit's turn for each run of its lines.
	turns map[string]Turn
}

// NewReader returns a reader that lasts as long as the view.
func NewReader(view *store.View) *Reader {
	return &Reader{view: view, records: map[uint64]*store.Record{}, sentences: map[string]*reasons.Sentences{}, turns: map[string]Turn{}}
}

func (r *Reader) record(key store.Key) *store.Record {
	position := key.Position()
	if r.records[position] == nil {
		record, _ := r.view.Record(position) // the view keeps its failures
		r.records[position] = &record
	}
	return r.records[position]
}

// key is an event's place in its session.
func (r *Reader) key(e *event.Event) store.Key {
	record, _ := r.view.Event(e.ID)
	return record.Key()
}

// keysBefore walks back through some kinds of a session's events, and on through
// those that it inherited.
func (r *Reader) keysBefore(session string, key store.Key, kinds ...event.Kind) iter.Seq2[store.Key, event.Kind] {
	return func(yield func(store.Key, event.Kind) bool) {
		walk := func(stretch store.Range) bool {
			stretch.Kinds = kinds
			stretch.Backward = true
			for at, kind := range r.view.Keys(stretch) {
				if at.Compare(key) < 0 && !yield(at, kind) {
					return false
				}
			}
			return true
		}

		if !walk(store.Range{Lines: store.SessionLines(session), Past: key}) {
			return
		}
		for stretch := range r.inherited(session) {
			if !walk(stretch) {
				return
			}
		}
	}
}

// before is keysBefore for a caller that reads every record.
func (r *Reader) before(session string, key store.Key, kinds ...event.Kind) iter.Seq[*store.Record] {
	return func(yield func(*store.Record) bool) {
		for at := range r.keysBefore(session, key, kinds...) {
			if !yield(r.record(at)) {
				return
			}
		}
	}
}

// inherited gives the stretches of other sessions that a fork began with, the
// nearest first. The log holds them once, under the session that first had them.
func (r *Reader) inherited(session string) iter.Seq[store.Range] {
	return func(yield func(store.Range) bool) {
		for fork := range r.view.Forks(session) {
			if !yield(store.Range{Lines: store.SessionLines(fork.Session), Until: fork.At}) {
				return
			}
		}
	}
}

// Events lists a session's own events, oldest first, without the hunks of its edits.
func (r *Reader) Events(session string) []event.Event {
	return r.eventsIn(store.Range{Lines: store.SessionLines(session)})
}

// Inherited lists, as Events does, what a forked session began with.
func (r *Reader) Inherited(session string) (events []event.Event) {
	for stretch := range r.inherited(session) {
		events = append(r.eventsIn(stretch), events...)
	}
	return events
}

func (r *Reader) eventsIn(stretch store.Range) (events []event.Event) {
	for record := range r.view.Events(stretch) {
		if record.Edit != nil {
			record.Edit.Hunks = nil
		}
		events = append(events, record.Event)
	}
	return events
}

// Outline is the stretch from one prompt to the next as the index shows it, before
// any record is read.
type Outline struct {
	Opening    store.Key
	Said, Runs []store.Key
	Edits      int
}

// Outlines splits a session at its prompts. Entries before the first form a turn too.
func (r *Reader) Outlines(session string) (outlines []Outline) {
	for key, kind := range r.view.Keys(store.Range{Lines: store.SessionLines(session)}) {
		if kind == event.Heard || len(outlines) == 0 && kind.IsEntry() {
			outlines = append(outlines, Outline{Opening: key})
		}
		if len(outlines) == 0 {
			continue
		}

		last := &outlines[len(outlines)-1]
		switch kind {
		case event.Said:
			last.Said = append(last.Said, key)
		case event.Did:
			last.Runs = append(last.Runs, key)
		case event.Edited:
			last.Edits++
		}
	}
	return outlines
}

// Own walks a range of a session's events, less any that a colleague recorded:
// their text is never put to this user's agent as mindlog's own.
func (r *Reader) Own(session string, stretch store.Range) iter.Seq[*store.Record] {
	stretch.Lines = store.SessionLines(session)
	return func(yield func(*store.Record) bool) {
		if session == "" {
			return
		}
		for record := range r.view.Events(stretch) {
			if record.Author == "" && !yield(&record) {
				return
			}
		}
	}
}

// Latest walks back, as Own does, through the events that show a turn going on.
func (r *Reader) Latest(session string) iter.Seq[*store.Record] {
	return r.Own(session, store.Range{Kinds: []event.Kind{event.Heard, event.Said, event.Did, event.Woke}, Backward: true})
}

// FinalAnswer is what the main agent said last, unless it went on to other things.
func (r *Reader) FinalAnswer(session string) string {
	for e := range r.Latest(session) {
		if e.Agent != "" {
			continue
		}
		if e.Kind == event.Said {
			return e.Text
		}
		break
	}
	return ""
}
