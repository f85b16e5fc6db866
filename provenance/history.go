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

	// walker is nil once every edit has been undone.
	walker *walker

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
	// removals holds, by path, the edits that removed each line, and currentKeys the
	// lines that it has today.
	removals    map[string]map[uint64][]*event.Event
	currentKeys map[string][]uint64
	// renamed holds, by path, what isRenamed found.
	renamed map[string]bool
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

// tracer reads the record for all the histories of one question, and remembers
// what it read. The first error of the record sticks, and fails every answer.
type tracer struct {
	record     Record
	histories  map[string]*history
	editsAt    map[string][]event.Event
	turnStarts map[string]time.Time
	// linking counts the runs whose linking is under way.
	linking int
	err     error
}

// memo returns the value that a cache holds for a key, computing it the first time.
func memo[K comparable, V any](cache map[K]V, key K, compute func() V) V {
	if _, ok := cache[key]; !ok {
		cache[key] = compute()
	}
	return cache[key]
}

// read calls a method of the record, and keeps its error.
func read[A, V any](t *tracer, method func(A) (V, error), argument A) V {
	value, err := method(argument)
	t.err = cmp.Or(t.err, err)
	return value
}

func (t *tracer) editsOf(path string) []event.Event {
	return memo(t.editsAt, path, func() []event.Event { return read(t, t.record.Edits, path) })
}

func (t *tracer) turnStart(e *event.Event) time.Time {
	return memo(t.turnStarts, e.ID, func() time.Time { return read(t, t.record.TurnStart, e) })
}

func (t *tracer) text(blob event.Blob) string {
	if blob.Text != "" || blob.Empty() {
		return blob.Text
	}
	return read(t, t.record.Text, blob)
}

func (t *tracer) sameTurn(a, b *event.Event) bool {
	return a.Session == b.Session && (sameCall(a, b) || t.turnStart(a).Equal(t.turnStart(b)))
}

func sameCall(a, b *event.Event) bool {
	return a.Call != "" && a.Call == b.Call && a.Session == b.Session
}

// sameEdit compares by ID, since a rename is read once for each of its paths.
func sameEdit(a, b *event.Event) bool { return a == b || a != nil && b != nil && a.ID == b.ID }

func precedes(a, b *event.Event) bool { return compareTimes(a, b) < 0 }

func compareTimes(a, b *event.Event) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Order, b.Order))
}

// editsBefore returns the edits before e, leaving out those of e's own tool call.
func editsBefore(edits []event.Event, e *event.Event) []event.Event {
	end := len(edits)
	for end > 0 && (!precedes(&edits[end-1], e) || sameCall(&edits[end-1], e)) {
		end--
	}
	return edits[:end]
}

// removesFile reports whether an edit leaves no file at path.
func removesFile(edit *event.Edit, path string) bool {
	return edit.Op == event.Delete || edit.Op == event.Rename && edit.Path != path
}
