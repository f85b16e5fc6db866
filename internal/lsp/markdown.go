package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

// A hover covers the code that it is about, so it is kept to a few lines.
const (
	mostReasons    = 2
	longestPassage = 280
)

// markdown gives an edit's best reasons, its request, and when and how it was made.
func markdown(edit api.Edit) string {
	var paragraphs []string
	quote := func(label, passage string) {
		paragraphs = append(paragraphs, "**"+label+"** "+text.Markdown(text.Shorten(text.OneLine(passage), longestPassage)))
	}

	reasons := edit.Reasons[:min(len(edit.Reasons), mostReasons)]
	for _, reason := range reasons {
		quote(reason.Source, reason.Text)
	}
	quoted := slices.ContainsFunc(reasons, func(reason api.Reason) bool { return reason.Source == "request" })
	if request := edit.Purpose(); request != "" && !quoted {
		quote("request", request)
	}

	facts := []string{edit.At.Local().Format("2 Jan 2006"), strings.TrimSpace(edit.Author + " " + cmp.Or(edit.Model, edit.Host))}
	if edit.Check.State != "" {
		facts = append(facts, "check "+api.BriefCheck(edit.Check).String())
	}
	footer := text.Markdown(strings.Join(facts, " · ")) + " · `mindlog show " + text.Markdown(edit.ID) + "`"
	return strings.Join(append(paragraphs, footer), "\n\n")
}
