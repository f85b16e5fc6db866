package api

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// The questions that erase the log or copy it.
const (
	// PreviewForget says what Forget would erase.
	PreviewForget Method[ForgetArgs, Forgotten] = "preview_forget"
	Forget        Method[ForgetArgs, Forgotten] = "forget"
	// Export sends the lines of a backup, some at a time.
	Export Stream[None, []jsontext.Value, None] = "export"
)

// ForgetArgs hold exactly one selector.
type ForgetArgs struct {
	Session string `json:"session,omitzero"`
	Project string `json:"project,omitzero"`
	Before  string `json:"before,omitzero"`
	ID      string `json:"id,omitzero"`
}

// Forgotten is what was erased, or would be.
type Forgotten struct {
	// ForgetArgs select the same events when they are given again a little later.
	ForgetArgs
	Erased  bool      `json:"erased"`
	Entries int       `json:"entries"`
	Edits   int       `json:"edits"`
	First   time.Time `json:"first,omitzero"`
	Last    time.Time `json:"last,omitzero"`
	// Sessions count only what they lose, the most recently active first.
	Sessions []Session `json:"sessions,omitempty"`
	// Damage lists what erasures have found unreadable in the rest of the log.
	Damage []string `json:"damage,omitempty"`
}

// Empty reports whether no event is selected.
func (f Forgotten) Empty() bool { return f.Last.IsZero() }

// Render writes the preview, or the outcome.
func (f Forgotten) Render(p *render.Page) {
	const minute, shown = "2006-01-02 15:04", 10
	var which string
	switch {
	case f.ID != "" && f.Entries+f.Edits > 1:
		which = "of the same tool call as " + f.ID
	case f.ID != "":
		which = "with the id " + f.ID
	case f.Session != "":
		which = "of session " + f.Session
	case f.Project == AllProjects:
		which = "of any project"
	case f.Project != "":
		which = "of the project " + f.Project
	default:
		before, _ := time.Parse(time.RFC3339, f.Before) // the daemon wrote it
		which = "from before " + before.Local().Format(minute)
	}
	amount := render.Count(f.Entries, "entry", "entries") + " and " + render.Count(f.Edits, "edit", "edits")
	switch {
	case f.Empty():
		p.Line("Nothing ", which, " is in the log.")
		return
	case f.Erased:
		p.Line("Erased ", amount, ". An import will not bring them back.")
		p.Line(render.Dim.On("The agent's own transcripts, and any export, are untouched."))
		f.warnOfCopies(p)
		if len(f.Damage) > 0 {
			p.Line(render.Yellow.On("Part of the remaining log was damaged, and is left out."), ` "mindlog verify" says so until "mindlog verify --rebuild" is run.`)
			renderFaults(p, "lost   ", f.Damage)
		}
		return
	}
	p.Line("This erases ", amount, " ", which, ", for good:")
	for _, s := range f.Sessions[:min(len(f.Sessions), shown)] {
		p.Line("  ", render.Dim.On(s.Last.Local().Format(minute)), "  ", text.Head(s.ID, 8), "  ", render.Count(s.Entries, "entry", "entries"), ", ",
			render.Count(s.Edits, "edit", "edits"), "  ", render.Dim.On(s.Title))
	}
	if more := len(f.Sessions) - shown; more > 0 {
		p.Line("  and ", render.Count(more, "more session", "more sessions"), ", back to ", f.First.Local().Format(minute))
	}
	f.warnOfCopies(p)
}

func (f Forgotten) warnOfCopies(p *render.Page) {
	if f.ID != "" && f.Edits > 0 {
		p.Line("Later versions of the file, and runs that read it, may still hold the text.")
	}
}
