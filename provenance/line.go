package provenance

import (
	"iter"
	"slices"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// line is one line of a file, from the change that added it to the change that
// removed it.
type line struct {
	text   string
	key    uint64
	weight int

	added, removed position
	// firstSeen is the earliest step after which the line is known to have been
	// there, and seenIn the latest edit that showed it.
	firstSeen step
	seenIn    *event.Event

	// sources are the lines that this one continues. If they have different
	// origins, or maybeNew is set, the record allows more than one answer.
	sources  []*line
	maybeNew bool
	// maybeBy is an edit that may or may not have written the line.
	maybeBy        *event.Event
	movedBy, cutBy *event.Event

	origin *Origin
}

// position is where a line stood when it was added or removed.
type position struct {
	run   *run
	index int
	// above and below are the keys of the nearest significant lines, or fileEdge.
	above, below uint64
}

const fileEdge = 0

// run is adjacent lines that one change added or removed.
type run struct {
	history *history
	step    step
	lines   []*line
	// opposite is the run that took this one's place, or had held it.
	opposite *run
	// wholeFile means that the file was deleted or renamed away.
	wholeFile bool
	// unplaced means that the run is known from a hunk that fits nowhere.
	unplaced bool
	linked   bool
	// original holds what isOriginal found.
	original *bool
	// carried holds what carriedFrom found.
	carried map[uint64]*event.Event
}

func newLine(text string, key uint64) *line {
	return &line{text: text, key: key, weight: weigh(text), firstSeen: never}
}

func (l *line) addedAt() step { return l.added.run.step }

func (l *line) removedAt() step {
	if l.removed.run == nil {
		return never
	}
	return l.removed.run.step
}

// markSeen notes that lines were there after a step, and the edit that showed them.
func markSeen(s step, in *event.Event, lines ...*line) {
	for _, l := range lines {
		l.firstSeen = min(l.firstSeen, s)
		if l.seenIn == nil {
			l.seenIn = in
		}
	}
}

// edit is the edit that made the change, or nil if none was recorded.
func (r *run) edit() *event.Event {
	if !r.step.isEdit() {
		return nil
	}
	return r.history.edits[r.step.editIndex()]
}

// isRecorded reports whether the change is known to be an edit's own work.
func (r *run) isRecorded() bool { return r.edit() != nil && !r.edit().Edit.Uncertain }

func (r *run) weight() int {
	weight := 0
	for _, l := range r.lines {
		weight += l.weight
	}
	return weight
}

// markRuns groups the chosen lines of a version into runs like the template, and
// sets the position of each. A run goes on across skipped lines, which came later.
func markRuns(version []*line, chosen func(int) bool, skipped map[*line]bool, positionOf func(*line) *position, template run) {
	for lo, hi := range stretches(len(version), func(i int) bool { return chosen(i) || skipped[version[i]] }) {
		r := template
		for lo < hi && !chosen(lo) {
			lo++
		}
		above := nearestSignificant(version, lo-1, -1)
		for i, l := range version[lo:hi] {
			if !chosen(lo + i) {
				continue
			}
			*positionOf(l) = position{run: &r, index: len(r.lines), above: above}
			r.lines = append(r.lines, l)
			if l.weight > 0 {
				above = l.key
			}
		}

		below := nearestSignificant(version, hi, 1)
		for _, l := range slices.Backward(r.lines) {
			positionOf(l).below = below
			if l.weight > 0 {
				below = l.key
			}
		}
	}
}

func nearestSignificant(version []*line, from, direction int) uint64 {
	for i := from; i >= 0 && i < len(version); i += direction {
		if version[i].weight > 0 {
			return version[i].key
		}
	}
	return fileEdge
}

func whereAdded(l *line) *position   { return &l.added }
func whereRemoved(l *line) *position { return &l.removed }
func everyLine(int) bool             { return true }

func textOf(version []*line) linediff.Text {
	t := linediff.Text{Lines: make([]string, len(version)), Keys: make([]uint64, len(version))}
	for i, l := range version {
		t.Lines[i] = l.text
		t.Keys[i] = l.key
	}
	return t
}

// stretches yields each longest range [lo, hi) of indexes below n that all match.
func stretches(n int, matches func(int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for lo, hi := 0, 0; lo < n; lo = hi + 1 {
			for hi = lo; hi < n && matches(hi); {
				hi++
			}
			if hi > lo && !yield(lo, hi) {
				return
			}
		}
	}
}
