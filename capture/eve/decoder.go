package eve

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type decoder struct {
	adapt.Batch
	// calls holds those of the turn. Either half of one may come first, or twice.
	calls map[string]*call
	steps map[string]step
	// files holds contents that are known to be current. The sandbox may be on
	// another machine, so only the tools' own words tell what a write replaced.
	files map[string]string
}

// step has the times of a model call's first words and first action. Its events
// can come in any order, and the log's is thought, words, action.
type step struct{ said, did time.Time }

// Pending reports whether a call awaits its other half.
func (d *decoder) Pending() bool {
	for _, c := range d.calls {
		if c.request == nil || c.result == nil {
			return true
		}
	}
	return false
}

func (d *decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	p, err := parse(delivery.Payload)
	if err != nil {
		return nil, err
	}
	data := p.Event.Data
	d.Batch = adapt.Batch{Turn: data.Text("turnId"), Dir: delivery.Signal.Dir, At: adapt.Time(p.Event.Meta.At, delivery.At)}
	d.Session, d.Agent = p.session()
	// A retried step has new event ids, so an event is named by its place and words.
	place := event.NewID(d.Session, d.Agent, d.Turn, data.Text("stepIndex"))
	text := data.Get("message", "reasoning").Content()
	id := event.NewID(place, p.Event.Type, text)
	s := d.steps[place]

	switch p.Event.Type {
	case "message.received":
		switch {
		case strings.HasPrefix(text, capture.Marker):
		case d.Agent != "":
			d.Woke(event.Delegated, id, text)
		default:
			d.Words(event.Heard, id, text)
		}
	case "reasoning.completed":
		d.precede(s.said, s.did)
		d.Words(event.Thought, id, text)
	case "message.completed":
		if s.said.IsZero() {
			d.precede(s.did)
			s.said = d.At
		}
		d.Words(event.Said, id, text)
	case "actions.requested":
		if s.did.IsZero() {
			s.did = d.At
		}
		for _, action := range data.Get("actions").List() {
			d.requested(action.Object())
		}
	case "action.result":
		d.answered(data)
	case "compaction.completed":
		d.Compacted(event.NewID(id, p.Event.Meta.ID), "")
	case "turn.completed", "turn.failed", "turn.cancelled":
		d.endTurn(p.Event.Type != "turn.completed")
		if d.Agent == "" {
			d.Mark(event.TurnEnded, id)
		}
	case "session.completed", "session.failed":
		d.endTurn(true)
		if d.Agent == "" {
			d.Mark(event.SessionEnded, id)
		}
	}
	if s != (step{}) {
		d.steps[place] = s
	}
	return d.Take(), nil
}

// precede moves the event to just before whichever of the times it should precede.
func (d *decoder) precede(times ...time.Time) {
	for _, at := range times {
		if !at.IsZero() && !d.At.Before(at) {
			d.At = at.Add(-time.Millisecond)
		}
	}
}

func (d *decoder) endTurn(cutShort bool) {
	for _, id := range slices.Sorted(maps.Keys(d.calls)) {
		c := d.calls[id]
		if c.agent != d.Agent {
			continue
		}
		if cutShort && c.result == nil {
			d.Finish(c.Call, event.Interrupted, "")
		}
		delete(d.calls, id)
	}
	if d.Agent == "" {
		clear(d.steps)
		clear(d.files)
	}
}
