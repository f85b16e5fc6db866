package api

import (
	"cmp"

	"github.com/mindlog/mindlog/internal/render"
)

// Reason is one recorded passage, verbatim, that explains some lines.
type Reason struct {
	// Source is request, plan, thinking, said, failure, reply, commit or note.
	Source string `json:"source"`
	Text   string `json:"text"`
	// ID is the entry that holds it.
	ID string `json:"id"`
}

// renderReasons writes each reason after its source.
func renderReasons(p *render.Page, reasons []Reason) {
	inks := map[string]render.Ink{"request": render.Cyan, "plan": render.Cyan, "thinking": render.Magenta, "failure": render.Red, "commit": render.Yellow, "note": render.Yellow}
	for _, reason := range reasons {
		if p.ForAgent {
			reason.Text += " [" + reason.ID + "]"
		}
		field(p, reason.Source, cmp.Or(inks[reason.Source], render.Green), reason.Text)
	}
}
