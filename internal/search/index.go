// Package search is the full-text index of the log, and the ranking over it.
//
// The index follows the log. New documents are held in memory and written as a
// segment now and then; after a crash, the log from Covered on is added again.
// docs/search.md describes what matches and how it ranks.
package search

import (
	"math/bits"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

const (
	// tailMemory is the size at which the tail is written out.
	tailMemory = 20 << 20
	// Every 1<<tierBits segments of like size are merged into one, unless that
	// would be larger than maxMerged. So a merge is never a long wait.
	tierBits  = 3
	maxMerged = 3 << 20
)

// A Document is one record of the log, as the index sees it.
type Document struct {
	// Position is at least 1, and rises from each document to the next.
	Position uint64
	// Replaces is the position of an earlier record of the same event, or 0.
	Replaces         uint64
	Kind             event.Kind
	At               time.Time
	Project, Session string
	Texts            []string
}

// An Index is not safe for concurrent use.
type Index struct {
	storage Storage
	manifest
	tail *tail
	// added is the position of the last document, written out or not.
	added uint64
	// table is loaded by the first search. So are the segments' directories.
	table   *table
	chunks  chunkCache
	scratch scratch
}

// Open reads the index in storage, which may be empty.
func Open(storage Storage) (*Index, error) {
	data, err := storage.Get(manifestKey)
	if err != nil {
		return nil, err
	}
	x := &Index{storage: storage, chunks: chunkCache{storage: storage}}
	if data != nil {
		if x.manifest, err = decodeManifest(data); err != nil {
			return nil, err
		}
	}
	x.tail, x.added = newTail(x.end()), x.covered
	return x, nil
}

// Covered is the position of the last document that was added.
func (x *Index) Covered() uint64 { return x.added }

// Add makes a document findable. One at a position already covered is ignored,
// and so is any past the index's capacity of 268 million.
func (x *Index) Add(d Document) {
	if d.Position <= x.added || x.tail.end() == maxDocs-1 {
		return
	}
	x.added = d.Position
	kind := slices.Index(kinds[:], d.Kind)
	if kind < 0 || len(d.Texts) == 0 && d.Replaces == 0 {
		return
	}
	r := x.tail.add(row{
		position: d.Position, replaces: d.Replaces, at: d.At.UnixMilli(),
		thread: threadKey{d.Project, d.Session}, kind: uint8(kind),
	}, d.Texts)
	if x.table != nil {
		x.table.add(r)
	}
}

// NeedsFlush reports whether the documents held in memory take too much of it.
func (x *Index) NeedsFlush() bool { return x.tail.memory() >= tailMemory }

// Flush writes out the documents that are held in memory.
func (x *Index) Flush() error {
	if len(x.tail.rows) == 0 {
		return nil
	}
	if err := x.replace(len(x.segments), x.tail); err != nil {
		return err
	}
	x.tail = newTail(x.end())
	for from := x.mergeable(); from >= 0; from = x.mergeable() {
		merged := newTail(x.segments[from].base)
		for _, s := range x.segments[from:] {
			if err := (segmentReader{s, &x.chunks}).copyInto(merged); err != nil {
				return err
			}
		}
		if err := x.replace(from, merged); err != nil {
			return err
		}
	}
	return nil
}

// mergeable finds the first of the newest segments that are due to become one,
// or -1. Smaller segments among them are swept up too.
func (x *Index) mergeable() int {
	size, tier, peers := 0, 0, 0
	for from, s := range slices.Backward(x.segments) {
		if size += s.size; size > maxMerged {
			break
		}
		if own := bits.Len(uint(s.size/chunkSize)) / tierBits; own > tier {
			tier, peers = own, 1
		} else if own == tier {
			peers++
		}
		if peers == 1<<tierBits {
			return from
		}
	}
	return -1
}

// replace writes a tail as a segment, in place of the segments from the given one on.
func (x *Index) replace(from int, t *tail) error {
	s, data := encodeSegment(t, x.nextID())
	if err := x.storage.Write(chunkPairs(s.id, data)); err != nil {
		return err
	}
	next := manifest{covered: x.added, segments: append(x.segments[:from:from], s)}
	if err := x.storage.Write([]Pair{{manifestKey, next.encode()}}); err != nil {
		return err
	}
	var unused []Pair
	for _, old := range x.segments[from:] {
		for chunk := 0; chunk*chunkSize < old.size; chunk++ {
			unused = append(unused, Pair{Key: chunkKey(old.id, chunk)})
		}
	}
	x.manifest = next
	if len(unused) == 0 {
		return nil
	}
	return x.storage.Write(unused)
}

// load readies the index for a search and returns a reader for each segment.
func (x *Index) load() ([]segmentReader, error) {
	readers := make([]segmentReader, len(x.segments))
	for i, s := range x.segments {
		readers[i] = segmentReader{s, &x.chunks}
		if s.blocks == nil {
			if err := readers[i].loadDirectory(); err != nil {
				return nil, err
			}
		}
	}
	if x.table != nil {
		return readers, nil
	}
	room := x.tail.end() + 1024
	t := &table{docs: make([]doc, 0, room), places: make([]place, 0, room), numbers: map[threadKey]uint32{}}
	for _, r := range readers {
		if err := r.eachRow(t.add); err != nil {
			return nil, err
		}
	}
	for _, r := range x.tail.rows {
		t.add(r)
	}
	x.table = t
	return readers, nil
}
