package turns

import (
	"iter"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Outline is the stretch from one prompt to the next as the index shows it, before
// any record is read.
type Outline struct {
	Opening    store.Key
	Said, Runs []store.Key
	Edits      int
}

// Outlines splits a session at its prompts. Entries before the first form a turn too.
func (r *Reader) Outlines(session string) (outlines []Outline) {
	for key, kind := range r.view.Keys(store.Range{Lines: sessionLine(session)}) {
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
	stretch.Lines = sessionLine(session)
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
