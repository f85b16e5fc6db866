package search

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/mindlog/mindlog/store/projection"
)

// ErrDamaged means that the stored index cannot be read. The log is not affected.
var ErrDamaged = projection.ErrDamaged

// Storage is the part of projection.Keys that the index needs.
type Storage interface {
	Get(key []byte) []byte
	Set(key, value []byte)
}

// chunkSize keeps values small enough for a store to hold them with their keys.
const chunkSize = 1000

func chunkKey(segment uint64, chunk int) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64([]byte{'c'}, segment), uint32(chunk))
}

const maxCachedChunks = 2000

// A chunkCache reads ranges of segments' bytes. Chunks never change.
type chunkCache struct {
	storage Storage
	chunks  *simplelru.LRU[string, []byte]
}

func newChunkCache(storage Storage) chunkCache {
	chunks, _ := simplelru.NewLRU[string, []byte](maxCachedChunks, nil) // fails only for a size of 0
	return chunkCache{storage, chunks}
}

func (c *chunkCache) read(segment uint64, start, end int) ([]byte, error) {
	var data []byte
	for start < end {
		number, offset := start/chunkSize, start%chunkSize
		key := chunkKey(segment, number)
		chunk, cached := c.chunks.Get(string(key))
		if !cached {
			chunk = c.storage.Get(key)
			c.chunks.Add(string(key), chunk)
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

var manifestKey = []byte{'m'}

// A manifest says which segments make up the index.
type manifest struct {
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
	var data []byte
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
	var m manifest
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
