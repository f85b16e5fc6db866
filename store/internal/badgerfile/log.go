// Package badgerfile reads Badger's files without Badger, which panics at some
// kinds of damage and deletes what it cannot account for.
//
// A folder holds tables (.sst), the MANIFEST that lists them, the write-ahead logs
// (.mem) of what is in no table yet, and value logs (.vlog), which have each large
// value together with its key. Every entry of a log and every block of a table
// has a checksum, so reading goes on past a damaged one.
package badgerfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"github.com/dgraph-io/badger/v4/y"
)

const (
	// logHeaderSize is that of an encryption key's id, always 0 here, and a nonce.
	logHeaderSize = 20
	// entryHeaderSize is at most two bytes of flags, two lengths and an expiry of 0.
	entryHeaderSize = 2 + 2*binary.MaxVarintLen32 + 1
	versionSize     = 8
	maxKeySize      = 1 << 16
)

// Badger's flags of an entry.
const (
	flagDeleted = 1 << 0
	flagPointer = 1 << 1
	flagInTxn   = 1 << 6
	flagEndsTxn = 1 << 7
)

// An Entry is one version of a key. Its bytes last until the next is read.
type Entry struct {
	Key, Value []byte
	Version    uint64
	// Offset is where Value begins in a log.
	Offset int64
	flags  byte
}

// Deleted reports whether the entry deletes its key.
func (e Entry) Deleted() bool { return e.flags&flagDeleted != 0 }

// Pointer reports whether the value only says where in a value log the real one is.
func (e Entry) Pointer() bool { return e.flags&flagPointer != 0 }

func newEntry(flags byte, key, value []byte) Entry {
	return Entry{Key: key[:len(key)-versionSize], Version: y.ParseTs(key), Value: value, flags: flags}
}

// A Gap is a stretch of a file that cannot be read.
type Gap struct{ Start, End int64 }

// ReadLog visits each whole entry of a value log or a write-ahead log. The zeros
// that fill the rest of a log that was never closed are no gap.
func ReadLog(path string, visit func(Entry)) (gaps []Gap, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}

	log := logReader{file: file, at: logHeaderSize, size: info.Size()}
	log.buffered = bufio.NewReaderSize(io.NewSectionReader(file, log.at, log.size), int(min(log.size, 1<<20)))
	for gap := (Gap{log.at, log.at}); ; {
		entry, length := log.entry()
		if length == 0 && log.at < log.size {
			zeros, err := log.skip()
			if err != nil {
				return append(gaps, Gap{gap.Start, log.size}), err
			}
			if !zeros {
				gap.End = log.at
			}
			continue
		}
		if length > 0 {
			gap.End = log.at
		}
		if gap.End > gap.Start {
			gaps = append(gaps, gap)
		}
		if length == 0 {
			return gaps, nil
		}
		visit(entry)
		log.advance(length)
		gap = Gap{log.at, log.at}
	}
}

type logReader struct {
	file     *os.File
	buffered *bufio.Reader
	at, size int64
}

func (r *logReader) advance(length int) {
	_, _ = r.buffered.Discard(length) // the next read meets the same error
	r.at += int64(length)
}

var zeros [4096]byte

// skip passes one byte, or a run of zeros at which no entry can begin.
func (r *logReader) skip() (wasZero bool, err error) {
	next, err := r.buffered.Peek(min(len(zeros), r.buffered.Size()))
	if len(next) == 0 {
		return false, errors.Join(io.ErrUnexpectedEOF, err)
	}
	length := 1
	if bytes.Equal(next, zeros[:len(next)]) {
		length = max(len(next)-2, 1) // an entry's flags may be zeros
	}
	wasZero = next[0] == 0
	r.advance(length)
	return wasZero, nil
}

// entry reads the entry at the reader's place. Its length is 0 if none is there.
func (r *logReader) entry() (entry Entry, length int) {
	header, _ := r.buffered.Peek(entryHeaderSize) // a short one fails below
	if len(header) < entryHeaderSize || header[0]&^(flagDeleted|flagPointer|flagInTxn|flagEndsTxn) != 0 {
		return Entry{}, 0
	}
	keyAt := 2
	var keySize, valueSize, expiry uint64
	for _, field := range []*uint64{&keySize, &valueSize, &expiry} {
		n, size := binary.Uvarint(header[keyAt:])
		if size <= 0 {
			return Entry{}, 0
		}
		*field = n
		keyAt += size
	}
	if keySize <= versionSize || keySize > maxKeySize || valueSize > uint64(r.size-r.at) || expiry != 0 {
		return Entry{}, 0
	}

	valueAt := keyAt + int(keySize)
	end := valueAt + int(valueSize)
	whole, err := r.buffered.Peek(end + crc32.Size)
	if errors.Is(err, bufio.ErrBufferFull) {
		whole = make([]byte, end+crc32.Size)
		_, err = r.file.ReadAt(whole, r.at)
	}
	if err != nil || crc32.Checksum(whole[:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(whole[end:]) {
		return Entry{}, 0
	}
	entry = newEntry(whole[0], whole[keyAt:valueAt], whole[valueAt:end])
	entry.Offset = r.at + int64(valueAt)
	return entry, len(whole)
}
