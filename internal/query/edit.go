package query

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Limits of an edit's texts, in characters.
const (
	// longestDiff keeps one new file from filling an agent's context.
	longestDiff = 6000
	// briefText is how short texts get before edits are left for the next page.
	briefText = 150
	// blameText is what a whole file's blame keeps of each.
	blameText = 400
	// editFailingTests is how many tests an edit's check names.
	editFailingTests = 10
	// smallestEdit and smallestSpan are less than any takes of a budget.
	smallestEdit, smallestSpan = 250, 50
)

// describer describes the edits of one answer, each once.
type describer struct {
	*Query
	// enough is how many characters of a turn's words are worth reading, or 0 for all.
	enough    int
	described map[string]api.Edit
}

func (q *Query) newDescriber(enough int) *describer {
	return &describer{Query: q, enough: enough, described: map[string]api.Edit{}}
}

// heading is what an edit's own record says of it.
func heading(e *event.Event) api.Edit {
	return api.Edit{ID: e.ID, At: e.At, Path: e.Edit.Path, Op: e.Edit.Op, RenamedFrom: e.Edit.From, SessionID: e.Session,
		Host: e.Host, Model: e.Model, Author: e.Author, ToolCallID: e.Call, ToolName: e.Edit.Tool, Branch: e.Branch}
}

func (d *describer) edit(e *event.Event) api.Edit {
	if edit, ok := d.described[e.ID]; ok {
		return edit
	}
	edit := heading(e)
	edit.Diff, edit.Added, edit.Removed = unified(d.hunksOf(e.Edit))
	d.addTurn(&edit, e)

	last, _ := d.View.Event(e.ID)
	if did, ok := d.View.Event(e.Edit.Did); ok && did.Run != nil {
		last = did
		edit.Model = cmp.Or(did.Model, edit.Model)
		edit.ToolName = cmp.Or(edit.ToolName, did.Run.Tool)
		if did.Run.Class == event.Shell {
			edit.Command = did.Text
		}
	}
	edit.NextCheck = d.nextCheck(e.Session, last.Key())
	edit.Check = d.checks().OfEdit(e)
	edit.Check.FailingTests = edit.Check.FailingTests[:min(len(edit.Check.FailingTests), editFailingTests)]
	edit.Notice = lacks(e.Edit, edit)

	d.described[e.ID] = edit
	return edit
}

// addTurn adds to an edit the words that were recorded before it in its turn.
func (d *describer) addTurn(edit *api.Edit, e *event.Event) {
	turn := d.turns().Of(e)
	edit.UserRequest = turns.Text(turn.Request)
	edit.RequestID = turns.ID(turn.Request)
	edit.EarlierRequest = turns.Text(turn.Original)
	edit.Proposal = turns.Text(turn.Proposal)
	edit.SubagentTask = turns.Text(turn.Task)

	words := d.turns().WordsBefore(turn, d.enough)
	edit.Model = cmp.Or(edit.Model, words.Model)
	edit.Thinking = words.Thought.String()
	edit.AssistantText = words.Said.String()
	edit.Truncated = words.Thought.Cut || words.Said.Cut
}

// lacks says what a reader might look for in vain.
func lacks(edit *event.Edit, described api.Edit) string {
	var notes []string
	if described.UserRequest == "" {
		notes = append(notes, "No request was recorded.")
	}
	if described.Thinking == "" {
		notes = append(notes, api.NoReasoning)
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
func (q *Query) nextCheck(session string, after store.Key) *api.Entry {
	run, found := checklog.Next(q.View, session, after)
	if !found {
		return nil
	}
	check := q.entry(&run.Event, 0)
	// The project and the host are the edit's own.
	check.Project = ""
	check.Host = ""
	return &check
}

// The places in namedEdits from which edits did not write or remove the lines.
const moverRole, witnessRole = 3, 5

// namedEdits lists the edits of an origin, the most telling first. Some are nil.
func namedEdits(o provenance.Origin) [6]*event.Event {
	return [...]*event.Event{o.Edit, o.Candidate, o.RemovedBy, o.MovedBy, o.CutBy, o.SeenIn}
}

func idOf(e *event.Event) string {
	if e == nil {
		return ""
	}
	return e.ID
}

// spans gives spans their public form, and describes the edits that they name.
func (d *describer) spans(spans []provenance.Span, withText bool) (public []api.Span, edits []api.Edit) {
	for _, s := range spans {
		span := api.Span{StartLine: s.Start, EndLine: s.End, Origin: string(s.Kind), Edit: idOf(s.Edit), SeenIn: idOf(s.SeenIn),
			Candidate: idOf(s.Candidate), MovedBy: idOf(s.MovedBy), CutBy: idOf(s.CutBy), RemovedBy: idOf(s.RemovedBy)}
		if withText {
			span.Text = strings.Join(s.Lines, "\n")
		}
		public = append(public, span)
	}

	listed := map[string]bool{"": true}
	for role := range len(namedEdits(provenance.Origin{})) {
		for _, s := range spans {
			e := namedEdits(s.Origin)[role]
			if !listed[idOf(e)] {
				listed[e.ID] = true
				edits = append(edits, d.inRole(e, role))
			}
		}
	}
	return public, edits
}

// inRole describes an edit so that it cannot pass for the reason of lines that it
// did not write.
func (d *describer) inRole(e *event.Event, role int) api.Edit {
	if role == witnessRole {
		edit := heading(e)
		edit.Notice = api.OnlySeen
		return edit
	}
	edit := d.edit(e)
	if role >= moverRole {
		edit.Notice = api.OnlyMoved
	}
	return edit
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
	var out strings.Builder
	for _, hunk := range hunks {
		plus := countSigned(hunk, "+")
		minus := countSigned(hunk, "-")
		added += plus
		removed += minus

		if hunk.OldStart == 0 && hunk.NewStart == 0 {
			out.WriteString("@@\n")
		} else {
			fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(hunk.OldStart, len(hunk.Lines)-plus), lineRange(hunk.NewStart, len(hunk.Lines)-minus))
		}
		for _, line := range hunk.Lines {
			out.WriteString(line + "\n")
		}
	}
	return out.String(), added, removed
}

func countSigned(hunk event.Hunk, sign string) (count int) {
	for _, line := range hunk.Lines {
		if strings.HasPrefix(line, sign) {
			count++
		}
	}
	return count
}

// lineRange follows the unified format, where an empty range names the line before it.
func lineRange(start, count int) string {
	if count == 0 {
		start = max(start-1, 0)
	}
	return fmt.Sprintf("%d,%d", start, count)
}
