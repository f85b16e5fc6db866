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
	inks := map[string]render.Ink{"request": render.Cyan, "earlier": render.Cyan, "plan": render.Cyan, "thinking": render.Magenta, "failure": render.Red, "commit": render.Yellow, "note": render.Yellow}
	for _, reason := range reasons {
		if p.ForAgent {
			reason.Text = text.OneLine(reason.Text) + " [" + reason.ID + "]"
		}
		reason.Text = strings.ReplaceAll(reason.Text, "\n\n", "\n")
		field(p, reason.Source, cmp.Or(inks[reason.Source], render.Green), reason.Text)
	}
}

// Unquoted is a text with a mark in the place of each reason, or nothing if the reasons
// have quoted all of it.
func Unquoted(words string, reasons []Reason) string {
	const gap = "[" + text.Ellipsis + "]"
	for _, reason := range reasons {
		words = strings.Replace(words, reason.Text, gap, 1)
	}
	if strings.TrimSpace(strings.ReplaceAll(words, gap, "")) == "" {
		return ""
	}
	return words
}

// besides is Unquoted for a person, who has just read the reasons. An agent gets the text whole.
func besides(p *render.Page, words string, reasons []Reason) string {
	rest := Unquoted(words, reasons)
	if p.ForAgent && rest != "" {
		return words
	}
	return rest
}
