package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Render writes the edit under a heading: the words that led to it, how the next
// check ended, and its diff.
func (e Edit) Render(p *render.Page) {
	e.renderHeading(p)
	// With no other words of the turn, the request is the heading of the reasons.
	if e.Proposal+e.EarlierRequest+e.SubagentTask+e.Thinking+e.AssistantText == "" {
		field(p, "request", render.Cyan, besides(p, e.UserRequest, e.Reasons))
		e.UserRequest = ""
	}
	renderReasons(p, e.labelledReasons(p))
	words := []struct {
		name string
		ink  render.Ink
		text string
	}{
		{"earlier", render.Cyan, e.EarlierRequest}, {"proposal", render.Green, e.Proposal}, {"request", render.Cyan, e.UserRequest},
		{"subtask", render.Yellow, e.SubagentTask}, {"thinking", render.Magenta, e.Thinking}, {"said", render.Green, e.AssistantText},
	}
	for _, w := range words {
		field(p, w.name, w.ink, besides(p, w.text, e.Reasons))
	}
	if e.Replaces != "" {
		field(p, "replaces", render.Dim, "edit "+e.Replaces)
	}
	field(p, "command", render.Blue, e.Command)

	// A person needs the next run only if the checks ended otherwise.
	if e.NextCheck != nil && e.NextCheck.ID == e.Check.ID && !p.ForAgent {
		e.NextCheck = nil
	}
	if check := e.NextCheck; check != nil {
		text := check.Text + " → " + string(check.Verdict)
		if p.ForAgent {
			text += " [" + check.ID + "]"
		}
		field(p, "then", check.Ink(), text)
	}
	switch {
	case e.Check.State == checks.None && e.NextCheck == nil:
		field(p, "then", render.Dim, "No test or build result followed in this session.")
	case e.NextCheck == nil || e.NextCheck.ID != e.Check.ID:
		renderCheck(p, e.Check)
	}
	field(p, "note", render.Dim, e.Notice)
	for line := range strings.Lines(e.Diff) {
		ink := map[byte]render.Ink{'+': render.Green, '-': render.Red, '@': render.Dim}[line[0]]
		p.Line("  ", ink.On(strings.TrimSuffix(line, "\n")))
	}
}

// labelledReasons tell a person, who sees no ids, which requests are of earlier turns.
func (e Edit) labelledReasons(p *render.Page) []Reason {
	reasons := slices.Clone(e.Reasons)
	for i, r := range reasons {
		if !p.ForAgent && r.Source == "request" && e.RequestID != "" && r.ID != e.RequestID && !strings.Contains(e.SubagentTask, r.Text) {
			reasons[i].Source = "earlier"
		}
	}
	return reasons
}

// renderMove is for an edit that only moved the lines asked about.
func (e Edit) renderMove(p *render.Page) {
	e.renderHeading(p)
	field(p, "note", render.Dim, OnlyMoved)
	field(p, "earlier", render.Cyan, e.EarlierRequest)
	field(p, "request", render.Cyan, e.UserRequest)
}

func (e Edit) renderHeading(p *render.Page) {
	p.Line(render.Yellow.On("edit "+e.ID), "  ", render.Bold.On(e.action()))
	session := e.SessionID
	if !p.ForAgent {
		session = ShortSession(session)
	}
	parts := []string{e.At.Local().Format("Mon 2 Jan 2006 15:04")}
	for _, part := range []string{e.Author, e.Host, e.Model, e.ToolName, e.Branch} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if session != "" {
		parts = append(parts, "session "+session)
	}
	p.Line("  ", render.Dim.On(strings.Join(parts, " · ")))
}

// action says what the edit did: "changed cart.go (+6 -1)".
func (e Edit) action() string {
	verb := map[event.Op]string{event.Create: "created", event.Delete: "deleted", event.Rename: "renamed " + e.RenamedFrom + " to"}[e.Op]
	action := cmp.Or(verb, "changed") + " " + e.Path
	if e.Added+e.Removed > 0 {
		action += fmt.Sprintf(" (+%d -%d)", e.Added, e.Removed)
	}
	return action
}

// Purpose is one line that says what the edit was for, in the person's words.
func (e Edit) Purpose() string {
	return text.OneLine(cmp.Or(e.EarlierRequest, e.UserRequest, e.SubagentTask, e.Command))
}

func field(p *render.Page, name string, ink render.Ink, text string) {
	if text != "" {
		p.Hang(render.Plain.On(text), "  ", ink.On(fmt.Sprintf("%-8s", name)), "  ")
	}
}

// renderCutHint says, once for all edits, how to fetch what was cut.
func renderCutHint(p *render.Page, edits []Edit) {
	for _, e := range edits {
		if !e.Truncated {
			continue
		}
		if p.Line(); p.ForAgent {
			p.Line("… marks a cut. mindlog_read with id=<edit id> gives the words and the diff whole, and with around=<edit id> the conversation.")
		} else {
			p.Line(render.Dim.On("… marks a cut; --full shows everything."))
		}
		return
	}
}
