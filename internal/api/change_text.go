package api

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// section is a part of a change's text forms.
type section struct {
	title   string
	turns   []ChangeTurn
	removes []Removal
}

// sections puts first what deserves a look, and leaves out those that are empty.
func (c Explained) sections() []section {
	turns := func(states ...checks.State) []ChangeTurn {
		return slices.DeleteFunc(slices.Clone(c.Turns), func(t ChangeTurn) bool { return !slices.Contains(states, t.Check.State) })
	}
	removes := func(proven bool) []Removal {
		return slices.DeleteFunc(slices.Clone(c.Removes), func(r Removal) bool { return (r.Proof != "") != proven })
	}
	return slices.DeleteFunc([]section{
		{title: "Checks failed", turns: turns(checks.Failed)},
		{title: "Removes lines that were there for a proven reason", removes: removes(true)},
		{title: "No checks ran", turns: turns(checks.None, checks.Stale)},
		{title: "Checks passed", turns: turns(checks.Passed)},
		{title: "Removes other lines that agents wrote", removes: removes(false)},
	}, func(s section) bool { return len(s.turns)+len(s.removes) == 0 })
}

// Render writes the counts, and then the turns and removals by section.
func (c Explained) Render(p *render.Page) {
	if c.Commit != nil {
		c.Commit.render(p, "")
	}
	p.Line(c.Lines.String())
	if c.Notice != "" {
		p.Line(c.Notice)
	}

	for _, s := range c.sections() {
		heading(p, s.title)
		for i, turn := range s.turns {
			if i > 0 {
				p.Line()
			}
			turn.render(p)
		}
		for i, removal := range s.removes {
			if i > 0 {
				p.Line()
			}
			removal.render(p)
		}
	}

	if len(c.Omitted) > 0 {
		heading(p, "Not shown")
	}
	for _, file := range c.Omitted {
		p.Line("  ", file.Path, render.Dim.On(" ("+string(file.Why)+")"))
	}
	renderCursor(p, c.NextCursor, "Earlier edits: --cursor "+c.NextCursor)
}

func (c LineCounts) String() string {
	return fmt.Sprintf("%s added: %d by agents, %d outside, %d uncertain", render.Count(c.Added, "line", "lines"), c.Agent, c.Outside, c.Uncertain)
}

const noRequest = "No request was recorded."

func (t ChangeTurn) render(p *render.Page) {
	request := text.OneLine(cmp.Or(t.Request, noRequest))
	session := t.SessionID
	if !p.ForAgent {
		session = ShortSession(session)
	} else if t.RequestID != "" {
		request += " [" + t.RequestID + "]"
	}
	field(p, "asked", render.Cyan, request)
	renderReasons(p, t.otherReasons())
	if t.Check.State != checks.None {
		renderCheck(p, t.Check)
	}

	for path, lines := range linesByFile(t.Ranges) {
		field(p, "wrote", render.Blue, text.Visible(path)+":"+lines)
	}
	for path, lines := range linesByFile(t.Moved) {
		field(p, "moved", render.Blue, text.Visible(path)+":"+lines)
	}
	field(p, "session", render.Dim, strings.TrimSpace(session+" "+t.Author))
}

// otherReasons leaves out any that only says the request again.
func (t ChangeTurn) otherReasons() []Reason {
	return slices.DeleteFunc(slices.Clone(t.Reasons), func(r Reason) bool { return strings.Contains(t.Request, r.Text) })
}

// linesByFile yields each path with its ranges: "3-9, 14".
func linesByFile(ranges []LineRange) iter.Seq2[string, string] {
	return func(yield func(path, lines string) bool) {
		var lines []string
		for i, r := range ranges {
			lines = append(lines, r.numbers())
			if i+1 < len(ranges) && ranges[i+1].Path == r.Path {
				continue
			}
			if !yield(r.Path, strings.Join(lines, ", ")) {
				return
			}
			lines = nil
		}
	}
}

func (r LineRange) numbers() string {
	if r.StartLine == r.EndLine {
		return strconv.Itoa(r.StartLine)
	}
	return fmt.Sprintf("%d-%d", r.StartLine, r.EndLine)
}

// written says how the lines came to be.
func (r Removal) written() string {
	switch r.Proof {
	case FixedFailure:
		return "written to make a failing check pass"
	case AnsweredCorrection:
		return "written after a person corrected the agent"
	}
	return "written by an agent"
}

func (r Removal) render(p *render.Page) {
	p.Line("  ", render.Bold.On(r.Path+":"+r.numbers()), "  ", r.written(), render.Dim.On(", edit "+r.Edit))
	for line := range strings.SplitSeq(r.Text, "\n") {
		if line != text.Ellipsis {
			line = "-" + line
		}
		p.Line("  ", render.Red.On(line))
	}
	renderReasons(p, r.Reasons)
}
