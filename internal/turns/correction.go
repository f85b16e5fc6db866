package turns

import (
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// IsCorrection reports whether a record, which may be nil, is what a person said in
// rejecting, interrupting or correcting the agent.
func (r *Reader) IsCorrection(heard *store.Record) bool {
	if heard == nil || heard.Kind != event.Heard {
		return false
	}
	for before := range r.before(heard.Session, heard.Key(), event.Thought, event.Said, event.Did, event.Woke, event.Marked) {
		if prompt.Precedes(&before.Event) {
			return prompt.IsCorrection(&heard.Event, &before.Event)
		}
	}
	return false
}
