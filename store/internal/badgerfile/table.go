package badgerfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/klauspost/compress/s2"
	"google.golang.org/protobuf/proto"
)

// A table is a series of blocks, each compressed with Snappy, and then an index.
const (
	minBlockSize = 32
	maxBlockSize = 2 * maxKeySize
)

// ErrDamaged means that a folder's files are not as Badger left them.
var ErrDamaged = errors.New("the store is damaged")

func damaged(path, fault string) error {
	return fmt.Errorf("%w: %s %s", ErrDamaged, filepath.Base(path), fault)
}

// ReadTable visits the entries of each whole block of a table, even of one that
// has lost its index. It returns ErrDamaged if anything else is there.
func ReadTable(path string, visit func(Entry)) error {
	_, end, fault := readIndex(path)
	content, err := os.ReadFile(path)
	if fault == nil && int64(len(content)) >= end {
		content = content[:end]
	}

	room := make([]byte, maxBlockSize)
	for len(content) > 0 {
		length := snappyLength(content)
		if length > 0 && readBlock(content[:length], room, visit) {
			content = content[length:]
			continue
		}
		content = content[1:]
		if fault == nil {
			fault = damaged(path, "fails its checksum")
		}
	}
	return errors.Join(err, fault)
}

// readIndex returns the highest version in a table, and where its blocks end.
func readIndex(path string) (version uint64, end int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	if end, err = file.Seek(0, io.SeekEnd); err != nil {
		return 0, 0, err
	}

	// The index and then its checksum are each followed by their length.
	var parts [2][]byte
	for i := range parts {
		var length [4]byte
		_, err = file.ReadAt(length[:], end-4)
		size := int64(binary.BigEndian.Uint32(length[:]))
		if err != nil || size == 0 || size > end-4 {
			return 0, 0, damaged(path, "is cut short")
		}
		end -= 4 + size
		parts[i] = make([]byte, size)
		if _, err := file.ReadAt(parts[i], end); err != nil {
			return 0, 0, err
		}
	}
	if !matches(parts[1], parts[0]) {
		return 0, 0, damaged(path, "fails its checksum")
	}
	return fb.GetRootAsTableIndex(parts[1], 0).MaxVersion(), end, nil
}

func matches(data, encodedChecksum []byte) bool {
	var checksum pb.Checksum
	return proto.Unmarshal(encodedChecksum, &checksum) == nil && checksum.Algo == pb.Checksum_CRC32C && y.VerifyChecksum(data, &checksum) == nil
}

// snappyLength measures the compressed block that begins data, or returns 0.
// Snappy records only the length of what it decodes to.
func snappyLength(data []byte) int {
	size, at := binary.Uvarint(data)
	if at <= 0 || size < minBlockSize || size > maxBlockSize {
		return 0
	}
	for left := int(size); left != 0; {
		if left < 0 || at >= len(data) {
			return 0
		}
		kind := data[at] & 3
		length := int(data[at] >> 2)
		at++
		switch {
		case kind == 0 && length >= 60: // a literal whose length follows
			var long [8]byte
			at += copy(long[:length-59], data[at:])
			length = int(min(binary.LittleEndian.Uint64(long[:]), maxBlockSize))
			fallthrough
		case kind == 0:
			at += length + 1
		case left == int(size): // a copy of nothing
			return 0
		case kind == 1:
			length = length&7 + 3
			at++
		default:
			at += 2 * int(kind-1)
		}
		left -= length + 1
	}
	if at > len(data) {
		return 0
	}
	return at
}

// readBlock visits the entries of a block, if its checksum holds. The entries are
// followed by their offsets, their number, the checksum and its length.
func readBlock(compressed, room []byte, visit func(Entry)) bool {
	block, err := s2.Decode(room, compressed)
	if err != nil {
		return false
	}
	end := len(block) - 4
	checksumAt := end - int(binary.BigEndian.Uint32(block[end:]))
	if checksumAt < minBlockSize/2 || checksumAt >= end || !matches(block[:checksumAt], block[checksumAt:end]) {
		return false
	}

	count := int(binary.BigEndian.Uint32(block[checksumAt-4:]))
	offsetsAt := checksumAt - 4 - 4*count
	var first, key []byte
	for i := range count {
		end := offsetsAt
		if i+1 < count {
			end = int(binary.NativeEndian.Uint32(block[offsetsAt+4*(i+1):]))
		}
		entry := block[binary.NativeEndian.Uint32(block[offsetsAt+4*i:]):end]

		// A key is some of the block's first key, and then bytes of its own.
		shared := binary.NativeEndian.Uint16(entry)
		own := int(binary.NativeEndian.Uint16(entry[2:]))
		if i == 0 {
			first = entry[4 : 4+own]
		}
		key = append(append(key[:0], first[:shared]...), entry[4:4+own]...)
		var value y.ValueStruct
		value.Decode(entry[4+own:])
		visit(newEntry(value.Meta, key, value.Value))
	}
	return true
}
