package query

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// removalLead is an earlier edit, with the lines of it that the call took out.
type removalLead struct {
	writer recall.Source
	lines  []string
}

// noteLead is a note that has the name of a file which the call edited.
type noteLead struct {
	note  recall.Source
	scope project.Scope
	file  string
}

func (q *Query) addEditLeads(leads *Leads, index recall.Index, listener recall.Listener, o capture.Observation) {
	const mostNotes = 3
	place := q.fileAt(paths.Join(cmp.Or(o.Dir, q.Caller.Dir), o.Edit.Path))
	notes := index.Notes(projectLines(place.IDs()), place.Path)
	for _, note := range notes[:min(len(notes), mostNotes)] {
		if !listener.Knows(note) {
			leads.notes = append(leads.notes, noteLead{note, place.Scope, place.Path})
		}
	}

	change := recall.ChangeOf(o.Edit, func(blob event.Blob) string { return blob.Text })
	leads.written = append(leads.written, change.Added...)
	file := place.EditsOf(place.Path).Lines
	for _, line := range change.Removed {
		writers := index.Writers(file, line)
		if slices.ContainsFunc(writers, listener.Knows) {
			continue
		}
		for _, writer := range writers {
			leads.addRemoval(writer, line)
		}
	}
}

func (l *Leads) addRemoval(writer recall.Source, line string) {
	const most = 8
	at := slices.IndexFunc(l.removals, func(lead removalLead) bool { return lead.writer == writer })
	if at >= 0 {
		l.removals[at].lines = append(l.removals[at].lines, line)
	} else if len(l.removals) < most {
		l.removals = append(l.removals, removalLead{writer, []string{line}})
	}
}

// removalNotice tells why the first lines that had a proven reason were there.
func (q *Query) removalNotice(listener recall.Listener, leads Leads) recall.Notice {
	for _, lead := range leads.removals {
		edit, _ := q.View.Event(lead.writer.ID)
		if edit.Edit == nil {
			continue
		}
		undone := recall.ChangeOf(edit.Edit, q.View.Text).Undone(lead.lines, leads.written)
		undone = slices.DeleteFunc(undone, q.wasJustWritten)
		if len(undone) == 0 {
			continue
		}

		var notice recall.Notice
		proof, cause := q.proof(&edit.Event)
		switch proof {
		case api.FixedFailure:
			notice = q.testNotice(*cause, edit, undone)
		case api.AnsweredCorrection:
			notice = q.correctionNotice(cause, edit, undone)
		}
		if len(notice.Quotes) > 0 && isNews(notice, listener) {
			return notice
		}
	}
	return recall.Notice{}
}

// wasJustWritten reports whether the caller is moving a line in two steps.
func (q *Query) wasJustWritten(line string) bool {
	const searched = 5
	for e := range q.newest(searched, store.SessionLines(q.Caller.Session), event.Edited) {
		if slices.Contains(recall.ChangeOf(e.Edit, q.View.Text).Added, line) {
			return true
		}
	}
	return false
}

const removedChars = 160

func (q *Query) testNotice(failure, edit store.Record, lines []string) (notice recall.Notice) {
	lines = slices.DeleteFunc(slices.Clone(lines), fixes.IsComment)
	if len(lines) == 0 || fixes.IsTest(edit.Edit.Path) {
		return notice
	}

	fix, _ := fixes.Of(q.View, q.checks(), failure)
	for _, symptom := range fixes.Symptoms(&failure.Event, q.View.Text) {
		own, _ := fix.For(q.View, failure, symptom)
		if symptom.Test == "" || !slices.ContainsFunc(own.Edits, func(e store.Record) bool { return e.ID == edit.ID }) {
			continue
		}
		notice.Opening = "You removed lines that made a failing test pass."
		notice.Add("Lines", &edit.Event, text.Shorten(strings.Join(lines, "\n"), removedChars))
		notice.Add("Failure", &failure.Event, text.Shorten(symptom.String(), symptomChars))
		q.quoteReason(&notice, q.fixReasons(failure, []store.Record{edit}, notice.Room()))
		break
	}
	return notice
}

func (q *Query) correctionNotice(correction *store.Record, edit store.Record, lines []string) (notice recall.Notice) {
	if !q.askedFor(correction, edit, lines) {
		return notice
	}
	if code := slices.DeleteFunc(slices.Clone(lines), fixes.IsComment); len(code) > 0 {
		lines = code
	}
	notice.Opening = "You removed lines that the user asked for in a correction."
	notice.Add("Lines", &edit.Event, text.Shorten(strings.Join(lines, "\n"), removedChars))
	notice.Add("The user said", &correction.Event, correction.Text)
	return notice
}

// askedFor reports whether a correction was about some lines of an edit that followed
// it. Much of what a person says in interrupting is about something else.
func (q *Query) askedFor(correction *store.Record, edit store.Record, lines []string) bool {
	switch {
	case prompt.Undoes(correction.Text):
		return false
	case recall.Echoes(lines, correction.Text):
		return true
	default:
		return q.ledToFewEdits(correction) && (prompt.Insists(correction.Text) || q.replacesRejected(correction, edit))
	}
}

// ledToFewEdits reports whether all that followed a prompt can be taken for its answer.
func (q *Query) ledToFewEdits(heard *store.Record) bool {
	const few = 3
	edits := 0
	for _, kind := range q.View.Keys(store.Range{Lines: store.SessionLines(heard.Session), Kinds: []event.Kind{event.Heard, event.Edited}, Past: heard.Key()}) {
		if kind == event.Heard || edits > few {
			break
		}
		edits++
	}
	return edits <= few
}

// replacesRejected reports whether an edit was the agent's next try at one that a person stopped.
func (q *Query) replacesRejected(correction *store.Record, edit store.Record) bool {
	stopped := q.turns().Stopped(correction)
	if stopped == nil || !slices.ContainsFunc(stopped.Run.Paths, func(file string) bool { return path.Base(file) == path.Base(edit.Edit.Path) }) {
		return false
	}
	for run := range q.View.Events(store.Range{Lines: store.SessionLines(edit.Session), Kinds: []event.Kind{event.Did}, Past: correction.Key()}) {
		if run.Run.Class != event.Reading {
			return run.Run.Class == event.Editing
		}
	}
	return false
}

func (q *Query) addNotes(notice *recall.Notice, listener recall.Listener, leads []noteLead) {
	const mostQuotes = 4
	var added text.Distinct
	for _, lead := range leads {
		note, found := q.View.Event(lead.note.ID)
		if found && len(notice.Quotes) < mostQuotes && !listener.Knows(lead.note) && q.meansFile(lead) && added.Add(note.ID) {
			notice.Opening = cmp.Or(notice.Opening, "A note names a file that you edited.")
			notice.Add("Note", &note.Event, aroundName(note.Text, path.Base(lead.file)))
		}
	}
}

// meansFile is false for a name that is only the end of the path, and fits another file too.
func (q *Query) meansFile(lead noteLead) bool {
	name := lead.note.Name
	if name == lead.file || path.IsAbs(name) {
		return true
	}
	checkout := blame.Checkout{Scope: lead.scope, View: q.View}
	isOther := func(other string) bool {
		if other == lead.file || !strings.HasSuffix("/"+other, "/"+name) {
			return false
		}
		_, err := os.Lstat(checkout.Absolute(other))
		return err == nil
	}
	return !isOther(name) && !slices.ContainsFunc(checkout.Paths(), isOther)
}

// aroundName drops the start of a long note, up to the sentence that has a name.
func aroundName(note, name string) string {
	const lead = 200
	at := strings.Index(note, name)
	if len(note) <= 2*lead || at < lead {
		return note
	}
	start := max(strings.LastIndex(note[:at], ". "), strings.LastIndex(note[:at], "\n")) + 1
	return text.Ellipsis + text.LastWords(strings.TrimLeft(note[start:at], " "), lead) + note[at:]
}
