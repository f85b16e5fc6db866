package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/render"
)

// Render writes what will happen to each file.
func (p *Plan) Render(page *render.Page) {
	for _, h := range p.Hosts {
		page.Line(render.Bold.On(h.Title))
		for _, c := range h.Files {
			page.Line("  ", p.m.Short(c.Path), render.Dim.On(c.state()))
			if c.Err != nil {
				page.Hang(render.Red.On(c.Err.Error()), "    ! ")
				continue
			}
			for _, step := range c.Steps {
				page.Line("    - ", step)
			}
			for _, warning := range c.Warnings {
				page.Hang(render.Yellow.On(warning), "    ! ")
			}
		}
		page.Line()
	}
	for _, hint := range p.Hints {
		page.Hang(render.Plain.On(hint))
	}
	if !p.remove && len(p.Hosts) > 0 {
		p.renderNotices(page)
	}
}

// renderNotices says what agents will be told without asking.
func (p *Plan) renderNotices(page *render.Page) {
	settings, _ := config.Load(string(p.m.Data)) // status reports mistakes
	if settings.Recall == (config.Recall{}) {
		return
	}

	page.Line("Unasked, and once in a session, an agent will be told:")
	if settings.Recall.Failures {
		page.Line("  - what fixed a failure, when the same one comes back")
	}
	if settings.Recall.Edits {
		page.Line("  - why lines that it removes were needed, and the notes that name a file it edits")
	}
	if settings.Recall.Start {
		page.Line("  - at its start, what the last session left unfinished")
	}
	page.Linef("Each has a switch under [recall] in %s.", p.m.Short(config.Path(string(p.m.Data))))
	page.Line()
}

func (c *Change) state() string {
	switch {
	case c.Err != nil:
		return " (left alone)"
	case !c.Pending():
		return " (no change)"
	case c.Creates:
		return " (new file)"
	case c.Deletes:
		return " (deleted: init made it)"
	default:
		return ""
	}
}

// Outcome is the text form of a plan that has been applied.
type Outcome struct{ *Plan }

// Render counts the files that changed.
func (o Outcome) Render(page *render.Page) {
	changed := slices.DeleteFunc(o.Changes(), func(c *Change) bool { return !c.Pending() })
	switch {
	case len(changed) == 0 && o.Err() != nil:
		page.Line("Nothing was changed.")
	case len(changed) == 0:
		page.Line("Nothing to change.")
	case slices.ContainsFunc(changed, func(c *Change) bool { return c.Backup != "" }):
		page.Linef("Changed %s. Backups are in %s.", render.Count(len(changed), "file", "files"), o.m.Short(o.m.backupFolder()))
	default:
		page.Linef("Changed %s.", render.Count(len(changed), "file", "files"))
	}
}

// NextSteps is what is left for the user to do after a plan.
type NextSteps struct{ *Plan }

// Render lists the steps.
func (n NextSteps) Render(page *render.Page) {
	changed := slices.DeleteFunc(slices.Clone(n.Hosts), func(h HostPlan) bool { return !slices.ContainsFunc(h.Files, (*Change).Pending) })
	if n.remove {
		if len(changed) > 0 {
			page.Line("Restart any host that is running.")
		}
		if wiring.Exists(string(n.m.Data)) {
			page.Linef("The log stays in %s. To be rid of it, run `mindlog stop` and delete that folder.", n.m.Short(string(n.m.Data)))
		}
		return
	}
	page.Line()
	for _, h := range changed {
		page.Hang(render.Plain.On(h.Next), render.Bold.On(h.Title+": "))
	}
	page.Line("`mindlog doctor` checks that everything is being recorded.")
}

// Render writes each finding with its remedy.
func (r *Report) Render(page *render.Page) {
	renderFindings(page, "mindlog", r.Findings)
	var absent []string
	for _, h := range r.Hosts {
		if len(h.Findings) == 0 {
			absent = append(absent, h.Title)
		} else {
			renderFindings(page, h.Title, h.Findings)
		}
	}
	if len(absent) > 0 {
		page.Line(render.Dim.On("Not found here: " + strings.Join(absent, ", ") + "."))
	}
	if r.OK {
		page.Line("No problems.")
	} else {
		page.Line(render.Red.On(render.Count(r.Problems(), "problem", "problems") + "."))
	}
}

func renderFindings(page *render.Page, title string, findings []wiring.Finding) {
	page.Line(render.Bold.On(title))
	for _, f := range findings {
		ink := map[wiring.Level]render.Ink{wiring.OK: render.Green, wiring.Warning: render.Yellow, wiring.Problem: render.Red}[f.Level]
		page.Hang(render.Plain.On(f.Detail), ink.On(fmt.Sprintf("  %-9s", f.Level)), fmt.Sprintf("%-13s", f.Check))
		if f.Remedy != "" {
			page.Hang(render.Bold.On(f.Remedy), fmt.Sprintf("%24s", "→ "))
		}
	}
	page.Line()
}
