package query

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// failureLead is a symptom of the call, with the earlier runs that may have had it.
type failureLead struct {
	symptom fixes.Symptom
	command string
	earlier []recall.Source
}

func (q *Query) failureLeads(index recall.Index, listener recall.Listener, call []capture.Observation) (leads []failureLead) {
	run := runOf(call)
	load := func(blob event.Blob) string { return blob.Text }
	if len(fixes.Symptoms(&run, load)) == 0 {
		return nil
	}

	// The log's runs were redacted, which only a failure is worth.
	q.Redactor.Event(&run)
	project := projectLines(q.Catalog.Scope(q.Caller.Dir).IDs())
	for _, symptom := range fixes.Symptoms(&run, load) {
		earlier := index.Failures(project, symptom)
		if slices.ContainsFunc(earlier, func(s recall.Source) bool { return !listener.Sees(s) }) && !slices.ContainsFunc(earlier, listener.WasTold) {
			leads = append(leads, failureLead{symptom, strings.TrimSpace(run.Run.Input.Text), earlier})
		}
	}
	return leads
}

// runOf joins a call with its result, which a decoder may report apart.
func runOf(call []capture.Observation) (run event.Event) {
	for _, o := range call {
		switch {
		case o.Run == nil:
		case run.Run == nil:
			run = o.Clone()
		default:
			run.Run.Status = o.Run.Status
			run.Run.Output = o.Run.Output
		}
	}
	return run
}

// fixNotice tells the fix of the first symptom that has one.
func (q *Query) fixNotice(listener recall.Listener, leads []failureLead) recall.Notice {
	for _, lead := range leads {
		failure, symptom, fix, found := q.latestFix(lead)
		if !found || listener.Sees(recall.SourceOf(&failure.Event)) {
			continue
		}
		if fix.Instead && fix.Commands[0] == lead.command {
			continue
		}

		notice := recall.Notice{Opening: "This failed here before, and was fixed."}
		notice.Add("Failure", &failure.Event, text.Shorten(symptom.String(), symptomChars))
		q.quoteFix(&notice, failure, fix)
		if isNews(notice, listener) {
			return notice
		}
	}
	return recall.Notice{}
}

// The room of a notice's quotations, in characters. A fix's lines have the rest.
const symptomChars, noticeReasonChars = 100, 170

func (q *Query) quoteFix(notice *recall.Notice, failure store.Record, fix fixes.Fix) {
	if len(fix.Edits) > 0 {
		q.quoteReason(notice, q.fixReasons(failure, fix.Edits[:1], noticeReasonChars))
		notice.Add("Edit", &fix.Edits[0].Event, q.changedLines(eventsOf(fix.Edits), notice.Room()))
		return
	}

	words := store.Range{Lines: store.SessionLines(failure.Session), Kinds: []event.Kind{event.Said}, Backward: true, Past: fix.First.Key(), Since: failure.At}
	for said := range q.View.Events(words) {
		if said.Agent == fix.First.Agent && said.Key().Compare(failure.Key()) > 0 {
			notice.Add("Reason", &said.Event, opening(said.Text, noticeReasonChars))
			break
		}
	}
	label := "It passed after"
	if fix.Instead {
		label = "This worked instead"
	}
	notice.Add(label, &fix.First.Event, strings.Join(fix.Commands, "\n"))
}

// latestFix finds the last time that a symptom was made good, with the symptom as it was then.
func (q *Query) latestFix(lead failureLead) (failure store.Record, then fixes.Symptom, fix fixes.Fix, found bool) {
	for _, source := range lead.earlier {
		failure, _ = q.View.Event(source.ID)
		for _, then = range fixes.Symptoms(&failure.Event, q.View.Text) {
			if !lead.symptom.Is(then) {
				continue
			}
			fix, found = fixes.Of(q.View, q.checks(), failure)
			// An edit is no fix for the like complaint about another file.
			if !found || len(fix.Edits) > 0 && then.Test == "" && then.Unit != lead.symptom.Unit {
				continue
			}
			if fix, found = fix.For(q.View, failure, then); found {
				return failure, then, fix, true
			}
		}
	}
	return failure, then, fix, false
}
