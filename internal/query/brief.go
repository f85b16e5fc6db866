package query

import (
	"slices"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Brief is what the caller's session should be given back now, or nothing. A brief that
// follows a compaction has a receipt, which holds it and is to be recorded first.
func (q *Query) Brief(arguments api.BriefArgs) (brief string, receipt *event.Event) {
	id := q.Caller.Session
	switch capture.BriefNeed(arguments.Need) {
	case capture.BriefNow:
		receipt = q.briefOwed(id, arguments.Delivery)
	case capture.BriefIfCompacted:
		if receipt = q.briefOwed(id, arguments.Delivery); receipt == nil {
			return "", nil
		}
	case capture.BriefIfWanted:
		if !q.Settings.Brief.OnEveryStart {
			return "", nil
		}
		if session := q.recordOfSession(id); !slices.ContainsFunc(session.Events, func(e event.Event) bool { return e.Kind == event.Heard }) {
			last := q.lastSessionBesides(id)
			return q.briefOf(last, q.recordOfSession(last), compaction.BriefOptions{Earlier: true}), nil
		}
	default:
		return "", nil
	}

	brief = q.briefOf(id, q.recordOfSession(id), compaction.BriefOptions{Compacted: capture.BriefNeed(arguments.Need) != capture.BriefIfWanted})
	if receipt != nil {
		receipt.Summary.Text = brief
	}
	return brief, receipt
}

// briefOwed makes the receipt for a session's last compaction, unless another
// hook call has had its brief.
func (q *Query) briefOwed(session, delivery string) *event.Event {
	for e := range q.View.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Woke}, Backward: true}) {
		if e.Cause != event.Compacted || e.Agent != "" || e.Author != "" {
			continue
		}
		if given, ok := q.briefReceipt(&e.Event); ok && given.Call != delivery {
			return nil
		}
		return &event.Event{ID: receiptID(e.ID), Kind: event.Marked, Cause: event.Briefed, At: q.Now, Call: delivery, Project: e.Project, Host: e.Host, Session: session}
	}
	return nil
}

func receiptID(compaction string) string { return event.NewID("brief", compaction) }

// briefReceipt finds the receipt for a compaction, which may have had its other id then.
func (q *Query) briefReceipt(compacted *event.Event) (store.Record, bool) {
	if receipt, ok := q.View.Event(receiptID(compacted.ID)); ok {
		return receipt, true
	}
	return q.View.Event(receiptID(compacted.Alias))
}

// lastSessionBesides is the user's own session that was last asked something in
// the caller's project.
func (q *Query) lastSessionBesides(session string) string {
	lines := projectLines(q.Catalog.Scope(q.Caller.Dir).IDs())
	for e := range q.View.Events(store.Range{Lines: lines, Kinds: []event.Kind{event.Heard}, Backward: true}) {
		if e.Author == "" && e.Session != session {
			return e.Session
		}
	}
	return ""
}

// LastStep names the newest prompt, reply or tool call of the caller's session.
func (q *Query) LastStep() string {
	for e := range q.turns().Own(q.Caller.Session, store.Range{Kinds: []event.Kind{event.Heard, event.Said, event.Did}, Backward: true}) {
		if e.Agent == "" {
			return e.ID
		}
	}
	return ""
}

func (q *Query) briefOf(id string, session compaction.Session, options compaction.BriefOptions) string {
	session.Events = append(q.turns().Inherited(id), session.Events...)
	options.Opening = capture.Marker + " "
	// A rewind takes a promise back, but stops no process.
	options.Running = ledgerOf(session.Events).Unended()
	ledger := ledgerOf(prompt.WithoutRewound(session.Events))
	var promises text.Distinct
	for _, promise := range slices.Backward(append(ledger.Open(), ledger.Waiting()...)) {
		promises.Add(promise.Sentence)
	}
	options.Promises = promises.Items

	if summary, ok := q.View.BareSession(id); ok && summary.Author == "" {
		session.Events = slices.Concat(session.Events, q.looseNotes(summary))
		slices.SortStableFunc(session.Events, func(a, b event.Event) int { return a.At.Compare(b.At) })
	}
	return session.Brief(options)
}

func ledgerOf(events []event.Event) *followthrough.Ledger {
	var ledger followthrough.Ledger
	for i := range events {
		if events[i].Author == "" {
			ledger.Add(&events[i])
		}
	}
	return &ledger
}

// looseNotes are the newest notes in a session's projects that belong to no
// session, from the day before it began: a person's, or a client's that names none.
func (q *Query) looseNotes(session store.Session) (notes []event.Event) {
	const most = 10
	since := session.First.AddDate(0, 0, -1)
	for e := range q.View.Events(store.Range{Lines: projectLines(session.Projects), Kinds: []event.Kind{event.Note}, Since: since, Backward: true}) {
		if e.Session == "" && e.Author == "" {
			if notes = append(notes, e.Event); len(notes) == most {
				break
			}
		}
	}
	slices.Reverse(notes)
	return notes
}

func (q *Query) recordOfSession(id string) compaction.Session {
	session := compaction.Session{Texts: q.View}
	summary, ok := q.View.BareSession(id)
	if !ok {
		return session
	}
	// The caller's checkout is the one that its paths start from, of all a project's.
	session.Root = q.root(summary.Project)
	if q.Caller.Dir != "" {
		if here := q.Catalog.Scope(q.Caller.Dir); slices.ContainsFunc(here.IDs(), func(id string) bool { return slices.Contains(summary.Projects, id) }) {
			session.Root = here.Root
		}
	}
	session.Events = q.turns().Events(id)
	for i := range session.Events {
		if e := &session.Events[i]; e.Run != nil {
			e.Run.Verdict = checklog.Verdict(q.View, e)
		}
	}
	return session
}
