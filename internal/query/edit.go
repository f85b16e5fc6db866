package query

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/turns"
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
		Host: e.Host, Model: e.Model, Author: e.Author, ToolCallID: e.Call, ToolName: e.Edit.Tool}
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
func (q *Query) nextCheck(session string, after store.Key) *api.Entry {
	for run := range q.View.Events(store.Range{Lines: []store.Line{store.CheckLine(session)}, Past: after}) {
		check := q.entry(&run.Event, 0)
		// The project and the host are the edit's own.
		check.Project = ""
		check.Host = ""
		return &check
	}
	return nil
}
