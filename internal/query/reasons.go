package query

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/reasons"
	"github.com/mindlog/mindlog/store/event"
)

// reasons chooses the passages that best explain some lines of some edits or, without
// lines, all that the edits changed. As JSON they take about chars characters at most.
func (q *Query) reasons(edits []*event.Event, lines []string, chars int) []api.Reason {
	return reasons.Choose(q.turns().Texts(edits...), q.subject(edits, lines), chars)
}

// subject gathers the lines to explain, and those that stand near them in the edits.
func (q *Query) subject(edits []*event.Event, lines []string) reasons.Subject {
	const above, below, mostLines = 12, 8, 300
	subject := reasons.Subject{Lines: lines}
	for _, e := range edits {
		subject.Paths = append(subject.Paths, e.Edit.Path)
		for _, hunk := range q.hunksOf(e.Edit) {
			if len(lines) == 0 {
				subject.Lines = append(subject.Lines, slices.DeleteFunc(slices.Clone(hunk.Lines), func(line string) bool { return strings.HasPrefix(line, " ") })...)
				continue
			}
			at := slices.IndexFunc(hunk.Lines, func(line string) bool { return api.ChangesLine(line, lines[0]) })
			if at >= 0 && subject.Around == nil {
				subject.Around = hunk.Lines[max(0, at-above):min(len(hunk.Lines), at+below+1)]
			}
		}
	}
	subject.Lines = subject.Lines[:min(len(subject.Lines), mostLines)]
	return subject
}
