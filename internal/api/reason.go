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

	// A text that was cut short may hold only a part of a reason.
	parts := strings.Split(words, gap)
	for i, part := range parts {
		bare := strings.Trim(part, " \n"+text.Ellipsis)
		cut := len(parts) > 1 || strings.HasPrefix(part, text.Ellipsis)
		if bare == "" || cut && slices.ContainsFunc(reasons, func(r Reason) bool { return strings.Contains(r.Text, bare) }) {
			parts[i] = ""
		}
	}
	parts = slices.CompactFunc(parts, func(a, b string) bool { return a+b == "" })
	return strings.Join(parts, gap)
}

// besides is Unquoted for a person, who has just read the reasons. An agent gets the text whole.
func besides(p *render.Page, words string, reasons []Reason) string {
	rest := Unquoted(words, reasons)
	if p.ForAgent && rest != "" {
		return words
	}
	return rest
}
