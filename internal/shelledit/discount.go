package shelledit

import (
	"strings"

	"github.com/mindlog/mindlog/provenance"
)

// discount takes somebody else's change, from one text to another, out of the
// change from before to after. It returns the text against which only the rest
// shows. Lines are matched by what they say, so it does not matter how git
// merged them or in which order the two changes came.
func discount(before, after, from, to string) string {
	if from == to || before == after {
		return before
	}
	if before == from {
		// Git and edit tools may convert line endings as they write.
		if len(runs(to, after)) == 0 {
			return after
		}
		if additions(before, after).covers(additions(to, after)) {
			return to
		}
	}
	added, removed := tally{}, tally{}
	for _, r := range runs(from, to) {
		added.add(r.added)
		removed.add(r.removed)
	}

	// A run that is wholly the other's is matched first, so that a lone brace in
	// the command's own run does not use up the other's.
	changes := runs(before, after)
	for i := range changes {
		if r := &changes[i]; added.covers(tally{}.add(r.added)) {
			take(r.added, added)
			take(r.removed, removed)
		}
	}
	for i := range changes {
		changes[i].takeConflicts()
		take(changes[i].added, added)
		take(changes[i].removed, removed)
	}
	return applyTaken(before, after, changes)
}

// tally counts lines.
type tally map[string]int

func (t tally) add(lines []line) tally {
	for _, l := range lines {
		t[l.text]++
	}
	return t
}

func (t tally) covers(other tally) bool {
	for text := range other {
		if t[text] < other[text] {
			return false
		}
	}
	return true
}

func additions(before, after string) tally {
	added := tally{}
	for _, r := range runs(before, after) {
		added.add(r.added)
	}
	return added
}

// run is a stretch of changed lines, starting at the given indexes.
type run struct {
	oldStart, newStart int
	removed, added     []line
}

type line struct {
	text  string
	taken bool // by the other change
}

func runs(before, after string) []run {
	var found []run
	for _, hunk := range provenance.Diff(before, after) {
		older, newer, open := hunk.OldStart-1, hunk.NewStart-1, false
		for _, marked := range hunk.Lines {
			if marked[0] == ' ' {
				older, newer, open = older+1, newer+1, false
				continue
			}
			if !open {
				found, open = append(found, run{oldStart: older, newStart: newer}), true
			}
			if r := &found[len(found)-1]; marked[0] == '-' {
				r.removed, older = append(r.removed, line{text: marked[1:]}), older+1
			} else {
				r.added, newer = append(r.added, line{text: marked[1:]}), newer+1
			}
		}
	}
	return found
}

func take(lines []line, budget tally) {
	for i, l := range lines {
		if !l.taken && budget[l.text] > 0 {
			budget[l.text]--
			lines[i].taken = true
		}
	}
}

// takeConflicts takes git's conflict markers, and the base version that it may
// show between them.
func (r *run) takeConflicts() {
	inBase := false
	for i, l := range r.added {
		marker := l.text == "======="
		inBase = inBase && !marker || strings.HasPrefix(l.text, "||||||| ")
		if marker || inBase || strings.HasPrefix(l.text, "<<<<<<< ") || strings.HasPrefix(l.text, ">>>>>>> ") {
			r.added[i].taken = true
		}
	}
}

// applyTaken makes in before the changes that were taken.
func applyTaken(before, after string, changes []run) string {
	older, newer := provenance.Lines(before), provenance.Lines(after)
	var lines []string
	next, taken, left := 0, false, false
	for _, r := range changes {
		lines = append(lines, older[next:r.oldStart]...)
		next = r.oldStart + len(r.removed)
		var kept []string
		for _, l := range r.removed {
			if taken, left = taken || l.taken, left || !l.taken; !l.taken {
				kept = append(kept, l.text)
			}
		}
		// The lines that the command replaced go where its own first line is.
		for i, l := range r.added {
			if taken, left = taken || l.taken, left || !l.taken; l.taken {
				lines = append(lines, newer[r.newStart+i])
			} else {
				lines, kept = append(lines, kept...), nil
			}
		}
		lines = append(lines, kept...)
	}
	switch lines = append(lines, older[next:]...); {
	case !taken:
		return before
	case !left:
		return after
	case len(lines) == 0:
		return ""
	}
	ending := "\n"
	if strings.Contains(after, "\r\n") {
		ending = "\r\n"
	}
	return strings.Join(lines, ending) + ending
}
