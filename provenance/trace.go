package provenance

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// Record is what a trace reads: the log and the working tree of one project.
// Paths are relative to the project's root, with forward slashes.
type Record interface {
	// Edits lists the edits of a path, and the renames from it, oldest first.
	Edits(path string) ([]event.Event, error)
	// Text loads a blob.
	Text(blob event.Blob) (string, error)
	// Sharing lists, for each line, the paths with an edit that shows it, whatever
	// its white space. It may list too many.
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

// File is the provenance of one file. It reads from its Record as questions need
// it, and is not safe for concurrent use.
type File struct {
	trail *trail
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
	tr := &tracer{record: record, trails: map[string]*trail{}, known: map[string][]event.Event{}, turns: map[string]time.Time{},
		removed: map[string]map[uint64]bool{}}
	return &File{tr.trailOf(path)}, tr.err
}

// Exists reports whether the file is on disk.
func (f *File) Exists() bool { return f.trail.exists }

// Lines is the file as it is on disk or, if it is gone, its last recorded version.
// It is empty for a file that is known only from patches.
func (f *File) Lines() []string { return f.trail.lastText }

// Edits lists the file's edits, newest first, under all the names that it has had.
func (f *File) Edits() ([]*event.Event, error) {
	t := f.trail
	edits := slices.Clone(t.edits[:cmp.Or(t.ownEdits, len(t.edits))])
	listed := map[string]bool{}
	for _, e := range edits {
		listed[e.ID] = true
	}
	// Lines may have come by way of another name, as from a branch that had not
	// renamed the file.
	for _, l := range t.last {
		if l.born().isEdit() {
			continue
		}
		if e := l.resolve().Edit; e != nil && !listed[e.ID] {
			if listed[e.ID] = true; !t.trailOf(e.Edit.Path).exists {
				edits = append(edits, e)
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b *event.Event) int { return compareTimes(b, a) })
	return edits, t.err
}

// LastEdit is the newest of the file's edits, or nil if it has none.
func (f *File) LastEdit() *event.Event {
	if len(f.trail.edits) == 0 {
		return nil
	}
	return f.trail.edits[0]
}

// Spans gives the origins of the lines from start to end, as far as there are any.
func (f *File) Spans(start, end int) ([]Span, error) {
	var spans []Span
	for n := max(start, 1); n <= min(end, len(f.trail.last)); n++ {
		spans = appendLine(spans, n, f.trail.lastText[n-1], originOf(f.trail.last[n-1]))
	}
	return spans, f.trail.err
}

func originOf(l *line) Origin {
	origin := l.resolve()
	if r := l.death.run; r != nil && (!r.wholeFile || r.edit().Edit.Op == event.Delete) {
		origin.RemovedBy = r.edit()
	}
	return origin
}

// appendLine adds line n, or a line without a number if n is 0.
func appendLine(spans []Span, n int, text string, origin Origin) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].Origin == origin && spans[last].End == max(n-1, 0) {
		spans[last].End, spans[last].Lines = n, append(spans[last].Lines, text)
		return spans
	}
	return append(spans, Span{Start: n, End: n, Lines: []string{text}, Origin: origin})
}

// tracer holds what the trails of one question share. The first error of the
// record sticks, and fails every answer.
type tracer struct {
	record Record
	trails map[string]*trail
	known  map[string][]event.Event
	turns  map[string]time.Time
	// removed holds, by path, the keys of the lines that its edits removed.
	removed map[string]map[uint64]bool
	err     error
}

func (tr *tracer) newTrail(path string) *trail {
	tr.trails[path] = &trail{tracer: tr, path: path, rivalled: math.MaxInt, sharers: map[uint64][]string{},
		pasted: map[int]map[uint64]bool{}}
	return tr.trails[path]
}

func (tr *tracer) fail(err error) {
	if tr.err == nil {
		tr.err = err
	}
}

func (tr *tracer) editsOf(path string) []event.Event {
	edits, ok := tr.known[path]
	if !ok {
		var err error
		edits, err = tr.record.Edits(path)
		tr.known[path] = edits
		tr.fail(err)
	}
	return edits
}

func (tr *tracer) text(blob event.Blob) string {
	if blob.Text != "" || blob.Empty() {
		return blob.Text
	}
	text, err := tr.record.Text(blob)
	tr.fail(err)
	return text
}
