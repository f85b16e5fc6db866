package query

import (
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// JudgeStop makes the event that the end of the caller's turn calls for: a nudge,
// with which to hold it, or the mark of a promise that is let through. It returns
// nil if there is nothing to record.
func (q *Query) JudgeStop(stop api.StopArgs) *event.Event {
	rule, session := q.Settings.FollowThrough, q.Caller.Session
	summary, known := q.View.BareSession(session)
	if !known || q.isHeldAlready(stop) {
		return nil
	}
	if stop.Answer == "" {
		stop.Answer = q.turns().FinalAnswer(session)
	}
	reading, ledger := followthrough.Read(stop.Answer), q.ledger(session)

	var nudges []string
	if reading.Promise != "" && len(ledger.Running()) == 0 {
		nudges = append(nudges, followthrough.PromiseNudge(q.Redactor.Text(reading.Promise)))
	}
	if rule.HoldUnbackedClaims {
		if claim, check, unbacked := q.unbackedClaim(session, reading.Claims); unbacked && check.State == checks.Failed {
			claim.Sentence = q.Redactor.Text(claim.Sentence)
			nudges = append(nudges, followthrough.ClaimNudge(claim, followthrough.Check{Command: check.Command, Failing: check.FailingTests}))
		}
	}

	e := &event.Event{ID: event.NewID(stop.Delivery, "follow-through"), Host: q.Caller.Host, Session: session}
	// A nudge that sorted before its prompt would never be counted, so a host's
	// clock that runs ahead must not put it there.
	e.At = later(q.Now, summary.Last)
	switch {
	case len(nudges) > 0 && ledger.Nudges() < rule.MaxNudges:
		e.Kind, e.Cause, e.Text = event.Woke, event.Nudged, capture.Marker+" "+strings.Join(nudges, "\n")
	case reading.Promise != "":
		e.Kind, e.Cause, e.Text = event.Marked, event.Promised, clipPromise(q.Redactor.Text(reading.Promise))
	default:
		return nil
	}
	return e
}

// isHeldAlready reports whether another hook has held this same stop. The agent
// cannot have stopped again before it was nudged, nor without its host knowing of the hold.
func (q *Query) isHeldAlready(stop api.StopArgs) bool {
	var unanswered *store.Record
	newest := true
	for e := range q.turns().Latest(q.Caller.Session) {
		overlaps := e.At.After(stop.Began)
		switch {
		case unanswered != nil: // an answer that reached the transcript after its nudge shows that the host went on
			return e.Position < unanswered.Position
		case e.Cause == event.Nudged && overlaps && !e.At.After(q.Now):
			return true
		case e.Cause == event.Nudged && newest && stop.Unheld:
			unanswered = e
		case !overlaps:
			return false
		}
		newest = false
	}
	return unanswered != nil
}
