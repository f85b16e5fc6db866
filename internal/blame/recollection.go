package blame

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// A saved blame answers for a line while the file has no other edits, and the line's
// block is unchanged: on disk, and in its relations to other files.
const (
	blockLines = 16
	// blockMargin is how many lines on each side count as part of a block.
	blockMargin = 4
	// mostRelated files may show a line that is evidence of a move.
	mostRelated = 8
	hashSize    = 4
	// changed is the saved index of a line that is new, or close to a change.
	changed = -1
)

func hashOf(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

func hashLines(lines []string) []byte {
	hashes := make([]byte, 0, hashSize*len(lines))
	for _, line := range lines {
		hashes = binary.BigEndian.AppendUint32(hashes, hashOf(line))
	}
	return hashes
}

func extentOf(block, lines int) (lo, hi int) {
	return max(block*blockLines-blockMargin, 0), min((block+1)*blockLines+blockMargin, lines)
}

// basis changes with a file's edits, and with the release whose rules judge them.
func (r *record) basis(path string) uint64 {
	return xxhash.Sum64String(version.Version) + r.editsHash(path)
}

// relations changes when lines may have come from elsewhere after all: another file
// shows one, or a file that does is edited, changes in size or goes.
func (r *record) relations(path string, lines []string) (sum uint64) {
	related := map[string]bool{}
	for _, line := range lines {
		showing := r.search.pathsShowing(line)
		for _, other := range showing {
			if other != path && len(showing) <= mostRelated && !related[other] {
				related[other] = true
				sum += xxhash.Sum64String(fmt.Sprintln(other, r.editsHash(other), r.size(other)))
			}
		}
	}
	return sum
}

func (r *record) editsHash(path string) uint64 {
	sum, known := r.editsHashes[path]
	if !known {
		for key := range r.View.Keys(r.EditsOf(path)) {
			sum += xxhash.Sum64(key[:])
		}
		r.editsHashes[path] = sum
	}
	return sum
}

// recollection is a saved blame, laid over the file as it is now.
type recollection struct {
	*saved
	file   *File
	hashes []byte
	// indexes has each line's index in the saved version, or changed.
	indexes []int
	// holds has the verdict on each block that has been looked at.
	holds map[int]bool
}

// recall returns nil if nothing that is saved applies to the file.
func (f *File) recall() *recollection {
	r, known := f.record.recollections[f.Path]
	if !known {
		r = f.newRecollection()
		f.record.recollections[f.Path] = r
	}
	return r
}

func (f *File) newRecollection() *recollection {
	if !f.canBeSaved() {
		return nil
	}
	s := f.cache.load(f.Place)
	if s == nil || s.Basis != f.record.basis(f.Path) {
		return nil
	}

	r := &recollection{saved: s, file: f, hashes: hashLines(f.Lines()), holds: map[int]bool{}}
	if !bytes.Equal(r.hashes, s.Lines) && f.isRecordedVersion() {
		return nil // as after a checkout: its lines are that version's, however alike the saved ones
	}
	r.indexes = align(s.Lines, r.hashes)
	return r
}

func (f *File) isRecordedVersion() bool {
	address := versionName(&event.Blob{Text: f.record.read(f.Path).text})
	edits, err := f.record.Edits(f.Path)
	return err != nil || slices.ContainsFunc(edits, func(e event.Event) bool {
		return versionName(e.Edit.Before) == address || versionName(e.Edit.After) == address
	})
}

// align gives, for each of the newer lines' hashes, its index among the older.
func align(older, newer []byte) []int {
	var hunks []event.Hunk
	if !bytes.Equal(older, newer) {
		hunks = provenance.Diff(asText(older), asText(newer))
	}

	indexes := make([]int, 0, len(newer)/hashSize)
	old := 0
	keepUntil := func(end int) {
		for ; len(indexes) < end; old++ {
			indexes = append(indexes, old)
		}
	}
	for _, hunk := range hunks {
		keepUntil(hunk.NewStart - 1)
		for _, signed := range hunk.Lines {
			if signed[0] != '-' {
				indexes = append(indexes, changed)
			}
			if signed[0] != '+' {
				old++
			}
		}
	}
	keepUntil(len(newer) / hashSize)
	return indexes
}

func asText(hashes []byte) string {
	var text strings.Builder
	for hash := range slices.Chunk(hashes, hashSize) {
		fmt.Fprintf(&text, "%x\n", hash)
	}
	return text.String()
}

// isWhole reports whether saving the file again would change nothing.
func (r *recollection) isWhole() bool {
	return r != nil && bytes.Equal(r.hashes, r.Lines) && r.covers(1, len(r.indexes))
}

// covers reports whether the saved blame answers for the lines from start to end.
func (r *recollection) covers(start, end int) bool {
	if r == nil {
		return false
	}
	for i := start - 1; i < end; i++ {
		if r.indexes[i] == changed || !r.blockHolds(r.indexes[i]/blockLines, i-r.indexes[i]) {
			return false
		}
	}
	return true
}

// blockHolds judges a block that now stands some lines further down.
func (r *recollection) blockHolds(block, shift int) bool {
	holds, known := r.holds[block]
	if !known {
		lo, hi := extentOf(block, len(r.Lines)/hashSize)
		holds = lo+shift >= 0 && hi+shift <= len(r.indexes) &&
			bytes.Equal(r.Lines[lo*hashSize:hi*hashSize], r.hashes[(lo+shift)*hashSize:(hi+shift)*hashSize]) &&
			r.Relations[block] == r.file.record.relations(r.file.Path, r.file.Lines()[lo+shift:hi+shift])
		r.holds[block] = holds
	}
	return holds
}

// originOf is that of a covered line.
func (r *recollection) originOf(line int) savedOrigin {
	return r.Spans[sort.Search(len(r.Spans), func(i int) bool { return r.Spans[i].End > r.indexes[line-1] })].savedOrigin
}

// edit is nil for no id, and for an edit that the log no longer has.
func (r *recollection) edit(id string) *event.Event {
	if id == "" {
		return nil
	}
	edits, _ := r.file.record.Edits(r.Paths[id]) // the trace that takes over meets the error again
	for i := range edits {
		if edits[i].ID == id {
			return &edits[i]
		}
	}
	return nil
}

// spans is File.Spans for lines that the file has.
func (r *recollection) spans(start, end int) (spans []provenance.Span, ok bool) {
	if !r.covers(start, end) {
		return nil, false
	}

	ok = true
	edit := func(id string) *event.Event {
		e := r.edit(id)
		ok = ok && (e != nil || id == "")
		return e
	}
	var previous savedOrigin
	for line := start; line <= end; line++ {
		o := r.originOf(line)
		o.Replaces = ""
		if o != previous {
			origin := provenance.Origin{Kind: o.Kind, Edit: edit(o.Edit), SeenIn: edit(o.SeenIn), Candidate: edit(o.Candidate), MovedBy: edit(o.MovedBy), CutBy: edit(o.CutBy)}
			spans = append(spans, provenance.Span{Start: line, Origin: origin})
		}
		previous = o

		last := &spans[len(spans)-1]
		last.End = line
		last.Lines = append(last.Lines, r.file.Lines()[line-1])
	}
	return spans, ok
}

// Spans is that of the trace. It follows the file back only if no saved blame answers.
func (f *File) Spans(start, end int) ([]provenance.Span, error) {
	if spans, ok := f.recall().spans(max(start, 1), min(end, len(f.Lines()))); ok {
		return spans, nil
	}
	if f.canBeSaved() {
		f.cache.Outdated.Add(f.Absolute(f.Path))
	}
	return f.File.Spans(start, end)
}

// Replaced is that of the trace, and is answered as Spans is.
func (f *File) Replaced(span provenance.Span) *event.Event {
	r := f.recall()
	if span.Start == 0 || !r.covers(span.Start, span.End) {
		return f.File.Replaced(span)
	}
	for line := span.Start; line <= span.End; line++ {
		if e := r.edit(r.originOf(line).Replaces); e != nil {
			return e
		}
	}
	return nil
}
