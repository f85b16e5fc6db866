// Package search is the full-text index of the log, and the ranking over it.
//
// A store feeds the index through [Projection], and [Find] searches it. New
// documents are held in memory and written as a segment now and then.
// docs/reference/search.md describes what matches and how it ranks.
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
	Use              Use
	At               time.Time
	Project, Session string
	Texts            []string
}

// An Index is not safe for concurrent use.
type Index struct {
	storage Storage
	manifest
	tail *tail
	// table is loaded by the first search. So are the segments' directories.
	table   *table
	chunks  chunkCache
	scratch scratch
}

// Open reads the index in storage, which may be empty.
func Open(storage Storage) (*Index, error) {
	m, err := decodeManifest(storage.Get(manifestKey))
	if err != nil {
		return nil, err
	}
	return &Index{storage: storage, manifest: m, tail: newTail(m.end()), chunks: newChunkCache(storage)}, nil
}

// Add makes a document findable, unless the index is at its capacity of 268 million.
func (x *Index) Add(d Document) {
	if x.tail.end() == maxDocs-1 {
		return
	}
	number := slices.IndexFunc(categories[:], func(c category) bool { return c.kind == d.Kind && c.use == d.Use })
	if number < 0 || len(d.Texts) == 0 && d.Replaces == 0 {
		return
	}
	r := x.tail.add(row{
		position: d.Position, replaces: d.Replaces, at: d.At.UnixMilli(),
		thread: threadKey{d.Project, d.Session}, category: uint8(number),
	}, d.Texts)
	if x.table != nil {
		x.table.add(r)
	}
}

// Full reports whether the documents held in memory take too much of it.
func (x *Index) Full() bool { return x.tail.memory() >= tailMemory }

// Flush writes out the documents that are held in memory.
func (x *Index) Flush() error {
	if len(x.tail.rows) == 0 {
		return nil
	}
	x.replace(len(x.segments), x.tail)
	x.tail = newTail(x.end())
	for from := x.mergeable(); from >= 0; from = x.mergeable() {
		merged := newTail(x.segments[from].base)
		for _, s := range x.segments[from:] {
			if err := (segmentReader{s, &x.chunks}).copyInto(merged); err != nil {
				return err
			}
		}
		x.replace(from, merged)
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
func (x *Index) replace(from int, t *tail) {
	s, data := encodeSegment(t, x.nextID())
	for at := 0; at < len(data); at += chunkSize {
		x.storage.Set(chunkKey(s.id, at/chunkSize), data[at:min(at+chunkSize, len(data))])
	}
	for _, old := range x.segments[from:] {
		for at := 0; at < old.size; at += chunkSize {
			x.storage.Set(chunkKey(old.id, at/chunkSize), nil)
		}
	}
	x.segments = append(x.segments[:from:from], s)
	x.storage.Set(manifestKey, x.encode())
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
