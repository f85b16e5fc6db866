package query

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// fixKey is all that a described fix depends on. A fix lies in its failure's own session,
// so it holds until that goes on.
type fixKey struct {
	failure, sessionEnd store.Key
	asked               string
	chars               int
}

// fixOf says in about chars characters what made a failure good, or returns nil. Of
// a run with many errors, the one that was asked about comes first. Callers share the result.
func (q *Query) fixOf(failure store.Record, asked string, chars int) *api.Fix {
	key := fixKey{failure: failure.Key(), asked: asked, chars: chars}
	for last := range q.View.Keys(store.Range{Lines: store.SessionLines(failure.Session), Backward: true}) {
		key.sessionEnd = last
		break
	}
	if fix, ok := q.fixes.Get(key); ok {
		return fix
	}

	fix := q.describeFix(failure, asked, chars)
	if q.View.Err() == nil {
		q.fixes.Add(key, fix)
	}
	return fix
}

func (q *Query) describeFix(failure store.Record, asked string, chars int) *api.Fix {
	found, ok := fixes.Of(q.View, q.checks(), failure)
	if !ok {
		return nil
	}
	fix := &api.Fix{SessionID: found.Run.Session, ID: found.Run.ID, Instead: found.Instead}
	if len(found.Edits) == 0 {
		fix.Command = text.Shorten(strings.Join(found.Commands, "\n"), chars/2)
		return fix
	}

	fixes.SortByBearing(found.Edits, asked, asked)
	fix.Diff = q.changedLines(eventsOf(found.Edits), chars/2)

	// Past the first words after it passed, the talk is of other things.
	next, _ := firstOf(q.View.Events(store.Range{Lines: store.SessionLines(found.Run.Session), Kinds: []event.Kind{event.Said}, Past: found.Run.Key()}), 1)
	fix.Reasons = slices.DeleteFunc(q.fixReasons(failure, found.Edits, chars/2), func(reason api.Reason) bool {
		holder, _ := q.View.Event(reason.ID)
		return len(next) > 0 && holder.Key().Compare(next[0].Key()) > 0
	})
	return fix
}

func eventsOf(records []store.Record) (events []*event.Event) {
	for i := range records {
		events = append(events, &records[i].Event)
	}
	return events
}

// fixReasons explains in about room characters the edits that made a failure good.
func (q *Query) fixReasons(failure store.Record, edits []store.Record, room int) (chosen []api.Reason) {
	const mostEdits, mostReasons = 3, 2
	// The caller has the failure's own words.
	reasons := q.reasonsSince(&failure, q.View.Text(failure.Run.Output), eventsOf(edits[:min(len(edits), mostEdits)]), nil, 4*room)
	reasons = slices.DeleteFunc(reasons, func(reason api.Reason) bool { return reason.Source == "failure" })

	for _, reason := range reasons[:min(len(reasons), mostReasons)] {
		if len(chosen) == 0 || len(reason.Text) <= room {
			reason.Text = opening(reason.Text, room)
			chosen = append(chosen, reason)
			room -= len(reason.Text) + len(`{"source":"said","text":"","id":""}`+reason.ID)
		}
	}
	return chosen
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
		for _, line := range tellingLines(q.hunksOf(e.Edit)) {
			const shortestLine = 60
			if left[line[0]] > 0 {
				shown := text.Shorten(line, min(longestLine, max(left[line[0]], shortestLine)))
				own = append(own, shown)
				left[line[0]] -= len(shown)
			} else if own[len(own)-1] != text.Ellipsis {
				own = append(own, text.Ellipsis)
			}
		}
		lines = append(lines, own...)
		room -= len(strings.Join(own, "\n"))
	}
	return strings.Join(lines, "\n")
}

// tellingLines are the removed and added lines, each with its sign.
// Those that were only respaced or moved are left out, and so are comments beside code.
func tellingLines(hunks []event.Hunk) (lines []string) {
	signs := map[string]string{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if strings.IndexAny(line, "+-") == 0 && strings.TrimSpace(line[1:]) != "" {
				lines = append(lines, strings.TrimRightFunc(line, unicode.IsSpace))
				signs[text.Squeeze(line[1:])] += line[:1]
			}
		}
	}

	stays := func(line string) bool { return text.ContainsAny(signs[text.Squeeze(line[1:])], "+-", "-+") }
	isComment := func(line string) bool { return fixes.IsComment(strings.TrimSpace(line[1:])) }
	for _, dull := range [...]func(string) bool{stays, isComment} {
		if rest := slices.DeleteFunc(slices.Clone(lines), dull); len(rest) > 0 {
			lines = rest
		}
	}
	return dedent(lines)
}

// dedent removes the indent that some lines of a diff have in common.
func dedent(lines []string) []string {
	common := math.MaxInt
	for _, line := range lines {
		common = min(common, len(line)-1-len(strings.TrimLeft(line[1:], " \t")))
	}
	for i, line := range lines {
		lines[i] = line[:1] + line[1+common:]
	}
	return lines
}
