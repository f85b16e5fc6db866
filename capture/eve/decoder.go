package eve

import (
	"cmp"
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
	// version is eve's, once a session's start has told it.
	version string
	// sandbox is the working folder of the payload's call.
	sandbox string
	// calls holds those of the turn. Either half of one may come first, or twice.
	calls map[string]*call
	steps map[string]step
	// files holds contents that are known to be current. Where the hook has not read
	// a file, only the tools' own words tell what a write replaced.
	files map[string]string
}

// step has the times of a model call's first words and first action. Its events
// can come in any order, and the log's is thought, words, action.
type step struct{ said, did time.Time }

// Pending reports whether a call awaits its other half.
func (d *decoder) Pending() bool {
	for _, c := range d.calls {
		if c.Name == "" || c.result == nil {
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
	d.Batch = adapt.Batch{
		Turn:    cmp.Or(p.Event.Data.Text("turnId"), p.Event.Scope.Text("turnId")),
		Model:   p.Model,
		Version: d.version,
		Dir:     delivery.Signal.Dir,
		At:      adapt.Time(cmp.Or(p.Context.Now, p.Event.Meta.At), delivery.At),
	}
	d.Session, d.Agent = p.session()
	d.sandbox = cmp.Or(p.Sandbox, workspace)

	if slices.Contains(formerEvents, p.Event.Type) {
		d.decodeFormer(p)
	} else {
		d.decode(p, delivery.Changes)
	}
	return d.Take(), nil
}

func (d *decoder) decode(p *payload, changes []event.Edit) {
	data := p.Event.Data
	run := event.NewID(d.Session, d.Agent, p.Event.Scope.Text("runId"))
	id := event.NewID(d.Session, d.Agent, p.Event.Type, data.Text("deliveryId", "partId", "changeId", "turnId"))

	switch p.Event.Type {
	case "session.started":
		d.version = data.Get("runtime").Object().Text("eveVersion")
	case "delivery.consumed":
		d.received(id, data.Get("parts").Content(), p.Source)
	case "content.completed":
		d.content(run, id, data)
	case "call.started":
		d.acting(run)
		d.requested(data.Text("callId"), p.Call.Name, p.Call.Input)
	case "call.settled": // a call that was refused never started
		d.requested(data.Text("callId"), p.Call.Name, p.Call.Input)
		d.expect("outcome", data.Text("outcome"), append([]string{"completed", "failed"}, cutShort...)...)
		output := data.Get("output")
		if output == nil {
			output = data.Get("error").Object().Get("message")
		}
		d.answered(data.Text("callId"), p.Call.Name, &result{outcome: data.Text("outcome"), output: output, file: p.File, changes: changes})
	case "context.settled":
		if p.compacted() {
			d.Compacted(id, "")
		}
		d.expect("context", data.Text("kind"), "compaction", "clear")
	case "turn.settled":
		d.SubagentEnded(p.Answer)
		d.end(event.TurnEnded, id, !p.completed())
	case "session.ended":
		d.end(event.SessionEnded, id, true)
	}
}

// expect notes a value that eve has added since.
func (d *decoder) expect(family, value string, known ...string) {
	if !slices.Contains(known, value) {
		d.NoteUnknown(family + "/" + value)
	}
}

// received adds a message. Hooks and schedules send them too.
func (d *decoder) received(id, text string, source adapt.Object) {
	if _, task, wrapped := strings.Cut(text, "\nCaller message:\n"); wrapped && d.Agent != "" {
		text = task
	}

	switch {
	case strings.HasPrefix(text, capture.Marker):
	case source.Text("hook") != "":
		d.Woke(event.HookFeedback, id, text)
	case source.Text("scheduleId") != "":
		d.Woke("", id, text)
	default:
		d.Prompt(id, text)
	}
}

func (d *decoder) content(run, id string, part adapt.Object) {
	kind, text := part.Text("kind"), part.Text("value")
	d.expect("content", kind, "reasoning", "text", "result", "file")
	switch {
	case kind == "reasoning":
		d.thought(run, id, text)
	case kind != "text" && kind != "result":
	case part.Text("phase") == "reply": // it follows a tool that the provider ran in the same model call
		d.Words(event.Said, id, text)
	default:
		d.said(run, id, text)
	}
}

func (d *decoder) thought(place, id, text string) {
	d.precede(d.steps[place].said, d.steps[place].did)
	d.Words(event.Thought, id, text)
}

func (d *decoder) said(place, id, text string) {
	if s := d.steps[place]; s.said.IsZero() {
		d.precede(s.did)
		d.steps[place] = step{said: d.At, did: s.did}
	}
	d.Words(event.Said, id, text)
}

func (d *decoder) acting(place string) {
	if s := d.steps[place]; s.did.IsZero() {
		d.steps[place] = step{said: s.said, did: d.At}
	}
}

// precede moves the event to just before whichever of the times it should precede.
func (d *decoder) precede(times ...time.Time) {
	for _, at := range times {
		if !at.IsZero() && !d.At.Before(at) {
			d.At = at.Add(-time.Millisecond)
		}
	}
}

// end closes an agent's calls at the end of its turn or session. Only the main agent's end is marked.
func (d *decoder) end(cause event.Cause, id string, early bool) {
	for _, key := range slices.Sorted(maps.Keys(d.calls)) {
		c := d.calls[key]
		if c.agent != d.Agent {
			continue
		}
		if early && c.result == nil {
			d.Finish(c.Call, event.Interrupted, "")
		}
		delete(d.calls, key)
	}

	if d.Agent == "" {
		clear(d.steps)
		clear(d.files)
		d.Mark(cause, id)
	}
}
