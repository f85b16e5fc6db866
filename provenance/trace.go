package provenance

import (
	"cmp"
	"slices"
	"time"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// Record is what a trace reads: the log and the working tree of one project.
// Paths are relative to the project's root, with forward slashes.
type Record interface {
	// Edits lists the edits of a path, and the renames from it, oldest first.
	Edits(path string) ([]event.Event, error)
	// Text loads a blob.
	Text(blob event.Blob) (string, error)
	// Sharing lists, for each line, the paths with an edit that shows it, or one with
	// its [Fingerprint]. It may list too many, and may stop after 33.
	Sharing(lines []string) ([][]string, error)
	// TurnStart is when the turn that made an edit began.
	TurnStart(edit *event.Event) (time.Time, error)
	// Current is the text that a path holds now, in the form that the log would
	// keep, and whether there is a file.
	Current(path string) (text string, exists bool)
	// Earlier is a text that the path is known to have held before an edit of
	// another path.
	Earlier(path string, edit *event.Event) (text string, known bool)
}

// Index is what a Record may offer besides, to spare a trace from reading the files
// that are merely like the one asked about.
type Index interface {
	// Exists reports whether Current would find a file.
	Exists(path string) bool
	// MayHaveRemoved reports whether an edit of a path removed a line with this line's
	// [Fingerprint], or showed one as it deleted, renamed or rewrote the file.
	MayHaveRemoved(path, line string) bool
}

// File is the provenance of one file. It reads from its Record as questions need
// it, and is not safe for concurrent use.
type File struct {
	history *history
}

// Span is adjacent lines with one origin. Start and End count from 1 and include
// both ends. They are 0 for text that is known only from history.
type Span struct {
	Start, End int
	Lines      []string
	Origin
}

// Trace follows the file at path back through its edits.
func Trace(record Record, path string) (*File, error) {
	file, _ := Open(record, path)
	file.history.finish()
	return file, file.history.err
}

// Open is Trace for a few questions: it follows the file only as far back as each needs.
func Open(record Record, path string) (*File, error) {
	t := &tracer{
		record:     record,
		histories:  map[string]*history{},
		editsAt:    map[string][]event.Event{},
		turnStarts: map[string]time.Time{},
	}
	return t.openFile(path)
}

func (t *tracer) openFile(path string) (*File, error) {
	h := memo(t.histories, path, func() *history { return t.open(path) })
	return &File{h}, t.err
}

// Diff returns the line diff of two texts as numbered hunks with context. Line
// endings are no part of a line, so texts that differ only in them have no
// hunks. The work is bounded: past the bound the diff is correct but not minimal.
func Diff(before, after string) []event.Hunk { return linediff.Hunks(before, after) }

// Lines splits a text into the lines that this package numbers, without their
// line endings.
func Lines(text string) []string { return linediff.Split(text) }

// Fingerprint is equal for the lines that [Record.Sharing] must treat as one, and
// seldom for others. A line too short to tell files apart has none.
func Fingerprint(line string) (fingerprint uint32, ok bool) {
	return uint32(new(keyer).hash(line)), weigh(line) >= wordWeight
}

// Open opens another file of the same record, which shares what is worked out with this
// one. The two must not be used concurrently.
func (f *File) Open(path string) (*File, error) { return f.history.openFile(path) }

// Exists reports whether the file is on disk.
func (f *File) Exists() bool { return f.history.exists }

// Lines is the file as it is on disk or, if it is gone, its last recorded version.
// It is empty for a file that is known only from patches.
func (f *File) Lines() []string { return f.history.lastText }

// Edits lists the file's edits, newest first, under all the names that it has had.
func (f *File) Edits() ([]*event.Event, error) {
	h := f.history
	h.finish()
	edits := slices.Clone(h.edits[:cmp.Or(h.ownEdits, len(h.edits))])
	listed := map[string]bool{}
	for _, e := range edits {
		listed[e.ID] = true
	}

	// Lines may have come by way of another name, as from a branch that had not
	// renamed the file.
	for _, l := range h.last {
		if l.addedAt().isEdit() {
			continue
		}
		e := l.resolve().Edit
		if e == nil || listed[e.ID] {
			continue
		}
		listed[e.ID] = true
		if !h.historyOf(e.Edit.Path).exists {
			edits = append(edits, e)
		}
	}

	slices.SortStableFunc(edits, func(a, b *event.Event) int { return compareTimes(b, a) })
	return edits, h.err
}

// LastEdit is the newest of the file's edits, or nil if it has none.
func (f *File) LastEdit() *event.Event {
	h := f.history
	if len(h.edits) == 0 && h.walker != nil {
		pending := h.walker.pending
		if len(pending) > 0 {
			return &pending[len(pending)-1]
		}
		h.advance() // it may have had another name
	}
	if len(h.edits) == 0 {
		return nil
	}
	return h.edits[0]
}

// Spans gives the origins of the lines from start to end, as far as there are any.
func (f *File) Spans(start, end int) ([]Span, error) {
	var spans []Span
	for n := max(start, 1); n <= min(end, len(f.history.last)); n++ {
		spans = appendLine(spans, n, f.history.lastText[n-1], originOf(f.history.reach(f.history.last[n-1])))
	}
	return spans, f.history.err
}

func originOf(l *line) Origin {
	origin := l.resolve()
	r := l.removed.run
	if r != nil && (!r.wholeFile || r.edit().Edit.Op == event.Delete) {
		origin.RemovedBy = r.edit()
	}
	return origin
}

// appendLine adds line n, or a line without a number if n is 0.
func appendLine(spans []Span, n int, text string, origin Origin) []Span {
	last := len(spans) - 1
	if last >= 0 && spans[last].Origin == origin && spans[last].End == max(n-1, 0) {
		spans[last].End = n
		spans[last].Lines = append(spans[last].Lines, text)
		return spans
	}
	return append(spans, Span{Start: n, End: n, Lines: []string{text}, Origin: origin})
}
