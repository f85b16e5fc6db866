package store

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/zstd"
)

// A page is a run of frames, compressed as one so that neighbours share their
// words. Larger pages take less disk, and longer to read one frame from.
const (
	recordPageSize = 64 << 10
	blobPageSize   = 256 << 10
	pageCacheSize  = 8 << 20
	// maxPageSize only guards against a damaged length.
	maxPageSize = 256 << 20
)

var errDamagedPage = errors.New("damaged page")

// frame is one record or one blob. A blob's frame has its generation for a position.
type frame struct {
	position uint64
	// replaces is the position of the same event's earlier record, or 0.
	replaces uint64
	body     []byte
}

func appendFrame[Body string | []byte](page []byte, position, replaces uint64, body Body) []byte {
	page = binary.AppendUvarint(page, position)
	page = binary.AppendUvarint(page, replaces)
	page = binary.AppendUvarint(page, uint64(len(body)))
	return append(page, body...)
}

// frames yields each frame of a page with the offset of its body.
func frames(page []byte) iter.Seq2[int, frame] {
	return func(yield func(int, frame) bool) {
		for at := 0; at < len(page); {
			var header [3]uint64
			for i := range header {
				value, size := binary.Uvarint(page[at:])
				if size <= 0 {
					return
				}
				header[i] = value
				at += size
			}
			if header[2] > uint64(len(page)-at) {
				return
			}
			end := at + int(header[2])
			if !yield(at, frame{header[0], header[1], page[at:end]}) {
				return
			}
			at = end
		}
	}
}

// The coders are pooled so that an idle process gives their tables back. Their
// options are constants, so making one cannot fail.
var (
	encoders = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return encoder
	}}
	decoders = sync.Pool{New: func() any {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxPageSize))
		return decoder
	}}
)

func compress(page []byte) []byte {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	stored := encoder.EncodeAll(page, make([]byte, 0, len(page)/3+valueLogThreshold))

	// A short page is padded with a frame that zstd skips. So every page is in the
	// value log, and the log outlives any table.
	padding := valueLogThreshold - len(stored)
	if padding > 0 {
		const skippableFrame = 0x184D2A50
		stored = binary.LittleEndian.AppendUint32(stored, skippableFrame)
		stored = binary.LittleEndian.AppendUint32(stored, uint32(padding))
		stored = append(stored, make([]byte, padding)...)
	}
	return stored
}

func decompress(stored []byte) ([]byte, error) {
	decoder := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(decoder)
	page, err := decoder.DecodeAll(stored, nil)
	if err != nil || len(stored) == 0 {
		return nil, errors.Join(errDamagedPage, err)
	}
	return page, nil
}

// pageCache keeps the most recently read pages, by key. Pages never change.
type pageCache struct {
	*lru.Cache[string, []byte]
	size atomic.Int64
}

func newPageCache() *pageCache {
	c := &pageCache{}
	c.Cache, _ = lru.NewWithEvict(math.MaxInt, func(_ string, page []byte) { c.size.Add(-int64(cap(page))) }) // fails only for a size of 0
	return c
}

func (c *pageCache) put(key, page []byte) {
	known, _ := c.ContainsOrAdd(string(key), page)
	if !known {
		c.size.Add(int64(cap(page)))
	}
	for c.size.Load() > pageCacheSize && c.Len() > 1 {
		c.RemoveOldest()
	}
}
