package provenance

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// step is a moment in a file's past. The present is 0, the newest edit -1, the
// gap before that edit -2, and so on: edits are odd and gaps are even.
type step int

const (
	beginning step = math.MinInt32
	never     step = math.MaxInt32 - 1
)

func (s step) isEdit() bool { return s%2 != 0 }

// editIndex is the index of the step's edit or, for a gap, of the edit before it.
func (s step) editIndex() int { return int(-s / 2) }

// history is the past of one file: every line that it is known to have held.
type history struct {
	*tracer
	keyer
	path        string
	formerPaths []string
	// edits are newest first. Only the first ownEdits of them are this file's, if
	// that is set: the rest belong to a file of the same name that was renamed away.
	edits    []*event.Event
	ownEdits int
	// ambiguousFrom is the index from which the edits may be those of a similar file.
	ambiguousFrom int
	// opaque are the steps of the edits whose effect is not known.
	opaque []step

	exists bool
	// last is the file on disk or, if it is gone, its last recorded version.
	last     []*line
	lastText []string
	lines    []*line
	// unplacedContext holds the context lines of each hunk that fits nowhere.
	unplacedContext [][]*line

	byKey map[uint64][]*line
	// pathsByKey holds the paths with an edit that shows a line.
	pathsByKey map[uint64][]string
	// movedKeys holds, by the index of an edit, what movedBetween found.
	movedKeys map[int]map[uint64]bool
}

// earliest and latest bound the time of a step.
func (h *history) earliest(s step) time.Time {
	if s.editIndex() < len(h.edits) {
		return h.edits[s.editIndex()].At
	}
	return time.Time{}
}

func (h *history) latest(s step) time.Time {
	e := h.editAfter(s)
	if e == nil {
		return time.Unix(1<<40, 0)
	}
	return e.At
}

// editAfter is the edit of a step, or the first one after a gap, or nil.
func (h *history) editAfter(s step) *event.Event {
	if s >= 0 || len(h.edits) == 0 {
		return nil
	}
	return h.edits[min((s+1).editIndex(), len(h.edits)-1)]
}

// withKey lists the lines with a key: those that are still there, and then those
// that were removed, the latest first.
func (h *history) withKey(key uint64) []*line {
	if h.byKey == nil {
		h.byKey = make(map[uint64][]*line, len(h.lines))
		for _, l := range h.lines {
			h.byKey[l.key] = append(h.byKey[l.key], l)
		}
		for _, lines := range h.byKey {
			slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(b.removedAt(), a.removedAt()) })
		}
	}
	return h.byKey[key]
}

// heldBefore reports whether the file is known to have held a line before an edit
// of another file.
func (h *history) heldBefore(key uint64, edit *event.Event) bool {
	text, known := h.record.Earlier(h.path, edit)
	return known && slices.Contains(h.keyed(Lines(text)).Keys, key)
}

func (h *history) hasEdit(e *event.Event) bool {
	return slices.ContainsFunc(h.edits, func(own *event.Event) bool { return own.ID == e.ID })
}
