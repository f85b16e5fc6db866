package turns

import (
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// IsCorrection reports whether a record, which may be nil, is what a person said in
// rejecting, interrupting or correcting the agent.
func (r *Reader) IsCorrection(heard *store.Record) bool {
	before := r.preceding(heard)
	return before != nil && prompt.IsCorrection(&heard.Event, &before.Event)
}

// AnswersCorrection reports whether a turn's edit is one of the first after a correction.
// By the later ones the agent has gone back to its task.
func (r *Reader) AnswersCorrection(turn Turn) bool {
	const mostEdits = 5
	if !r.IsCorrection(turn.Request) {
		return false
	}

	earlier := 0
	for at := range r.keysBefore(turn.event.Session, turn.key, event.Edited) {
		if at.Compare(turn.Request.Key()) < 0 || earlier == mostEdits {
			break
		}
		earlier++
	}
	return earlier < mostEdits
}

// Stopped is the tool call that a person stopped in order to say a prompt, or nil.
func (r *Reader) Stopped(heard *store.Record) *store.Record {
	before := r.preceding(heard)
	if before != nil && before.Cause == event.BrokenOff {
		before = r.precedingKey(before.Session, before.Key())
	}
	if before != nil && before.Run != nil && before.Run.Status == event.Interrupted {
		return before
	}
	return nil
}

// preceding shows what the agent was doing when a prompt came.
func (r *Reader) preceding(heard *store.Record) *store.Record {
	if heard == nil || heard.Kind != event.Heard {
		return nil
	}
	return r.precedingKey(heard.Session, heard.Key())
}

func (r *Reader) precedingKey(session string, key store.Key) *store.Record {
	for before := range r.before(session, key, event.Thought, event.Said, event.Did, event.Woke, event.Marked) {
		if prompt.Precedes(&before.Event) {
			return before
		}
	}
	return nil
}
