package query

import (
	"cmp"
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// FollowThroughStatus gives the settings, and where a session stands.
func (q *Query) FollowThroughStatus(_ context.Context, arguments api.FollowThroughStatusArgs) (status api.FollowThroughStatus, err error) {
	rule := q.Settings.FollowThrough
	status = api.FollowThroughStatus{Enabled: rule.Enabled, MaxNudges: rule.MaxNudges, HoldUnbackedClaims: rule.HoldUnbackedClaims}
	if status.SessionID, _, err = q.session(cmp.Or(arguments.SessionID, currentSession)); err != nil {
		return status, err
	}
	if arguments.SessionID != "" {
		_, known := q.View.Session(status.SessionID)
		if !known && arguments.SessionID != currentSession {
			return status, api.WrongArgument("session", `nothing is recorded of %.80q; "mindlog sessions" lists the sessions`, arguments.SessionID)
		}
		status.OpenPromises = q.openPromises(status.SessionID)
	} else {
		if status.SessionID == "" && arguments.Project == "" {
			// The switch is the user's, so it is asked about from anywhere.
			q.Enter(api.ProjectName(allProjects))
			status.SessionID, _, _ = q.inferSession() // only a named folder can be wrong
		}
		if status.OpenPromises, err = q.projectOpenPromises(); err != nil {
			return status, err
		}
	}
	ledger := q.ledger(status.SessionID)
	status.Nudges = ledger.Nudges()
	status.Running = ledger.Running()
	for woke := range q.turns().Own(status.SessionID, store.Range{Kinds: []event.Kind{event.Woke}}) {
		if woke.Cause == event.Nudged {
			status.Held = append(status.Held, q.entry(&woke.Event, 0))
		}
	}
	return status, nil
}
