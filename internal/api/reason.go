package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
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
			reason.Text = text.OneLine(reason.Text) + " [" + reason.ID + "]"
		}
		reason.Text = strings.ReplaceAll(reason.Text, "\n\n", "\n")
		field(p, reason.Source, cmp.Or(inks[reason.Source], render.Green), reason.Text)
	}
}

// unsaid is a text, unless one of the reasons is all of it.
func unsaid(words string, reasons []Reason) string {
	if slices.ContainsFunc(reasons, func(r Reason) bool { return r.Text == words }) {
		return ""
	}
	return words
}
