package provenance

import (
	"math"
	"strings"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// step is a moment in a file's past. The present is 0, the newest edit -1, the
// gap before that edit -2, and so on: edits are odd, and whatever happened
// unrecorded between them is even.
type step int

const (
	beginning step = math.MinInt32
	never     step = math.MaxInt32 - 1
)

func (s step) isEdit() bool { return s%2 != 0 }

// line is one line of a file, from the change that brought it to the change
// that took it away.
type line struct {
	text   string
	key    uint64
	weight int

	birth, death fate
	// seen is the earliest step after which the line is known to have been there.
	seen   step
	seenIn *event.Event

	// from holds the lines that this one continues. If they have different
	// origins, or maybeNew is set, the record allows more than one answer.
	from     []*line
	maybeNew bool
	// doubtful is an edit that may or may not have written the line.
	doubtful       *event.Event
	movedBy, cutBy *event.Event

	origin *Origin
}

// fate places a line's birth or death.
type fate struct {
	run   *run
	index int
	// above and below are the keys of the nearest worded lines at that moment.
	above, below uint64
}

// run is adjacent lines that one change brought or took.
type run struct {
	trail *trail
	step  step
	lines []*line
	// replacing means that other lines took, or had held, the run's place.
	replacing bool
	// wholeFile means that the file was deleted or renamed away.
	wholeFile bool
	// adrift means that the run is known from a hunk that fits nowhere.
	adrift bool
	linked bool
}

func newLine(text string, key uint64) *line {
	// The clone lets go of the whole version that the text was cut from.
	return &line{text: strings.Clone(text), key: key, weight: weightOf(text), seen: never}
}

func (l *line) born() step { return l.birth.run.step }

func (l *line) died() step {
	if l.death.run == nil {
		return never
	}
	return l.death.run.step
}

// edit is the edit that made the change, or nil if none was recorded.
func (r *run) edit() *event.Event {
	if !r.step.isEdit() {
		return nil
	}
	return r.trail.edits[-r.step/2]
}

func (r *run) weight() int {
	weight := 0
	for _, l := range r.lines {
		weight += l.weight
	}
	return weight
}

// earliest and latest bound the time of a step.
func (t *trail) earliest(s step) time.Time {
	if i := int(-s / 2); i < len(t.edits) {
		return t.edits[i].At
	}
	return time.Time{}
}

func (t *trail) latest(s step) time.Time {
	if e := t.editAfter(s); e != nil {
		return e.At
	}
	return time.Unix(1<<40, 0)
}

// editAfter is the edit of a step, or the first one after a gap, or nil.
func (t *trail) editAfter(s step) *event.Event {
	if s >= 0 || len(t.edits) == 0 {
		return nil
	}
	return t.edits[min(int((-s-1)/2), len(t.edits)-1)]
}

// markRuns groups the chosen lines of a version into runs like the given one,
// and sets the fate of each. A run goes on across intruders, which came later.
func markRuns(version []*line, chosen func(int) bool, intruders map[*line]bool, fateOf func(*line) *fate, like run) {
	for lo := 0; lo < len(version); lo++ {
		if !chosen(lo) {
			continue
		}
		r, hi := like, lo
		for ; hi < len(version) && (chosen(hi) || intruders[version[hi]]); hi++ {
			if chosen(hi) {
				r.lines = append(r.lines, version[hi])
			}
		}
		above, below := nearestWorded(version, lo-1, -1), nearestWorded(version, hi, 1)
		for i, l := range r.lines {
			*fateOf(l) = fate{run: &r, index: i, above: above}
			if l.weight > 0 {
				above = l.key
			}
		}
		for i := len(r.lines) - 1; i >= 0; i-- {
			fateOf(r.lines[i]).below = below
			if r.lines[i].weight > 0 {
				below = r.lines[i].key
			}
		}
		lo = hi
	}
}

// edge is the key of what lies beyond the first and last lines.
const edge = 0

func nearestWorded(version []*line, from, direction int) uint64 {
	for i := from; i >= 0 && i < len(version); i += direction {
		if version[i].weight > 0 {
			return version[i].key
		}
	}
	return edge
}

func birthOf(l *line) *fate { return &l.birth }
func deathOf(l *line) *fate { return &l.death }
func every(int) bool        { return true }

func sideOf(version []*line) side {
	s := side{make([]string, len(version)), make([]uint64, len(version))}
	for i, l := range version {
		s.texts[i], s.keys[i] = l.text, l.key
	}
	return s
}
