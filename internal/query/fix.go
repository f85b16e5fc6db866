package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// fixOf says in about chars characters what made a failure good, or returns nil.
func (q *Query) fixOf(failure store.Record, chars int) *api.Fix {
	found, ok := fixes.Of(q.View, q.checks(), failure)
	if !ok {
		return nil
	}
	fix := &api.Fix{SessionID: found.Run.Session, ID: found.Run.ID, Instead: found.Instead}
	if len(found.Edits) == 0 {
		fix.Command = text.Shorten(strings.Join(found.Commands, "\n"), chars/2)
		return fix
	}

	var edits []*event.Event
	for i := range found.Edits {
		edits = append(edits, &found.Edits[i].Event)
	}
	fix.Diff = q.changedLines(edits, chars/2)

	// The caller has the failure, and what was said after it tells more than the request before.
	const mostEdits, mostReasons = 3, 2
	reasons := q.reasonsBesides(q.View.Text(failure.Run.Output), edits[:min(len(edits), mostEdits)], nil, 2*chars)
	reasons = slices.DeleteFunc(reasons, func(reason api.Reason) bool {
		said, _ := q.View.Event(reason.ID)
		return said.Run != nil || said.Key().Compare(failure.Key()) < 0
	})
	room := chars / 2
	for _, reason := range reasons[:min(len(reasons), mostReasons)] {
		if len(fix.Reasons) == 0 || len(reason.Text) <= room {
			reason.Text = opening(reason.Text, room)
			fix.Reasons = append(fix.Reasons, reason)
			room -= len(reason.Text) + len(`{"source":"said","text":"","id":""}`+reason.ID)
		}
	}
	return fix
}

// changedLines gives the lines that some edits removed and added, under their paths, as
// far as they fit in about chars characters.
func (q *Query) changedLines(edits []*event.Event, chars int) string {
	const longestLine, leastPerEdit = 140, 200
	var lines []string
	room := chars
	for i, e := range edits {
		if room < leastPerEdit/2 {
			return strings.Join(append(lines, fmt.Sprintf("%s and %s", text.Ellipsis, render.Count(len(edits)-i, "more edit", "more edits"))), "\n")
		}
		own := []string{e.Edit.Path}
		if i > 0 && edits[i-1].Edit.Path == e.Edit.Path {
			own[0] = "@@"
		}

		// Each edit leaves some room to the next, and its removed lines most of that to its added.
		share := room
		if i < len(edits)-1 {
			share = min(room, max(room*2/3, leastPerEdit))
		}
		left := map[byte]int{'-': share / 3, '+': share * 3 / 4}
		for _, hunk := range q.hunksOf(e.Edit) {
			for _, line := range hunk.Lines {
				if strings.IndexAny(line, "+-") != 0 || strings.TrimSpace(line[1:]) == "" {
					continue
				}
				shown := line[:1] + text.Shorten(strings.TrimSpace(line[1:]), longestLine)
				if left[line[0]] > 0 {
					own = append(own, shown)
					left[line[0]] -= len(shown)
				} else if own[len(own)-1] != text.Ellipsis {
					own = append(own, text.Ellipsis)
				}
			}
		}
		lines = append(lines, own...)
		room -= len(strings.Join(own, "\n"))
	}
	return strings.Join(lines, "\n")
}
