package provenance

import (
	"cmp"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// tracer reads the record for all the histories of one question, and remembers
// what it read. The first error of the record sticks, and fails every answer.
type tracer struct {
	record     Record
	histories  map[string]*history
	editsAt    map[string][]event.Event
	turnStarts map[string]time.Time
	// removedKeys holds, by path, the keys of the lines that its edits removed.
	removedKeys map[string]map[uint64]bool
	err         error
}

func newTracer(record Record) *tracer {
	return &tracer{
		record:      record,
		histories:   map[string]*history{},
		editsAt:     map[string][]event.Event{},
		turnStarts:  map[string]time.Time{},
		removedKeys: map[string]map[uint64]bool{},
	}
}

func (t *tracer) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *tracer) editsOf(path string) []event.Event {
	if edits, ok := t.editsAt[path]; ok {
		return edits
	}
	edits, err := t.record.Edits(path)
	t.fail(err)
	t.editsAt[path] = edits
	return edits
}

func (t *tracer) text(blob event.Blob) string {
	if blob.Text != "" || blob.Empty() {
		return blob.Text
	}
	text, err := t.record.Text(blob)
	t.fail(err)
	return text
}

func (t *tracer) turnStart(e *event.Event) time.Time {
	if start, ok := t.turnStarts[e.ID]; ok {
		return start
	}
	start, err := t.record.TurnStart(e)
	t.fail(err)
	t.turnStarts[e.ID] = start
	return start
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
