package compaction

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// plan is the newest that the person approved, or that Codex proposed, with its entry.
func (s Session) plan() (id, plan string) {
	for i := range slices.Backward(s.Events) {
		e := &s.Events[i]
		if e.Author != "" || e.Agent != "" {
			continue
		}
		if approved, ok := prompt.Plan(e.Text); ok && e.Kind == event.Heard {
			return e.ID, approved
		}
		if _, proposed, ok := strings.Cut(e.Text, "<proposed_plan>\n"); ok && e.Kind == event.Said {
			proposed, _, _ = strings.Cut(proposed, "</proposed_plan>")
			return e.ID, strings.TrimSpace(proposed)
		}
	}
	return "", ""
}

// outline gives a plan in at most n characters, on one line: its title, its opening
// paragraph, which says why, and its steps.
func outline(plan string, n int) string {
	if length(plan) <= n {
		return text.OneLine(strings.TrimLeft(plan, "# "))
	}

	var title, why string
	var headings, numbered []string
	fenced := false
	for line := range strings.Lines(plan) {
		isFence := strings.HasPrefix(strings.TrimSpace(line), "```")
		fenced = fenced != isFence
		words := strings.TrimSpace(strings.TrimLeft(line, "#"))
		switch {
		case fenced || isFence || words == "":
		case title == "":
			title = words
		case line[0] == '#':
			if strings.Count(words, " ") > 1 { // "Context" and "Next steps" say nothing
				headings = append(headings, words)
			}
		case line[0] >= '1' && line[0] <= '9':
			numbered = append(numbered, words)
		case why == "":
			why = words
		}
	}
	if len(headings) < 2 {
		headings = append(headings, numbered...)
	}

	parts := slices.DeleteFunc(append([]string{title, text.Shorten(why, n/3)}, headings...), func(part string) bool { return part == "" })
	for i := range parts {
		parts[i] = strings.TrimSuffix(parts[i], text.Ellipsis)
	}
	return text.Shorten(strings.Join(parts, " "+text.Ellipsis+" ")+" "+text.Ellipsis, n)
}
