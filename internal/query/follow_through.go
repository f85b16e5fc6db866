package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// promiseLength is the most characters of a sentence or a name in an answer.
	promiseLength = 1000
	// draftOpenPromises is how many open promises come with a draft's check.
	draftOpenPromises = 10
)

// FollowThrough checks a draft answer by the stop hook's rule.
func (q *Query) FollowThrough(_ context.Context, arguments api.FollowThroughArgs) (result api.DraftCheck, err error) {
	if result.SessionID, result.Notice, err = q.session(cmp.Or(arguments.SessionID, currentSession)); err != nil {
		return result, err
	}
	if _, known := q.View.BareSession(result.SessionID); !known && result.SessionID != "" {
		result.SessionID, result.Notice = "", fmt.Sprintf("Nothing is recorded of session %.80q.", result.SessionID)
	}
	reading := followthrough.Read(arguments.Quote)
	result.Promise, result.Sentence = reading.Promise != "", clipPromise(reading.Promise)
	result.Running = q.ledger(result.SessionID).Running()
	result.Hold = result.Promise && len(result.Running) == 0
	if claim, check, unbacked := q.unbackedClaim(result.SessionID, reading.Claims); unbacked {
		result.UnbackedClaim = &api.UnbackedClaim{Sentence: clipPromise(claim.Sentence), Reason: claimReasons[check.State],
			Run: check.ID, Command: check.Command, FailingTests: check.FailingTests}
	}
	if arguments.SessionID != "" {
		result.OpenPromises = q.openPromises(result.SessionID)
	} else if result.OpenPromises, err = q.projectOpenPromises(); err != nil {
		return result, err
	}
	if result.Truncated = len(result.OpenPromises) > draftOpenPromises; result.Truncated {
		result.OpenPromises = result.OpenPromises[:draftOpenPromises]
	}
	longest := max(len(result.Running), len(result.OpenPromises))
	if result.UnbackedClaim != nil {
		longest = max(longest, len(result.UnbackedClaim.FailingTests))
	}
	return render.Most(q.Caller.Budget, longest, result.Shortened), nil
}

func clipPromise(sentence string) string { return text.Shorten(sentence, promiseLength) }

var claimReasons = map[checks.State]api.ClaimReason{checks.Failed: api.ClaimFailed, checks.Stale: api.ClaimStale, checks.None: api.ClaimUnrun}

// unbackedClaim finds the first claim that a failure denies, or else the first that
// no run backs. A colleague's session has none: their text is never put to this
// user's agent as mindlog's own.
func (q *Query) unbackedClaim(session string, claims []followthrough.Claim) (unbacked followthrough.Claim, why checks.Check, found bool) {
	if summary, known := q.View.BareSession(session); !known || summary.Author != "" {
		return unbacked, why, false
	}
	for _, claim := range claims {
		check := q.checks().OfJobs(session, checks.JobsOf(string(claim.Subject)))
		if check.State == checks.Failed {
			return claim, check, true
		}
		if !found && check.State != checks.Passed && !q.checks().AskedCI(session) {
			unbacked = claim
			why = check
			found = true
		}
	}
	return unbacked, why, found
}

// FollowThroughStatus gives the settings, and where a session stands.
func (q *Query) FollowThroughStatus(_ context.Context, arguments api.FollowThroughStatusArgs) (status api.FollowThroughStatus, err error) {
	rule := q.Settings.FollowThrough
	status = api.FollowThroughStatus{Enabled: rule.Enabled, MaxNudges: rule.MaxNudges, HoldUnbackedClaims: rule.HoldUnbackedClaims}
	if status.SessionID, _, err = q.session(cmp.Or(arguments.SessionID, currentSession)); err != nil {
		return status, err
	}
	if arguments.SessionID != "" {
		_, known := q.View.BareSession(status.SessionID)
		if !known && arguments.SessionID != currentSession {
			return status, api.WrongArgument("session", `nothing is recorded of %.80q; "mindlog sessions" lists the sessions`, arguments.SessionID)
		}
		status.OpenPromises = q.openPromises(status.SessionID)
	} else {
		if status.SessionID == "" && arguments.Project == "" {
			// The switch is the user's, so it is asked about from anywhere.
			q.Enter(api.ProjectName(api.AllProjects))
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
	const searched = 2000
	sessions := map[string]bool{}
	for mark := range q.newest(searched, projectLines(projects.IDs), event.Marked) {
		if mark.Cause == event.Promised && !sessions[mark.Session] {
			sessions[mark.Session] = true
			open = append(open, q.openPromises(mark.Session)...)
		}
	}
	slices.SortStableFunc(open, func(a, b api.OpenPromise) int { return b.At.Compare(a.At) })
	return open, err
}
