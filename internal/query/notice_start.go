package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/internal/sessions"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// StartNotice tells a new session what the last one here left unfinished, or is nil. It
// must be recorded before it is given.
func (q *Query) StartNotice() *event.Event {
	if q.View.Building(recall.Projection) || !q.isNew(q.Caller.Session) {
		return nil
	}
	last, found := q.View.BareSession(q.lastSessionBesides(q.Caller.Session))
	if !found || q.isAtWork(last) {
		return nil
	}

	here := git.Branch(q.Catalog.Scope(q.Caller.Dir).Root)
	there := q.branchOf(last, sessions.DigestOf(q.View, last.ID))
	if here != "" && there != "" && here != there {
		return nil
	}
	return q.noticeEvent(q.unfinished(last.ID), "")
}

// isNew reports whether a session has nothing but prompts so far.
func (q *Query) isNew(session string) bool {
	return !q.View.Any(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Said, event.Did, event.Woke}})
}

// isAtWork reports whether a session seems to be in the middle of a turn, in another window.
func (q *Query) isAtWork(session store.Session) bool {
	const silence = 2 * time.Minute
	for e := range q.View.Events(store.Range{Lines: store.SessionLines(session.ID), Kinds: []event.Kind{event.Heard, event.Did, event.Marked}, Backward: true}) {
		if e.Cause == event.TurnEnded || e.Cause == event.SessionEnded {
			return false
		}
		if e.Kind != event.Marked {
			return e.View&event.FromHook != 0 && q.Now.Sub(session.Last) < silence
		}
	}
	return false
}

// unfinished has no quotations if a session's work was finished.
func (q *Query) unfinished(session string) recall.Notice {
	events := q.turns().Events(session)
	var left recall.Notice
	q.quoteFailure(&left, session, events)
	q.quoteTasks(&left, session, events)
	quotePromise(&left, events)
	if len(left.Quotes) == 0 {
		return left
	}

	notice := recall.Notice{
		Opening: "The last session here ended unfinished.",
		Closing: fmt.Sprintf(`To go on with it, call mindlog_sessions {"session_id": %.80q}.`, session),
	}
	first, _ := q.View.Event(left.Quotes[0].ID)
	turn := q.turns().Of(&first.Event)
	if asked := cmp.Or(turn.Original, turn.Request); asked != nil {
		notice.Add("Request", &asked.Event, text.OneLine(shortRequest(turns.Turn{Request: asked}, 200)))
	}
	notice.Quotes = append(notice.Quotes, left.Quotes...)

	reply := q.lastSaid(session)
	if len(left.Quotes) == 1 && !strings.Contains(reply.Text, left.Quotes[0].Text) {
		notice.Add("Last reply", &reply.Event, opening(text.OneLine(reply.Text), 160))
	}
	return notice
}

func (q *Query) quoteFailure(notice *recall.Notice, session string, events []event.Event) {
	check := q.checks().OfSession(session)
	at := slices.IndexFunc(events, func(e event.Event) bool { return e.ID == check.ID })
	if check.State != checks.Failed || at < 0 || movedOn(events[at:]) || slices.ContainsFunc(events[at:], q.failedWithoutChanges) {
		return
	}
	check.Command = text.Shorten(check.Command, 60)
	notice.Add("Still failing", &events[at], strings.TrimPrefix(check.String(), "failed: "))
}

// movedOn reports whether so much was asked after an event that it is not where the session stopped.
func movedOn(since []event.Event) bool {
	const mostRequests = 2
	requests := 0
	for _, e := range since {
		if e.Kind == event.Heard && e.Cause == "" && prompt.HasSubstance(e.Text) {
			requests++
		}
	}
	return requests > mostRequests
}

// failedWithoutChanges reports a run that showed a failure to be none of its session's making.
func (q *Query) failedWithoutChanges(e event.Event) bool {
	if e.Run == nil || !strings.Contains(e.Text, "stash") {
		return false
	}
	run, _ := checks.Read(&e, q.View.Text)
	return run.Stashed && run.Verdict == event.Fail
}

func (q *Query) quoteTasks(notice *recall.Notice, session string, events []event.Event) {
	open := compaction.Session{Events: events, Texts: q.View}.OpenTasks()
	if len(open) == 0 {
		return
	}
	at := len(events) - 1
	for at > 0 && !compaction.KeepsTasks(&events[at]) {
		at--
	}

	// Agents often leave the last task unticked once they have done it.
	check := q.checks().OfSession(session)
	passedSince := check.State == checks.Passed && slices.ContainsFunc(events[at:], func(e event.Event) bool { return e.ID == check.ID })
	if !movedOn(events[at:]) && (len(open) > 1 || !passedSince) {
		notice.Add("Open tasks", &events[at], strings.Join(open, "\n"))
	}
}

func quotePromise(notice *recall.Notice, events []event.Event) {
	ledger := ledgerOf(prompt.WithoutRewound(events))
	if open := append(ledger.Open(), ledger.Waiting()...); len(open) > 0 {
		last := open[len(open)-1]
		notice.Add("Open promise", &event.Event{ID: last.ID, At: last.At}, last.Sentence)
	}
}
