package adapt

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Batch collects the observations of one payload or record, and stamps each
// with what they have in common. A pointer that one of its methods returns is
// good until the next call.
type Batch struct {
	Session, Agent, Turn, Model, Dir, Branch string
	At                                       time.Time

	// Version is the host's.
	Version string
	// Workspace is set by Enter.
	Workspace *capture.Workspace

	Observations []capture.Observation
	unknown      []capture.Unknown
}

// Take returns the observations and leaves the batch empty, with its stamp.
func (b *Batch) Take() []capture.Observation {
	taken := b.Observations
	b.Observations = nil
	return taken
}

// Enter puts the batch in a workspace, for which the first of its roots stands.
func (b *Batch) Enter(roots []string) {
	if len(roots) > 0 {
		b.Dir = roots[0]
	}
	if len(roots) > 1 {
		b.Workspace = &capture.Workspace{Roots: roots}
	}
}

// Record takes all that the batch holds, for a [capture.Transcript] to emit.
func (b *Batch) Record(err error) capture.Record {
	return capture.Record{Observations: b.Take(), Unknown: b.TakeUnknown(), Err: err}
}

// NoteUnknown notes a kind of record that the adapter does not know.
func (b *Batch) NoteUnknown(kind string) {
	const most = 20
	unknown := capture.Unknown{Kind: kind, Version: b.Version}
	if kind != "" && len(b.unknown) < most && !slices.Contains(b.unknown, unknown) {
		b.unknown = append(b.unknown, unknown)
	}
}

// TakeUnknown implements [capture.Noter].
func (b *Batch) TakeUnknown() []capture.Unknown {
	taken := b.unknown
	b.unknown = nil
	return taken
}

// Amend changes the batch's events of one kind.
func (b *Batch) Amend(kind event.Kind, change func(*event.Event)) {
	for i := range b.Observations {
		if b.Observations[i].Kind == kind {
			change(&b.Observations[i].Event)
		}
	}
}

// Add adds an event.
func (b *Batch) Add(kind event.Kind, id, text string) *event.Event {
	e := event.Event{ID: id, Kind: kind, Text: text, At: b.At, Session: b.Session, Agent: b.Agent, Turn: b.Turn}
	if kind != event.Heard && kind != event.Woke && kind != event.Marked {
		e.Model = b.Model
	}
	if (kind == event.Heard || kind == event.Edited) && b.Branch != "HEAD" { // the name of a detached checkout
		e.Branch = b.Branch
	}
	b.Observations = append(b.Observations, capture.Observation{Event: e, Dir: b.Dir, Workspace: b.Workspace})
	return &b.Observations[len(b.Observations)-1].Event
}

// Words adds a prompt, a thought or a reply, with the Echo by which the other
// view's copy is found. Blank text adds nothing.
func (b *Batch) Words(kind event.Kind, id, text string) {
	if text = strings.TrimSpace(text); text != "" {
		b.Add(kind, id, text).Echo = b.Echo(kind, text)
	}
}

// Woke adds something other than a person that set the agent going.
func (b *Batch) Woke(cause event.Cause, id, text string) *event.Event {
	e := b.Add(event.Woke, id, strings.TrimSpace(text))
	e.Cause, e.Echo = cause, b.Echo(event.Woke, text)
	return e
}

// Compacted adds a compaction. The summary may follow later under the same id.
func (b *Batch) Compacted(id, summary string) *event.Event {
	e := b.Woke(event.Compacted, id, "The context was compacted.")
	e.Summary.Text = strings.TrimSpace(summary)
	return e
}

// Resumed adds the return to an earlier session, or a fork of one. None of the
// earlier background work runs in it.
func (b *Batch) Resumed(id string, fork bool) {
	text := "The session was resumed."
	if fork {
		text = "The session was forked from an earlier one."
	}
	b.Woke(event.Resumed, id, text).Work = &event.Work{Complete: true}
}

// Mark adds a moment that has no words.
func (b *Batch) Mark(cause event.Cause, id string) *event.Event {
	e := b.Add(event.Marked, id, "")
	e.Cause = cause
	return e
}

// Titled adds the host's own title of the session. A blank one adds nothing.
func (b *Batch) Titled(title string) {
	if title = strings.TrimSpace(title); title != "" {
		b.Mark(event.Titled, event.NewID(b.Session, "title", title)).Text = title
	}
}

// Work adds news of background work that no other event carries.
func (b *Batch) Work(id string, work *event.Work) {
	b.Mark(event.WorkChanged, id).Work = work
}

// Started is the news that one task has begun.
func Started(id, kind, description string) *event.Work {
	return &event.Work{Started: []event.Task{{ID: id, Type: kind, Description: description}}}
}

// Ended is the news that tasks have ended.
func Ended(ids ...string) *event.Work { return &event.Work{Ended: ids} }

// Stopped is the news that a task has been stopped.
func Stopped(id string) *event.Work { return &event.Work{Ended: []string{id}, Stopped: []string{id}} }

// Echo is the same for texts that differ only in white space.
func (b *Batch) Echo(kind event.Kind, words string) string {
	return event.NewID(string(kind), b.Agent, text.Squeeze(words))
}

// Call is one tool call.
type Call struct {
	// ID is the did's, and HostID the host's own.
	ID, HostID string
	// Echo is set where the two views cannot agree on ID.
	Echo string
	Tool
}

// Start adds a call that has not ended yet.
func (b *Batch) Start(call Call) *event.Event {
	e := b.Add(event.Did, call.ID, call.Target)
	e.Call, e.Echo = call.HostID, call.Echo
	e.Run = &event.Run{Tool: call.Name, Class: call.Class, Paths: call.Paths, Input: event.Blob{Text: call.Input}, Status: event.Running}
	return e
}

// Finish adds the result of a call that Start has added, or will.
func (b *Batch) Finish(call Call, status event.Status, output string) *event.Event {
	e := b.Add(event.Did, call.ID, "")
	e.Call, e.Echo = call.HostID, call.Echo
	e.Run = &event.Run{Class: call.Class, Status: status, Output: event.Blob{Text: output}}
	return e
}

// Ran adds a call together with its result.
func (b *Batch) Ran(call Call, status event.Status, output string) *event.Event {
	e := b.Start(call)
	e.Run.Status, e.Run.Output.Text = status, output
	return e
}

// Edited adds the edits that a call made.
func (b *Batch) Edited(call Call, edits ...event.Edit) {
	for _, edit := range edits {
		if edit.Path == "" {
			continue
		}
		edit.Did, edit.Tool = call.ID, cmp.Or(edit.Tool, call.Name)
		name := paths.Join(b.Dir, edit.Path)
		e := b.Add(event.Edited, event.NewID(call.ID, name), "")
		e.Call, e.Edit = call.HostID, &edit
		if call.Echo != "" {
			e.Echo = event.NewID(call.Echo, name)
		}
	}
}

// Unique reports whether an identifier is long enough to be random, and so to
// name one thing in all the world, unlike "call_3" or "REDACTED".
func Unique(id string) bool {
	const enough = 18
	run := 0
	for _, c := range []byte(id) {
		if c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			run++
		} else {
			run = 0
		}
		if run == enough {
			return true
		}
	}
	return false
}

// Repeats names the hook calls that carry no identifier, so that one call that
// reaches two hooks is one event, and the same words sent again are another.
type Repeats struct {
	key, id string
	at      time.Time
}

// Key returns the name of a delivery, which must be called for every delivery.
func (r *Repeats) Key(delivery *capture.Delivery) string {
	const together = time.Second
	key := event.NewID(string(delivery.Payload))
	if key != r.key || delivery.At.Sub(r.at).Abs() > together {
		*r = Repeats{key: key, id: delivery.ID, at: delivery.At}
	}
	return r.id
}

// Shift removes the first item under a key.
func Shift[T any](lists map[string][]T, key string) (first T, found bool) {
	list := lists[key]
	if len(list) == 0 {
		return first, false
	}
	if lists[key] = list[1:]; len(list) == 1 {
		delete(lists, key)
	}
	return list[0], true
}
