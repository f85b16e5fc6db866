package ingest

import (
	"cmp"
	"slices"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// maxOpening bounds the first records of a file, which say whose it is.
	maxOpening = 1 << 20
	// A stretch ends at the first turn after minStretch bytes, or else after maxStretch.
	minStretch = 256 << 10
	maxStretch = 2 << 20
	// maxPins bounds the pins, since some calls never end.
	maxPins = 48
)

// extent is a range of a file's bytes that holds whole records.
type extent struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// pin keeps a record in an outline for as long as something that it began goes on.
type pin struct {
	extent
	// Of is the hashed name of a call, a task, a session or the turn.
	Of string `json:"of"`
}

// outline is the part of a transcript that a new reader must be shown to go on from
// the cursor like the old one: the opening, the last two stretches, and the records
// that began whatever has not ended. A reader's own state cannot be stored in its
// place, because it holds text that is not redacted.
type outline struct {
	// Opening is where the first reply ends, or 0 before it.
	Opening int64 `json:"opening,omitzero"`
	// Previous and Current are where the last two stretches begin.
	Previous int64 `json:"previous,omitzero"`
	Current  int64 `json:"current,omitzero"`
	Pins     []pin `json:"pins,omitempty"`
	// Told is the end of the last record that told of an event. The records after it,
	// such as a turn's settings, belong with the next one that does.
	Told int64 `json:"told,omitzero"`
	// Forked is set from a change of session until the new one has replied.
	Forked bool `json:"forked,omitzero"`
}

// add notes the next record of the file.
func (o *outline) add(record capture.Record) {
	if len(record.Observations) == 0 {
		return
	}
	at := extent{o.Told, record.Offset}
	o.Told = at.End

	var beginsTurn, replies bool
	for i := range record.Observations {
		e := &record.Observations[i].Event
		beginsTurn = beginsTurn || e.Kind == event.Heard && e.Cause == "" && e.Agent == ""
		replies = replies || e.Kind == event.Said || e.Kind == event.Did
		o.Forked = o.Forked || e.Cause == event.Forked
		o.followWork(e, at)
	}

	if o.Opening == 0 && (replies || at.End > maxOpening) {
		o.Opening = at.End
	}
	if o.Forked {
		o.pin("session", at)
		o.Forked = !replies
	}
	if beginsTurn {
		o.unpin("turn")
		o.pin("turn", at)
	}
	length := at.Start - o.Current
	if beginsTurn && length >= minStretch || length >= maxStretch {
		o.Previous = o.Current
		o.Current = at.Start
	}
}

// followWork pins a call until its result, and background work until its end.
func (o *outline) followWork(e *event.Event, at extent) {
	if e.Work != nil {
		for _, task := range e.Work.Started {
			for _, call := range o.pinsOf(e.ID) {
				o.pin("task "+task.ID, call.extent)
			}
			o.pin("task "+task.ID, at)
		}
		for _, id := range e.Work.Ended {
			o.unpin("task " + id)
		}
	}

	switch {
	case e.Run == nil:
	case e.Run.Status == event.Running:
		o.pin(e.ID, at)
	default:
		o.unpin(e.ID)
	}
}

func (o *outline) pinsOf(name string) []pin {
	of := event.NewID(name)
	return slices.DeleteFunc(slices.Clone(o.Pins), func(p pin) bool { return p.Of != of })
}

// pin keeps the first few records of one thing, which may be polled without end.
func (o *outline) pin(name string, at extent) {
	const maxOfOne = 4
	if len(o.pinsOf(name)) == maxOfOne {
		return
	}
	if len(o.Pins) == maxPins {
		o.Pins = o.Pins[1:]
	}
	o.Pins = append(o.Pins, pin{at, event.NewID(name)})
}

func (o *outline) unpin(name string) {
	of := event.NewID(name)
	o.Pins = slices.DeleteFunc(o.Pins, func(p pin) bool { return p.Of == of })
}

// extents lists, in order and without overlap, what to show a new reader that is to
// go on at a cursor.
func (o *outline) extents(cursor int64) []extent {
	all := []extent{{0, o.Opening}, {o.Previous, cursor}}
	for _, p := range o.Pins {
		all = append(all, p.extent)
	}
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.Start, b.Start) })

	joined := all[:1]
	for _, next := range all[1:] {
		last := &joined[len(joined)-1]
		if next.Start <= last.End {
			last.End = max(last.End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
