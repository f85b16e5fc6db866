package query

import (
	"slices"
	"time"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// mayStillRun reports whether a run without a result can yet get one: hooks have lately
// reported on its session, and nothing since shows that the run is over.
func (q *Query) mayStillRun(run *event.Event) bool {
	const longestSilence, searched = time.Hour, 500
	session, _ := q.View.BareSession(run.Session)
	if q.Now.Sub(session.Last) > longestSilence {
		return false
	}

	for later := range q.View.Events(store.Range{Lines: store.SessionLines(run.Session), Kinds: []event.Kind{event.Woke, event.Marked}, Since: run.At}) {
		if outlives(&later.Event, run) {
			return false
		}
	}
	for e := range q.newest(searched, store.SessionLines(run.Session)) {
		if e.View&event.FromHook != 0 {
			return true
		}
	}
	return false
}

// outlives reports whether an event can only have come after the end of a run.
func outlives(later, run *event.Event) bool {
	inBackground := run.Work != nil && len(run.Work.Started) > 0
	switch {
	case later.Cause == event.SessionEnded, later.Cause == event.Resumed:
		return true
	case inBackground:
		return later.Work != nil && slices.Contains(later.Work.Ended, run.Work.Started[0].ID)
	}
	return later.Cause == event.TurnEnded && later.Agent == run.Agent
}
