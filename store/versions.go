package store

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/internal/delta"
)

// A version of a large file is stored as its difference from an earlier one: the
// nth after a whole text, from the one whose number is n without its lowest set
// bit. So reading any takes at most log2(n) steps, and each change is stored about
// half as many times.
const (
	// minDeltaText is the size below which a text is stored whole.
	minDeltaText = 8 << 10
	hashSize     = 16
)

// A storedDelta is the body of a frame: the text's hash, its base's, and the steps.
type storedDelta struct {
	hash, base string
	steps      []byte
}

func parseDelta(body []byte) (storedDelta, bool) {
	if len(body) < 2*hashSize {
		return storedDelta{}, false
	}
	return storedDelta{hex.EncodeToString(body[:hashSize]), hex.EncodeToString(body[hashSize : 2*hashSize]), body[2*hashSize:]}, true
}

// readBlob returns the text with a hash, if it and all its bases are there.
func readBlob(from blobSource, hash string) (string, bool) {
	var chain [][]byte
	text, generation, ok := storedBlob(from, hash)
	for ok && generation > 0 {
		d, parsed := parseDelta(text)
		if !parsed || len(chain) == 64 {
			return "", false
		}
		chain = append(chain, d.steps)
		text, generation, ok = storedBlob(from, d.base)
	}
	var rooms [2][]byte // each step reads one and writes the other
	for i, steps := range slices.Backward(chain) {
		if ok {
			text, ok = delta.Apply(rooms[i%2], text, steps, maxPageSize)
			rooms[i%2] = text
		}
	}
	if !ok {
		return "", false
	}
	return string(text), true
}

// A version is a blob's place among those of its file. Only a batch's own have text.
type version struct {
	generation uint64
	base, text string
}

// putContent stores an edit's Before, which comes first, or its After.
func (b *batch) putContent(e *event.Event, blob *event.Blob) {
	b.putBlob(blob, func() string {
		before := e.Edit.Before
		if before != nil && before != blob && before.Hash != "" {
			return before.Hash
		}
		return b.lastVersion(FileLine(e.Project, cmp.Or(e.Edit.From, e.Edit.Path)))
	})
	b.db.latest.Add(FileLine(e.Project, e.Edit.Path), blob.Hash)
}

// putInput stores the input of a tool that writes a file, which may hold all of it.
func (b *batch) putInput(e *event.Event, blob *event.Blob) {
	target := newLine("input", e.Project, e.Text)
	b.putBlob(blob, func() string {
		hash, _ := b.db.latest.Get(target)
		return hash
	})
	b.db.latest.Add(target, blob.Hash)
}

// lastVersion is the hash of a file's latest recorded content, or "".
func (b *batch) lastVersion(file Line) string {
	if hash, ok := b.db.latest.Get(file); ok {
		return hash
	}
	defer b.before.forgive()()
	const maxEdits = 16 // most edits have their content
	edits := 0
	for record := range b.before.Events(Range{Lines: []Line{file}, Backward: true}) {
		for _, content := range slices.Backward(record.Blobs()) {
			if content.Hash != "" {
				return content.Hash
			}
		}
		edits++
		if edits == maxEdits {
			break
		}
	}
	return ""
}

// encode returns the body of a text's frame: a delta if that saves half, or the text.
func (b *batch) encode(hash, text, previous string) (body string, stored version) {
	if previous == "" || len(text) > maxPageSize {
		return text, version{text: text}
	}
	defer b.before.forgive()()
	stored = version{text: text, base: previous}
	base := b.version(previous)
	stored.generation = base.generation + 1
	for base.generation > stored.generation&(stored.generation-1) {
		stored.base = base.base
		base = b.version(base.base)
	}
	if base.text == "" {
		base.text, _ = readBlob(b.before, stored.base) // nothing matches a base that is lost
	}

	header, _ := hex.DecodeString(hash + stored.base) // both were made from bytes
	encoded := delta.Append(header, base.text, text, len(text)/2)
	if encoded == nil {
		return text, version{text: text}
	}
	b.hasDelta = true
	return string(encoded), stored
}

func (b *batch) version(hash string) version {
	if added, ok := b.newBlobs[hash]; ok {
		return added
	}
	place, _ := b.before.blobPlace(hash)
	if place.generation == 0 {
		return version{}
	}
	body, generation, _ := storedBlob(b.before, hash)
	d, _ := parseDelta(body)
	return version{generation: generation, base: d.base}
}

// forgive returns a function that drops the errors of the reads made meanwhile. A
// damaged earlier version must not keep a new one from being stored whole.
func (v *View) forgive() func() {
	err := v.err
	return func() { v.err = err }
}
