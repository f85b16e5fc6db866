package query

import (
	"iter"
	"slices"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// inherited gives the stretches of other sessions that a fork began with, the
// nearest first. The log holds them once, under the session that first had them.
func (q *Query) inherited(session string) iter.Seq[store.Range] {
	return func(yield func(store.Range) bool) {
		for seen := []string{session}; ; {
			fork, ok := q.View.Event(event.ForkID(seen[len(seen)-1]))
			if !ok || slices.Contains(seen, fork.Session) || !yield(store.Range{Lines: []store.Line{store.SessionLine(fork.Session)}, Until: fork.At}) {
				return
			}
			seen = append(seen, fork.Session)
		}
	}
}

// withInherited puts what a session began with before its own record.
func (q *Query) withInherited(id string, session compaction.Session) compaction.Session {
	for stretch := range q.inherited(id) {
		var events []event.Event
		for record := range q.View.Events(stretch) {
			if record.Edit != nil {
				record.Edit.Hunks = nil
			}
			events = append(events, record.Event)
		}
		session.Events = append(events, session.Events...)
	}
	return session
}
