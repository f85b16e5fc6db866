package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// teller describes the edits of one answer, each once.
type teller struct {
	*Query
	// enough is how many characters of a turn's words are worth reading, or 0 for all.
	enough  int
	told    map[string]api.Edit
	records map[uint64]*store.Record
}

func (q *Query) newTeller(enough int) *teller {
	return &teller{Query: q, enough: enough, told: map[string]api.Edit{}, records: map[uint64]*store.Record{}}
}

// recordAt remembers what it reads, since edits of one turn share their words.
func (t *teller) recordAt(position uint64) *store.Record {
	if t.records[position] == nil {
		record, _ := t.View.Record(position)
		t.records[position] = &record
	}
	return t.records[position]
}

// The places in namedEdits from which edits did not write or remove the lines.
const moverRole, witnessRole = 3, 5

// namedEdits lists the edits of an origin, the most telling first. Some are nil.
func namedEdits(o provenance.Origin) [6]*event.Event {
	return [...]*event.Event{o.Edit, o.Candidate, o.RemovedBy, o.MovedBy, o.CutBy, o.SeenIn}
}

// affordable is a number of spans past which no more can be within the budget.
func (t *teller) affordable(spans []provenance.Span) int {
	left, counted := t.Caller.Budget, map[*event.Event]bool{nil: true}
	for n, span := range spans {
		if left -= smallestSpan; t.Caller.Budget > 0 && left < 0 {
			return max(n, 1)
		}
		for _, e := range namedEdits(span.Origin) {
			if !counted[e] {
				counted[e], left = true, left-smallestEdit
			}
		}
	}
	return len(spans)
}

// spans gives spans their public form, and describes the edits that they name.
func (t *teller) spans(spans []provenance.Span, withText bool) (public []api.Span, edits []api.Edit) {
	id := func(e *event.Event) string {
		if e == nil {
			return ""
		}
		return e.ID
	}
	for _, s := range spans {
		span := api.Span{StartLine: s.Start, EndLine: s.End, Origin: string(s.Kind), Edit: id(s.Edit), SeenIn: id(s.SeenIn),
			Candidate: id(s.Candidate), MovedBy: id(s.MovedBy), CutBy: id(s.CutBy), RemovedBy: id(s.RemovedBy)}
		if withText {
			span.Text = strings.Join(s.Lines, "\n")
		}
		public = append(public, span)
	}
	listed := map[string]bool{"": true}
	for role := range len(namedEdits(provenance.Origin{})) {
		for _, s := range spans {
			if e := namedEdits(s.Origin)[role]; !listed[id(e)] {
				listed[e.ID], edits = true, append(edits, t.inRole(e, role))
			}
		}
	}
	return public, edits
}

// inRole describes an edit so that it cannot pass for the reason of lines that it
// did not write.
func (t *teller) inRole(e *event.Event, role int) api.Edit {
	if role == witnessRole {
		edit := heading(e)
		edit.Notice = api.OnlySeen
		return edit
	}
	edit := t.edit(e)
	if role >= moverRole {
		edit.Notice = api.OnlyMoved
	}
	return edit
}

// heading is what an edit's own record says of it.
func heading(e *event.Event) api.Edit {
	return api.Edit{ID: e.ID, At: e.At, Path: e.Edit.Path, Op: e.Edit.Op, RenamedFrom: e.Edit.From, SessionID: e.Session,
		Host: e.Host, Model: e.Model, Author: e.Author, ToolCallID: e.Call, ToolName: e.Edit.Tool}
}

// call describes, as one, the edits that a tool call made to a file, given newest first.
func (t *teller) call(edits []*event.Event) api.Edit {
	whole := t.edit(edits[0])
	for _, e := range edits[1:] {
		part := t.edit(e)
		whole.Diff, whole.Added, whole.Removed = part.Diff+whole.Diff, whole.Added+part.Added, whole.Removed+part.Removed
		if whole.Op == event.Modify {
			whole.Op, whole.RenamedFrom = part.Op, part.RenamedFrom
		}
	}
	return whole
}

func (t *teller) edit(e *event.Event) api.Edit {
	if told, ok := t.told[e.ID]; ok {
		return told
	}
	edit := heading(e)
	edit.Diff, edit.Added, edit.Removed = unified(t.hunksOf(e.Edit))
	key := t.keyOf(e)
	if e.Session != "" {
		t.tellTurn(&edit, e, key)
	}
	if did, ok := t.View.Event(e.Edit.Did); ok && did.Run != nil {
		key, edit.Model, edit.ToolName = did.Key(), cmp.Or(did.Model, edit.Model), cmp.Or(edit.ToolName, did.Run.Tool)
		if did.Run.Class == event.Shell {
			edit.Command = did.Text
		}
	}
	edit.NextCheck, edit.Notice = t.nextCheck(e.Session, key), lacks(e.Edit, edit)
	t.told[e.ID] = edit
	return edit
}

// lacks says what a reader might look for in vain.
func lacks(edit *event.Edit, told api.Edit) string {
	var notes []string
	if told.UserRequest == "" {
		notes = append(notes, "No request was recorded.")
	}
	if told.Thinking == "" {
		notes = append(notes, "No reasoning was recorded for this edit.")
	}
	if edit.Omitted != "" {
		notes = append(notes, fmt.Sprintf("The content was not recorded (%s).", edit.Omitted))
	} else if edit.Before == nil && len(edit.Hunks) == 0 && edit.Op == event.Modify {
		notes = append(notes, "What the file held before was not recorded.")
	}
	if edit.Uncertain {
		notes = append(notes, "Someone else may have made all or part of this change.")
	}
	return strings.Join(notes, " ")
}

// nextCheck is the session's first tool run after a key that has a verdict.
func (t *teller) nextCheck(session string, after store.Key) *api.Entry {
	for run := range t.View.Events(store.Range{Lines: []store.Line{store.CheckLine(session)}, Past: after}) {
		check := t.entry(&run.Event, 0)
		check.Project, check.Host = "", "" // the edit's own
		return &check
	}
	return nil
}

// fullDiff is the whole of an edit as a unified diff.
func (q *Query) fullDiff(e *event.Event) string {
	diff, _, _ := unified(q.hunksOf(e.Edit))
	return diff
}

func (q *Query) hunksOf(edit *event.Edit) []event.Hunk {
	switch {
	case len(edit.Hunks) > 0:
		return edit.Hunks
	case edit.Before != nil && edit.After != nil:
		return provenance.Diff(q.View.Text(*edit.Before), q.View.Text(*edit.After))
	case edit.After != nil && edit.Op != event.Rename:
		return provenance.Diff("", q.View.Text(*edit.After))
	}
	return nil
}

func unified(hunks []event.Hunk) (diff string, added, removed int) {
	var text strings.Builder
	for _, hunk := range hunks {
		count := func(sign string) int {
			return len(slices.DeleteFunc(slices.Clone(hunk.Lines), func(line string) bool { return !strings.HasPrefix(line, sign) }))
		}
		plus, minus := count("+"), count("-")
		added, removed = added+plus, removed+minus
		if hunk.OldStart == 0 && hunk.NewStart == 0 {
			text.WriteString("@@\n")
		} else {
			fmt.Fprintf(&text, "@@ -%s +%s @@\n", lineRange(hunk.OldStart, len(hunk.Lines)-plus), lineRange(hunk.NewStart, len(hunk.Lines)-minus))
		}
		for _, line := range hunk.Lines {
			text.WriteString(line + "\n")
		}
	}
	return text.String(), added, removed
}

// lineRange follows the unified format, where an empty range names the line before it.
func lineRange(start, count int) string {
	if count == 0 {
		start = max(start-1, 0)
	}
	return fmt.Sprintf("%d,%d", start, count)
}
