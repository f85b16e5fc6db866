package api

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/render"
)

// Render writes the figures, then what would be lost, then what would remain.
func (r Preview) Render(p *render.Page) {
	if r.Notice != "" {
		p.Line(render.Dim.On(r.Notice))
	}
	if r.TokensBefore == 0 && len(r.Summaries) == 0 && r.Brief == "" {
		p.Line("Nothing recorded.")
		return
	}
	tokens := fmt.Sprintf("%d → %d (%s) after %s of %s at %d characters",
		r.TokensBefore, r.TokensAfter, r.TokenMethod, render.Count(len(r.Rounds), "round", "rounds"), r.Strategy, r.MaxChars)
	p.Hang(render.Plain.On(tokens), render.Dim.On("tokens   "))
	if r.RoundsLeft != nil {
		p.Hang(render.Plain.On(fmt.Sprintf("once a window of %d tokens is full, trimming makes room %s before a summary is needed",
			r.Window, render.Count(*r.RoundsLeft, "time", "times"))), render.Dim.On("rounds   "))
	}
	p.Hang(render.Plain.On(describeTally(r.Details)), render.Dim.On("details  "))
	if len(r.Rounds) > 1 {
		heading(p, "Rounds")
		for _, round := range r.Rounds {
			outcome := ""
			if round.NeedsSummary {
				outcome = "; a summary is needed"
			}
			p.Linef("%3d  %d → %d tokens, %d details kept%s", round.Round, round.TokensBefore, round.TokensAfter, round.DetailsKept, outcome)
		}
	}
	r.renderHidden(p)
	if len(r.Lost) > 0 {
		heading(p, "Lost")
		renderDetails(p, r.Lost)
	}
	renderCursor(p, r.NextCursor, "… --limit 0 lists all.")
	for _, summary := range r.Summaries {
		summary.render(p)
	}
	verbatim(p, "Kept", r.Kept)
	verbatim(p, "The brief", r.Brief)
}

func (r Preview) renderHidden(p *render.Page) {
	if len(r.HiddenFailures)+r.HiddenOmitted > 0 {
		heading(p, "Hidden failures")
	}
	for _, failure := range r.HiddenFailures {
		if failure.ID == "" {
			p.Line(render.Red.On(failure.Text))
			continue
		}
		looks := " (would show no verdict)"
		if failure.LooksPassed {
			looks = " (would look passed)"
		}
		p.Hang(render.Plain.On(failure.Command+looks), render.Dim.On("["+failure.ID+"]"), " ")
		p.Line("  ", render.Red.On(failure.Text))
	}
	if r.HiddenOmitted > 0 {
		p.Line(render.Dim.On(fmt.Sprintf("… and %d more.", r.HiddenOmitted)))
	}
}

func (s Summary) render(p *render.Page) {
	heading(p, "Compacted "+s.At.Local().Format("Mon 2 Jan 2006 15:04")+" ["+s.ID+"]")
	if s.Unrecorded {
		p.Linef("%d tokens went in. The host did not reveal its summary.", s.TokensBefore)
		return
	}
	p.Linef("%d → %d tokens. Of what it dropped, the agent used %d again (listed first).", s.TokensBefore, s.TokensAfter, s.NeededAgain)
	p.Hang(render.Plain.On(describeTally(s.Details)), render.Dim.On("details  "))
	renderDetails(p, s.Dropped)
	if more := s.Details.Lost - len(s.Dropped); more > 0 {
		p.Line(render.Dim.On(fmt.Sprintf("… and %d more.", more)))
	}
}

func describeTally(t compaction.Tally) string {
	positions := []compaction.Position{compaction.Start, compaction.Middle, compaction.End, compaction.Conversation}
	return fmt.Sprintf("%d kept, %d lost", t.Kept, t.Lost) +
		breakdown("type", compaction.DetailTypes(), t.ByType) + breakdown("position", positions, t.ByPosition)
}

func breakdown[K ~string](by string, keys []K, counts map[K]compaction.Count) string {
	var parts []string
	for _, key := range keys {
		if c, ok := counts[key]; ok {
			parts = append(parts, fmt.Sprintf("%s %d/%d", key, c.Kept, c.Kept+c.Lost))
		}
	}
	if parts == nil {
		return ""
	}
	return "\nkept by " + by + ": " + strings.Join(parts, ", ")
}

func renderDetails(p *render.Page, details []compaction.Detail) {
	for _, d := range details {
		id := ""
		if d.ID != "" {
			id = "[" + d.ID + "] "
		}
		p.Line(render.Dim.On(id), render.Yellow.On(fmt.Sprintf("%-8s ", d.Type)), d.Text)
	}
}

func heading(p *render.Page, text string) {
	p.Line()
	p.Line(render.Bold.On(text))
}

func verbatim(p *render.Page, title, text string) {
	if text != "" {
		heading(p, title)
		writeLines(p, text)
	}
}

func writeLines(p *render.Page, text string) {
	for line := range strings.Lines(text) {
		p.Line(strings.TrimRight(line, "\r\n"))
	}
}

// BriefText is a brief on its own.
type BriefText string

// Render writes the brief as an agent would get it.
func (b BriefText) Render(p *render.Page) { writeLines(p, cmp.Or(string(b), "Nothing recorded.")) }
