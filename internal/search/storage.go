package search

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// ErrDamaged means that the stored index cannot be read. The log is not affected.
var ErrDamaged = errors.New("the search index is damaged")

// Storage is the key-value store that holds the index.
type Storage interface {
	// Get returns nil for a key that has no value.
	Get(key []byte) ([]byte, error)
	// Write is durable when it returns. Only each single pair need be atomic.
	Write(pairs []Pair) error
}

// A Pair sets a key, or deletes it if the value is nil.
type Pair struct{ Key, Value []byte }

// chunkSize keeps values small enough for a store to hold them with their keys.
const chunkSize = 1000

func chunkKey(segment uint64, chunk int) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64([]byte{'c'}, segment), uint32(chunk))
}

func chunkPairs(segment uint64, data []byte) []Pair {
	var pairs []Pair
	for chunk := range slices.Chunk(data, chunkSize) {
		pairs = append(pairs, Pair{chunkKey(segment, len(pairs)), chunk})
	}
	return pairs
}

// maxCachedChunks is how many chunks are kept before all are dropped.
const maxCachedChunks = 2000

// A chunkCache reads ranges of segments' bytes. Chunks never change.
type chunkCache struct {
	storage Storage
	chunks  map[chunkID][]byte
}

type chunkID struct {
	segment uint64
	number  int
}

func (c *chunkCache) chunk(id chunkID) ([]byte, error) {
	if chunk, known := c.chunks[id]; known {
		return chunk, nil
	}
	chunk, err := c.storage.Get(chunkKey(id.segment, id.number))
	if err != nil {
		return nil, err
	}
	if c.chunks == nil || len(c.chunks) == maxCachedChunks {
		c.chunks = map[chunkID][]byte{}
	}
	c.chunks[id] = chunk
	return chunk, nil
}

func (c *chunkCache) read(segment uint64, start, end int) ([]byte, error) {
	var data []byte
	for start < end {
		number, offset := start/chunkSize, start%chunkSize
		chunk, err := c.chunk(chunkID{segment, number})
		if err != nil {
			return nil, err
		}
		size := min(end-start, chunkSize-offset)
		if len(chunk) < offset+size {
			return nil, fmt.Errorf("%w: chunk %d of segment %d is missing", ErrDamaged, number, segment)
		}
		if data == nil && start+size == end {
			return chunk[offset : offset+size], nil
		}
		data = append(data, chunk[offset:offset+size]...)
		start += size
	}
	return data, nil
}

// format changes with the layout and with the way that texts become terms. An
// index of another format is built again.
const format = 1

var manifestKey = []byte{'m'}

// A manifest says which segments make up the index. Writing it is what commits a change.
type manifest struct {
	// covered is the log position up to which the segments hold every document.
	covered  uint64
	segments []*segment
}

func (m *manifest) end() uint32 {
	if len(m.segments) == 0 {
		return 0
	}
	return m.segments[len(m.segments)-1].end()
}

func (m *manifest) nextID() uint64 {
	if len(m.segments) == 0 {
		return 0
	}
	return m.segments[len(m.segments)-1].id + 1
}

func (m *manifest) encode() []byte {
	data := binary.AppendUvarint([]byte{format}, m.covered)
	for _, s := range m.segments {
		data = binary.AppendUvarint(data, s.id)
		for _, field := range []int{int(s.docs), s.size, s.rows, s.directory, s.dictionary} {
			data = binary.AppendUvarint(data, uint64(field))
		}
	}
	return data
}

func decodeManifest(data []byte) (manifest, error) {
	d := decoder{data: data}
	if version := d.number(); version != format {
		return manifest{}, fmt.Errorf("%w: it has format %d, not %d", ErrDamaged, version, format)
	}
	m := manifest{covered: d.number()}
	for d.more() {
		s := &segment{id: d.number(), base: m.end()}
		s.docs = uint32(d.below(maxDocs - int(s.base)))
		s.size = d.below(math.MaxInt32)
		s.rows = d.below(s.size + 1)
		s.directory = d.below(s.rows + 1)
		s.dictionary = d.below(s.directory + 1)
		m.segments = append(m.segments, s)
	}
	return m, d.err
}
