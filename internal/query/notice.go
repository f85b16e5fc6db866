package query

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/store/event"
)

// Leads are what the index has on a tool call that has just ended.
type Leads struct {
	agent    string
	failures []failureLead
	removals []removalLead
	notes    []noteLead
	// written is every line that the call added.
	written []string
}

// None reports that there is surely nothing to say.
func (l Leads) None() bool { return len(l.failures)+len(l.removals)+len(l.notes) == 0 }

// MayNotice reports whether any of some files is named by a note, or has had lines that
// may be there for a proven reason.
func (q *Query) MayNotice(files []string) bool {
	if q.View.Building(recall.Projection) {
		return false
	}
	index := recall.Open(q.View)
	return slices.ContainsFunc(files, func(file string) bool {
		place := q.fileAt(file)
		return index.HasWriters(place.EditsOf(place.Path).Lines) || len(index.Notes(projectLines(place.IDs()), place.Path)) > 0
	})
}

// Leads looks a call up by its symptoms, the lines that it removed and the files that it edited.
func (q *Query) Leads(call []capture.Observation) (leads Leads) {
	if len(call) == 0 || q.View.Building(recall.Projection) {
		return leads
	}

	index := recall.Open(q.View)
	leads.agent = call[0].Agent
	listener := index.Listener(q.Caller.Session, leads.agent)
	if q.Settings.Recall.Failures {
		leads.failures = q.failureLeads(index, listener, call)
	}
	for _, o := range call {
		if q.Settings.Recall.Edits && o.Edit != nil && !o.Edit.Uncertain {
			q.addEditLeads(&leads, index, listener, o)
		}
	}
	return leads
}

// CallNotice makes the notice that some leads bear out, or nil. It must be recorded
// before it is given.
func (q *Query) CallNotice(leads Leads) *event.Event {
	listener := recall.Open(q.View).Listener(q.Caller.Session, leads.agent)
	notice := q.fixNotice(listener, leads.failures)
	if len(notice.Quotes) == 0 {
		notice = q.removalNotice(listener, leads)
		q.addNotes(&notice, listener, leads.notes)
	}
	return q.noticeEvent(notice, leads.agent)
}

func (q *Query) noticeEvent(notice recall.Notice, agent string) *event.Event {
	if len(notice.Quotes) == 0 {
		return nil
	}
	// The settings may be stricter now than when the words were recorded.
	for i := range notice.Quotes {
		notice.Quotes[i].Text = q.Redactor.Text(notice.Quotes[i].Text)
	}

	session, _ := q.View.BareSession(q.Caller.Session)
	return &event.Event{
		ID:   event.NewID(q.Caller.Session, "notice", notice.Quotes[0].ID),
		Kind: event.Woke, Cause: event.Noticed, At: later(q.Now, session.Last),
		Host: q.Caller.Host, Session: q.Caller.Session, Agent: agent, Text: notice.String(),
	}
}

// isNews reports whether no notice has had any of this one's quotations.
func isNews(notice recall.Notice, listener recall.Listener) bool {
	return !slices.ContainsFunc(notice.Quotes, func(quote recall.Quote) bool { return listener.WasTold(quote.Source) })
}

// quoteReason adds the best of some reasons.
func (q *Query) quoteReason(notice *recall.Notice, reasons []api.Reason) {
	const fewestWords = 5
	for _, reason := range reasons {
		said, _ := q.View.Event(reason.ID)
		if said.Kind != event.Heard || len(strings.Fields(reason.Text)) >= fewestWords { // "fix it" explains nothing
			notice.Add("Reason", &said.Event, reason.Text)
			return
		}
	}
}
