// Package generic reads mindlog's own small event format, with which any harness
// can be recorded. docs/reference/generic-hook.md describes it.
//
// Start at [Host], whose NewDecoder reads the payloads.
package generic

import (
	"cmp"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is any harness that speaks the generic format.
type Host struct{}

// Name returns "generic".
func (Host) Name() string { return "generic" }

// Inspect implements [capture.Host].
func (Host) Inspect(data []byte) (capture.Signal, error) {
	p, err := parse(data)
	if err != nil {
		return capture.Signal{}, err
	}
	signal := capture.Signal{Event: p.Kind, Session: p.Session, Dir: p.Dir}
	switch {
	case p.Agent != "" && p.Kind != "did":
	case p.Kind == "start":
		signal.Brief = capture.BriefIfWanted
		signal.Notice = capture.AtStart
	case p.Kind == "compacted":
		signal.Brief = capture.BriefNow
	case p.Kind == "stop":
		signal.Phase, signal.Answer = capture.Stopping, p.Text
	case p.Command != "" && p.ID != "" && p.Edits == nil:
		signal.Phase, signal.Command, signal.Call = capture.ShellEnded, p.Command, event.NewID(p.Session, p.Agent, p.ID)
		if p.Status == event.Running {
			signal.Phase = capture.ShellStarting
		}
	}
	if p.Kind == "did" && p.Status != event.Running {
		signal.Notice = capture.AfterCall
		signal.Command = p.Command
	}
	for _, edit := range p.Edits {
		signal.Paths = append(signal.Paths, paths.Join(p.Dir, edit.Path))
	}
	return signal, nil
}

// Respond implements [capture.Host].
func (Host) Respond(_ capture.Signal, reply capture.Reply) []byte {
	switch {
	case reply.Hold != "":
		return adapt.Marshal(map[string]string{"hold": reply.Hold})
	case reply.Context != "":
		return adapt.Marshal(map[string]string{"context": reply.Context})
	default:
		return nil
	}
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return decoder{} }

type decoder struct{}

// Pending is false: every payload stands alone.
func (decoder) Pending() bool { return false }

func (decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	p, err := parse(delivery.Payload)
	if err != nil {
		return nil, err
	}
	b := adapt.Batch{Session: p.Session, Agent: p.Agent, Turn: p.Turn, Model: p.Model, Dir: cmp.Or(p.Dir, delivery.Signal.Dir), At: adapt.Time(p.At, delivery.At)}
	id := event.NewID(p.Session, p.Agent, p.Kind, cmp.Or(p.ID, delivery.ID))
	switch kind := event.Kind(p.Kind); {
	case adapt.HasAnyPrefix(p.Text, capture.Marker) && (kind == event.Heard || kind == event.Woke):
	case kind == event.Heard && p.Agent != "":
		b.Woke(event.Delegated, id, p.Text)
	case kind == event.Heard || kind == event.Thought || kind == event.Said || kind == event.Note:
		b.Words(kind, id, p.Text)
	case kind == event.Woke:
		b.Woke("", id, p.Text)
	case kind == event.Did:
		call := adapt.Call{ID: id, HostID: p.ID, Tool: p.tool(b.Dir)}
		b.Ran(call, cmp.Or(p.Status, event.Completed), p.Output.Text())
		b.Edited(call, delivery.Changes...)
		for _, edit := range p.Edits {
			b.Edited(call, edit.event())
		}
	case p.Kind == "compacted":
		b.Compacted(id, p.Text)
	case p.Kind == "stop":
		b.Words(event.Said, event.NewID(id, "answer"), p.Text)
		if p.Agent == "" {
			b.Mark(event.TurnEnded, id).Work = p.work()
		}
	case p.Kind == "end" && p.Agent == "":
		b.Mark(event.SessionEnded, id)
	}
	return b.Take(), nil
}
