package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// Projection is to be given to store.OpenWith. It keeps each file's edits side by
// side, where the log has each in a page of its own, and the paths that have shown
// each line. So a trace reads only its own file, and the few that may be related.
var Projection projection.Projection = blameProjection{}

// The kinds of key. Each is followed by the store.Line of a file or a project.
const (
	// editKey, with the record's store.Key, leads to the record, compressed.
	editKey = 'e'
	// headerKey leads to a project's header.
	headerKey = 'h'
	// bucketKey, with a number, leads to sorted postings.
	bucketKey = 'b'
	// pathKey, with a path's hash, leads to the paths that have it.
	pathKey = 'p'
)

func keyOf(kind byte, line store.Line, rest ...byte) []byte {
	return slices.Concat([]byte{kind}, line[:], rest)
}

type blameProjection struct{}

func (blameProjection) Name() string { return "blame" }

// Version must rise whenever provenance.Fingerprint changes.
func (blameProjection) Version() int { return 4 }

func (blameProjection) Open(keys projection.Keys) (projection.Index, error) {
	return &indexer{keys: keys, edits: map[string][]byte{}, lines: map[string]*newLines{}}, nil
}

// indexer gathers many edits before it writes, since each touches many buckets.
type indexer struct {
	keys projection.Keys
	// edits has nil for a key that is to go, and lines is by project.
	edits map[string][]byte
	lines map[string]*newLines
	size  int
}

func (x *indexer) Add(log projection.Log, r *projection.Record) error {
	if r.Edit == nil {
		return nil
	}
	if r.Replaces != 0 {
		if earlier, ok := log.Record(r.Replaces); ok && earlier.Edit != nil {
			x.setEdit(earlier, nil)
		}
	}

	// The record as it is stored names its contents by their hashes.
	stored := *r
	if r.Edit.Before != nil || r.Edit.After != nil {
		var found bool
		if stored, found = log.Record(r.Position); !found {
			return nil // Verify reports the damage
		}
	}
	encoded, err := encodeEdit(stored.Event)
	if err != nil {
		return fmt.Errorf("encode edit %s: %w", r.ID, err)
	}
	x.setEdit(*r, encoded)

	postings := postingsOf(log, r.Edit)
	x.lines[r.Project].postings = append(x.lines[r.Project].postings, postings...)
	x.lines[r.Project].paths[r.Edit.Path] = true
	x.size += postingSize * len(postings)
	return nil
}

func (x *indexer) setEdit(r projection.Record, value []byte) {
	key := store.RecordOf(&r).Key()
	for _, path := range []string{r.Edit.Path, r.Edit.From} {
		if path != "" {
			x.edits[string(keyOf(editKey, store.FileLine(r.Project, path), key[:]...))] = value
			x.size += len(value)
		}
	}

	if x.lines[r.Project] == nil {
		x.lines[r.Project] = &newLines{paths: map[string]bool{}}
	}
	x.lines[r.Project].lastEdit = max(x.lines[r.Project].lastEdit, r.Position)
}

// postingsOf covers the lines of an edit's hunks or, if they cannot stand for it, of
// its whole contents.
func postingsOf(log projection.Log, edit *event.Edit) (postings []posting) {
	path := hashPath(edit.Path)
	add := func(line string, removed bool) {
		if fingerprint, ok := provenance.Fingerprint(line); ok {
			postings = append(postings, newPosting(fingerprint, path, removed))
		}
	}
	for _, hunk := range edit.Hunks {
		for _, signed := range hunk.Lines {
			add(signed[min(1, len(signed)):], strings.HasPrefix(signed, "-"))
		}
	}
	for _, content := range []*event.Blob{edit.Before, edit.After} {
		if content != nil && (len(edit.Hunks) == 0 || edit.Op == event.Rename) {
			for line := range strings.Lines(log.Text(*content)) {
				add(line, content == edit.Before)
			}
		}
	}

	slices.Sort(postings)
	postings = slices.Compact(postings)
	return postings[:min(len(postings), maxLinesOfEdit)]
}

func (x *indexer) Full() bool { return x.size >= 4<<20 }

func (x *indexer) Flush() error {
	for key, value := range x.edits {
		x.keys.Set([]byte(key), value)
	}
	for project, lines := range x.lines {
		openLineIndex(x.keys, project).merge(x.keys, lines)
	}
	clear(x.edits)
	clear(x.lines)
	x.size = 0
	return nil
}

// editsIn returns the edits of some files' lines, in the log's order.
func editsIn(view *store.View, lines []store.Line) ([]store.Record, error) {
	var records []store.Record
	head := view.Head()
	for _, line := range lines {
		for key, value := range view.Projection(Projection).Scan(keyOf(editKey, line), nil) {
			record := store.Record{Position: store.Key(key[1+len(line):]).Position()}
			if record.Position > head {
				// The projection has run ahead of the view, which may lack this edit's contents.
				return slices.Collect(view.Events(store.Range{Lines: lines})), nil
			}

			if err := decodeEdit(value, &record.Event); err != nil {
				return nil, fmt.Errorf("read record %d from the index (\"mindlog verify --rebuild\" mends it): %w", record.Position, err)
			}
			records = append(records, record)
		}
	}

	slices.SortFunc(records, func(a, b store.Record) int { return a.Key().Compare(b.Key()) })
	return slices.CompactFunc(records, func(a, b store.Record) bool { return a.Position == b.Position }), nil
}
