package api

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// Abridged cuts the answer's texts as Edit.Abridged does. Edits that neither wrote
// nor removed the lines are cut harder.
func (w Why) Abridged(wordLimit, diffLimit int) Why {
	const aside = 240
	w.Spans, w.Edits = slices.Clone(w.Spans), slices.Clone(w.Edits)
	for i, e := range w.Edits {
		if focus, ok := w.focus(e.ID); ok {
			w.Edits[i] = e.Abridged(wordLimit, diffLimit, focus)
		} else {
			w.Edits[i] = e.Abridged(min(wordLimit, aside), min(diffLimit, aside), "")
		}
	}
	for i, s := range w.Spans {
		if diffLimit > 0 && text.Head(s.Text, diffLimit) != s.Text {
			w.Spans[i].Text = strings.TrimSuffix(diffAround(s.Text, "", diffLimit), "\n")
		}
	}
	return w
}

// focus is a line that an edit wrote or removed, or may have written.
func (w Why) focus(id string) (line string, ok bool) {
	for _, s := range w.Spans {
		if id == s.Edit || id == s.RemovedBy || id == s.Candidate {
			if line, _, _ = strings.Cut(strings.TrimSpace(s.Text), "\n"); line != "" {
				return line, true
			}
			ok = true
		}
	}
	return "", ok
}

// moved reports whether an edit was half of a move of the lines.
func (w Why) moved(id string) bool {
	return slices.ContainsFunc(w.Spans, func(s Span) bool { return id == s.MovedBy || id == s.CutBy })
}

// Render writes each span's lines under its verdict, and then the edits.
func (w Why) Render(p *render.Page) {
	if w.Notice != "" {
		p.Line(w.Notice)
	}
	for _, s := range w.Spans {
		p.Line(render.Bold.On(s.place(w.Path)), "  ", s.verdict())
		if s.Commit != nil {
			s.Commit.render(p, "  ")
		}
		n := s.StartLine
		for line := range strings.SplitSeq(s.Text, "\n") {
			number := ""
			if n > 0 && line != "…" {
				number, n = strconv.Itoa(n), n+1
			}
			p.Line(render.Dim.On(fmt.Sprintf("%6s │ ", number)), line)
		}
	}
	var whole []Edit
	for _, e := range w.Edits {
		switch _, central := w.focus(e.ID); {
		case central:
			p.Line()
			e.Render(p)
			whole = append(whole, e)
		case w.moved(e.ID):
			p.Line()
			e.renderMove(p)
		}
	}
	renderCutHint(p, whole)
	renderCursor(p, w.NextCursor, "Earlier edits: --cursor "+w.NextCursor)
}

// ShortHash is enough of the hash to give to git.
func (c Commit) ShortHash() string { return text.Head(c.Hash, 10) }

func (c Commit) render(p *render.Page, indent string) {
	p.Line(indent, render.Yellow.On("commit "+c.ShortHash()), "  ", c.Subject, render.Dim.On(" · "+c.Author+" · "+c.At.Local().Format("2 Jan 2006")))
}

func (s Span) place(path string) string {
	switch s.StartLine {
	case 0:
		return path + " (from history)"
	case s.EndLine:
		return fmt.Sprintf("%s:%d", path, s.StartLine)
	}
	return fmt.Sprintf("%s:%d-%d", path, s.StartLine, s.EndLine)
}

func (s Span) verdict() string {
	verdict := map[string]string{
		OriginAgent:     "written by edit " + s.Edit,
		OriginOutside:   "outside: no recorded agent edit wrote this",
		OriginUncertain: "uncertain: the record allows more than one answer",
	}[s.Origin]
	if s.MovedBy != "" || s.RemovedBy != "" {
		s.SeenIn = "" // those show as well that the lines were there
	}
	for _, part := range [...]struct{ words, id string }{
		{"; perhaps edit ", s.Candidate},
		{"; it is older than edit ", s.SeenIn},
		{"; moved here by edit ", s.MovedBy},
		{"; taken from its old place by edit ", s.CutBy},
		{"; removed by edit ", s.RemovedBy},
	} {
		if part.id != "" {
			verdict += part.words + part.id
		}
	}
	return verdict
}

// renderCursor says how to get the next page, if there is one. A person gets the hint.
func renderCursor(p *render.Page, cursor, hint string) {
	switch {
	case cursor == "":
	case p.ForAgent:
		p.Linef("More: repeat the call with cursor=%q", cursor)
	default:
		p.Line(render.Dim.On(hint))
	}
}

// Abridged cuts each edit as Edit.Abridged does.
func (h History) Abridged(wordLimit, diffLimit int) History {
	h.Edits = slices.Clone(h.Edits)
	for i, e := range h.Edits {
		h.Edits[i] = e.Abridged(wordLimit, diffLimit, "")
	}
	return h
}

// Render writes the edits, newest first.
func (h History) Render(p *render.Page) {
	if h.Notice != "" {
		p.Line(h.Notice)
	}
	for i, e := range h.Edits {
		if i > 0 || h.Notice != "" {
			p.Line()
		}
		e.Render(p)
	}
	renderCutHint(p, h.Edits)
	renderCursor(p, h.NextCursor, "Earlier edits: --cursor "+h.NextCursor)
}

// Render writes the file with each line's origin in the margin, and under it what
// each edit was asked for.
func (b Blame) Render(p *render.Page) {
	if b.Notice != "" {
		p.Line(b.Notice)
	}
	const labelWidth = 8
	edits, lines := map[string]Edit{}, map[string]int{}
	for _, e := range b.Edits {
		edits[e.ID] = e
	}
	digits := len(strconv.Itoa(len(b.Lines)))
	shown := 0
	for _, s := range b.Spans {
		label, ink := s.Origin, map[string]render.Ink{OriginAgent: render.Yellow, OriginOutside: render.Dim, OriginUncertain: render.Magenta}[s.Origin]
		if s.Edit != "" {
			label = text.Head(s.Edit, labelWidth) + " " + edits[s.Edit].At.Local().Format(time.DateOnly)
		}
		for n := s.StartLine; n <= min(s.EndLine, len(b.Lines)); n++ {
			p.Line(ink.On(fmt.Sprintf("%-*s", labelWidth+1+len(time.DateOnly), label)), render.Dim.On(fmt.Sprintf(" %*d │ ", digits, n)), b.Lines[n-1])
			lines[cmp.Or(s.Edit, s.Origin)]++
			shown++
		}
	}
	if len(b.Lines) == 0 {
		return
	}
	p.Line()
	b.renderLegend(p, lines)
	outside, uncertain := lines[OriginOutside], lines[OriginUncertain]
	p.Line(render.Dim.On(fmt.Sprintf("%s: %d by agents, %d outside, %d uncertain", render.Count(shown, "line", "lines"), shown-outside-uncertain, outside, uncertain)))
}

// renderLegend writes each request once, and under it the edits that it led to.
func (b Blame) renderLegend(p *render.Page, lines map[string]int) {
	const longestPurpose = 200
	var purposes []string
	edits := map[string][]string{}
	for _, e := range b.Edits {
		if lines[e.ID] == 0 {
			continue
		}
		purpose := text.ShortenWords(cmp.Or(e.Purpose(), noRequest), longestPurpose)
		if who := strings.TrimSpace(e.Author + " " + e.Host); who != "" {
			purpose += " (" + who + ")"
		}
		if edits[purpose] == nil {
			purposes = append(purposes, purpose)
		}
		edits[purpose] = append(edits[purpose], e.ID)
	}
	for _, purpose := range purposes {
		p.Hang(render.Plain.On(purpose), "")
		for _, id := range edits[purpose] {
			p.Line("  ", render.Yellow.On(id), "  ", render.Dim.On(render.Count(lines[id], "line", "lines")))
		}
	}
}
