// Package jsonl splits a file into its JSON objects, however it was saved: one
// a line, two on a line or one over many lines, in UTF-8 or UTF-16, with damage
// in between.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// MaxRecordSize is the largest record, in bytes, that is read.
const MaxRecordSize = 128 << 20

// What can be wrong with a record.
var (
	ErrNotJSON = errors.New("not a JSON object")
	ErrTorn    = errors.New("the record is cut short")
	// ErrUnfinished is a record that the end of the file cuts short. Its writer
	// may yet finish it.
	ErrUnfinished = errors.New("the last record is cut short")
	ErrTooLong    = fmt.Errorf("the record is longer than %d MB", MaxRecordSize>>20)
)

// Record is one object, or one stretch of damage.
type Record struct {
	// JSON is balanced, though perhaps not valid. It lasts until the next record is read.
	JSON []byte
	// Line is the line on which the record begins, from 1.
	Line int
	// Damage, if set, says why there is no JSON.
	Damage error
}

// Cursor is a place between records.
type Cursor struct {
	Offset int64 `json:"offset"`
	// Lines is the number of line ends before Offset.
	Lines int `json:"lines"`
}

// Scanner reads records.
type Scanner struct {
	in *bufio.Reader
	// end is the offset in the file at which in ends, and done is set once it has.
	end  int64
	done bool
	// rest is the unread part of the current line, which ends at cursor.
	rest    []byte
	cursor  Cursor
	line    int
	tooLong bool
	// whole is the place after the last record that was not ErrUnfinished.
	whole Cursor
	err   error
}

// impliedMarks holds the byte order mark that goes with each UTF-16 form of an
// opening brace. JSON may leave the mark out (RFC 4627, section 3).
var impliedMarks = map[string]string{"{\x00": "\xFF\xFE", "\x00{": "\xFE\xFF"}

const bufferSize = 64 << 10

// NewScanner reads a file from a cursor up to the offset end.
func NewScanner(file io.ReaderAt, from Cursor, end int64) *Scanner {
	first, _ := io.ReadAll(io.NewSectionReader(file, 0, 2)) // the scanning reports a failure
	content := bufio.NewReaderSize(io.NewSectionReader(file, from.Offset, end-from.Offset), bufferSize)
	decoded := text.NewReader(io.MultiReader(strings.NewReader(impliedMarks[string(first)]), content))
	return &Scanner{in: bufio.NewReaderSize(decoded, bufferSize), end: end, cursor: from, whole: from}
}

// NewStreamScanner reads records that cannot be read on from a cursor, as in a compressed file.
func NewStreamScanner(stream io.Reader) *Scanner {
	return &Scanner{in: bufio.NewReaderSize(text.NewReader(stream), bufferSize)}
}

// Cursor is how far the records have been read. After the last it is where to go on when
// the file has grown: at its start, if offsets in its text are not offsets in the file.
func (s *Scanner) Cursor() Cursor {
	if s.done && s.cursor.Offset != s.end {
		return Cursor{}
	}
	return s.whole
}

// Err is the error that ended the reading early, if any.
func (s *Scanner) Err() error { return s.err }

// Records is an iterator over the records that are left.
func (s *Scanner) Records(yield func(Record) bool) {
	for {
		record, ok := s.next()
		if !ok || !yield(record) {
			return
		}
	}
}

func (s *Scanner) next() (Record, bool) {
	for s.skipPadding(); len(s.rest) == 0; s.skipPadding() {
		if !s.readLine() {
			s.done = true
			return Record{}, false
		}
		if s.tooLong {
			s.whole = s.cursor
			return Record{Line: s.line, Damage: ErrTooLong}, true
		}
	}
	record := Record{Line: s.line}
	record.JSON, record.Damage = s.object()
	if !errors.Is(record.Damage, ErrUnfinished) {
		s.whole = Cursor{s.cursor.Offset - int64(len(s.rest)), s.line - 1}
		if len(s.rest) == 0 {
			s.whole.Lines = s.cursor.Lines
		}
	}
	return record, true
}

func (s *Scanner) skipPadding() {
	trimmed := bytes.TrimLeft(s.rest, " \t\r\n\x00\uFEFF")
	s.line += bytes.Count(s.rest[:len(s.rest)-len(trimmed)], []byte("\n"))
	s.rest = trimmed
}

// object takes the object that rest begins with, reading more lines if it must.
func (s *Scanner) object() ([]byte, error) {
	if s.rest[0] != '{' {
		s.rest = recoverable(s.rest)
		return nil, ErrNotJSON
	}
	var depth balance
	var earlier []byte
	indented := len(bytes.TrimSpace(s.rest)) == 1
	for {
		line := s.rest
		if end := depth.scan(line); end > 0 {
			if s.rest = line[end:]; earlier == nil {
				return line[:end], nil
			}
			return append(earlier, line[:end]...), nil
		}
		s.rest = nil
		switch {
		case line[len(line)-1] != '\n':
			return nil, ErrUnfinished
		case len(earlier)+len(line) > MaxRecordSize:
			return nil, ErrTooLong
		case depth.inString:
			s.rest = recoverable(line)
			return nil, ErrTorn
		}
		earlier = append(earlier, line...)
		switch {
		case !s.readLine():
			if !indented && s.putBack(earlier) {
				return nil, ErrTorn
			}
			return nil, ErrUnfinished
		case s.tooLong:
			return nil, ErrTooLong
		case s.rest[0] == '{' && !indented:
			s.putBack(earlier)
			return nil, ErrTorn
		case isWholeRecord(s.rest):
			return nil, ErrTorn
		}
	}
}

// putBack unreads the whole record, if any, with which a torn one ends.
func (s *Scanner) putBack(torn []byte) bool {
	whole := recoverable(torn)
	if whole != nil {
		s.rest, s.line = slices.Concat(whole, s.rest), s.line-1
	}
	return whole != nil
}

func (s *Scanner) readLine() bool {
	s.rest, s.tooLong, s.line = nil, false, s.cursor.Lines+1
	var long []byte
	for {
		part, err := s.in.ReadSlice('\n')
		s.cursor.Offset += int64(len(part))
		if s.tooLong = s.tooLong || len(long)+len(part) > MaxRecordSize; s.tooLong {
			long, part = nil, nil
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, part...)
			continue
		}
		if s.rest = part; long != nil {
			long = append(long, part...)
			s.rest = long
		}
		if err == nil {
			s.cursor.Lines++
		} else if !errors.Is(err, io.EOF) {
			s.err = err
			return false
		}
		return len(s.rest) > 0 || s.tooLong
	}
}
