package query

import (
	"slices"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func (q *Query) ledger(session string) *followthrough.Ledger {
	var ledger followthrough.Ledger
	for record := range q.turns().Own(session, store.Range{Kinds: []event.Kind{event.Heard, event.Did, event.Woke, event.Marked}}) {
		ledger.Add(&record.Event)
	}
	return &ledger
}

// openPromises lists a session's open promises, newest first.
func (q *Query) openPromises(session string) (open []api.OpenPromise) {
	for _, promise := range slices.Backward(q.ledger(session).Open()) {
		open = append(open, api.OpenPromise{At: promise.At, Sentence: promise.Sentence, Reason: promise.Reason, SessionID: session})
	}
	return open
}

// projectOpenPromises lists those of a project's latest turns, newest first.
func (q *Query) projectOpenPromises() (open []api.OpenPromise, err error) {
	projects, err := q.Project()
	const newest = 2000
	seen := 0
	sessions := map[string]bool{}
	for mark := range q.View.Events(store.Range{Lines: projectLines(projects.IDs), Kinds: []event.Kind{event.Marked}, Backward: true}) {
		if mark.Cause == event.Promised && !sessions[mark.Session] {
			sessions[mark.Session] = true
			open = append(open, q.openPromises(mark.Session)...)
		}
		seen++
		if seen == newest {
			break
		}
	}
	slices.SortStableFunc(open, func(a, b api.OpenPromise) int { return b.At.Compare(a.At) })
	return open, err
}
