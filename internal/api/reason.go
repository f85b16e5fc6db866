package api

import (
	"cmp"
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

// besides is a text, or nothing if the reasons have quoted all of it. For a person, who
// has just read them, each is replaced by a mark.
func besides(p *render.Page, words string, reasons []Reason) string {
	const gap = "[" + text.Ellipsis + "]"
	rest := words
	for _, reason := range reasons {
		rest = strings.Replace(rest, reason.Text, gap, 1)
	}

	switch {
	case strings.TrimSpace(strings.ReplaceAll(rest, gap, "")) == "":
		return ""
	case p.ForAgent:
		return words
	}
	return rest
}
