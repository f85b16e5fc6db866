// Package event is the vocabulary of the log: what an agent heard, thought,
// said and did, and the file edits that came of it.
//
// Start with [Event]. Its [Kind] says which detail it has: a [Run] for a tool
// call, an [Edit] for a changed file. [NewID] names it, and large texts are a [Blob].
//
// The JSON form of these types is the store format, the backup format and the
// sync format. Fields may be added; none may be renamed or change its meaning.
package event

import "time"

// Kind says what sort of thing an event records.
type Kind string

// The kinds that people and agents read as entries.
const (
	Heard   Kind = "heard"
	Thought Kind = "thought"
	Said    Kind = "said"
	Did     Kind = "did"
	Note    Kind = "note"
	Woke    Kind = "woke"
)

// The kinds that the log keeps beside its entries.
const (
	// Edited is one file changed by one tool call.
	Edited Kind = "edit"
	// Marked is a moment of a session that has no words, named by its Cause.
	Marked Kind = "mark"
	// Located ties a project to a folder of this machine.
	Located Kind = "checkout"
	// Forgot is a deletion record.
	Forgot Kind = "forget"
)

// IsEntry reports whether events of this kind appear in the timeline.
func (k Kind) IsEntry() bool {
	switch k {
	case Heard, Thought, Said, Did, Note, Woke:
		return true
	default:
		return false
	}
}

// Cause says why an agent woke, or what a mark stands for.
type Cause string

// Causes of a Heard event that did not begin a turn.
const (
	// Interjected words were typed while the agent worked, or given with the
	// rejection of a tool call.
	Interjected Cause = "mid-turn"
	// Answered words are the agent's questions, each with the person's answer.
	Answered Cause = "answer"
)

// Causes of a Woke event.
const (
	Resumed      Cause = "resume"
	TaskFinished Cause = "task"
	// Delegated is the task that a subagent was given.
	Delegated Cause = "subagent"
	// Carried repeats a prompt in another project of its workspace, where it led to an edit.
	Carried Cause = "workspace"
	// Nudged is a stop that mindlog held.
	Nudged Cause = "nudge"
	// Noticed is what mindlog told the agent unasked, from the record.
	Noticed Cause = "notice"
	// HookFeedback is a stop that some other hook held.
	HookFeedback Cause = "hook"
	Compacted    Cause = "compaction"
)

// Causes of a Marked event.
const (
	// TurnEnded carries the host's own list of running work, where it gives one.
	TurnEnded    Cause = "stop"
	SessionEnded Cause = "session-end"
	// BrokenOff is where a person interrupted a turn.
	BrokenOff Cause = "interrupt"
	// WorkChanged carries a start or an end of background work that no entry does.
	WorkChanged Cause = "work"
	// Promised is a promise that a stop let through. Its text is the sentence.
	Promised Cause = "promise"
	// Titled carries the host's own title of the session.
	Titled Cause = "title"
	// Briefed records that a compaction has had its brief, which is its Summary.
	Briefed Cause = "brief"
	// Rewound is a return to the point of the conversation that its Parent names.
	Rewound Cause = "rewind"
	// Forked stands in a session where another one, with a copy of it so far, went
	// its own way.
	Forked Cause = "fork"
)

// ForkID is the ID of the Forked mark from which a session goes on.
func ForkID(session string) string { return NewID("fork", session) }

// View is the set of sources that have reported an event.
type View uint8

// A host reports the same event to a hook and in its transcript.
const (
	FromHook View = 1 << iota
	FromTranscript
)

// Event is one record of the log. A record is never changed: when a second
// view or a tool's result adds to an event, a fuller record with the same ID is
// appended, and the latest one stands.
type Event struct {
	// ID is derived from the event's source, so that a replay changes nothing.
	ID string `json:"id"`
	// Alias is the ID that the other view gave to the same event.
	Alias string `json:"alias,omitzero"`
	// Echo is set where hook and transcript share no identifier. Two events of a
	// session with the same Echo, one from each view, are one.
	Echo string `json:"echo,omitzero"`
	View View   `json:"view,omitzero"`

	// Machine recorded the event, and Seq rises with each of its records.
	Machine string `json:"machine,omitzero"`
	Seq     uint64 `json:"seq,omitzero"`
	// Author names the colleague whose machine recorded the event. It is empty
	// for this user's own events.
	Author string `json:"author,omitzero"`

	Kind  Kind  `json:"kind"`
	Cause Cause `json:"cause,omitzero"`
	// At has millisecond precision. Order keeps equal times in recorded order.
	At    time.Time `json:"at"`
	Order uint64    `json:"order,omitzero"`

	// Project is the project's identity, not a path.
	Project string `json:"project,omitzero"`
	Host    string `json:"host,omitzero"`
	// Session is the parent's for a subagent, whose own id is in Agent.
	Session string `json:"session,omitzero"`
	Agent   string `json:"agent,omitzero"`
	// Turn and Call are the host's own ids for the prompt and the tool call.
	Turn  string `json:"turn,omitzero"`
	Call  string `json:"call,omitzero"`
	Model string `json:"model,omitzero"`
	// Parent names the point of the conversation that a prompt follows. Of two prompts
	// of a session with the same, the later took the earlier back, with all between them.
	Parent string `json:"parent,omitzero"`
	// Branch is the git branch on which a prompt was given or an edit made.
	Branch string `json:"branch,omitzero"`

	// Text holds the words. For Did it is the short target alone.
	Text string `json:"text,omitzero"`
	// Summary is what the host kept of the context at a compaction.
	Summary Blob `json:"summary,omitzero"`

	Run      *Run      `json:"run,omitzero"`
	Edit     *Edit     `json:"edit,omitzero"`
	Work     *Work     `json:"work,omitzero"`
	Checkout *Checkout `json:"checkout,omitzero"`
	Forget   *Forget   `json:"forget,omitzero"`
}

// LacksCall reports a tool's result whose call has not been seen. It is kept for
// the call to find, and shown to no one.
func (e *Event) LacksCall() bool { return e.Kind == Did && (e.Run == nil || e.Run.Tool == "") }

// Blobs lists the event's large texts, so that they can be stored, loaded or
// redacted without knowing where each one hangs.
func (e *Event) Blobs() []*Blob {
	blobs := []*Blob{&e.Summary}
	if e.Run != nil {
		blobs = append(blobs, &e.Run.Input, &e.Run.Output)
	}
	if e.Edit != nil {
		for _, content := range []*Blob{e.Edit.Before, e.Edit.After} {
			if content != nil {
				blobs = append(blobs, content)
			}
		}
	}
	return blobs
}

// Size estimates the bytes of text that the event holds.
func (e *Event) Size() int {
	size := len(e.Text)
	for _, blob := range e.Blobs() {
		size += len(blob.Text)
	}
	if e.Edit != nil {
		for _, hunk := range e.Edit.Hunks {
			for _, line := range hunk.Lines {
				size += len(line)
			}
		}
	}
	return size
}

// Clone returns a copy whose Run, Edit and blobs can be changed freely. Slices
// are shared.
func (e *Event) Clone() Event {
	clone := *e
	clone.Run, clone.Edit = copyOf(e.Run), copyOf(e.Edit)
	if clone.Edit != nil {
		clone.Edit.Before, clone.Edit.After = copyOf(e.Edit.Before), copyOf(e.Edit.After)
	}
	return clone
}

func copyOf[T any](value *T) *T {
	if value == nil {
		return nil
	}
	duplicate := *value
	return &duplicate
}

// Work is what an event tells about background work.
type Work struct {
	Started []Task   `json:"started,omitempty"`
	Ended   []string `json:"ended,omitempty"`
	// Stopped are those of the ended tasks that did not end by themselves.
	Stopped []string `json:"stopped,omitempty"`
	// Complete means that Started is all that runs: any other task has ended.
	Complete bool `json:"complete,omitzero"`
}

// Task is a background shell, subagent, monitor or schedule.
type Task struct {
	ID          string `json:"id"`
	Type        string `json:"type,omitzero"`
	Description string `json:"description,omitzero"`
}

// Checkout is a folder in which the event's project was seen.
type Checkout struct {
	Root string `json:"root"`
	// Marks recognise the folder, or its repository, under another path or identity.
	Marks []string `json:"marks,omitempty"`
}

// Forget says which events were erased. At most one selector is set. Events up
// to the record's own time that match it are never recorded again.
type Forget struct {
	Session  string    `json:"session,omitzero"`
	Projects []string  `json:"projects,omitempty"`
	Before   time.Time `json:"before,omitzero"`
	// IDs name erased events, so that a copy of one under another session or
	// project stays out too.
	IDs []string `json:"ids,omitempty"`
}
