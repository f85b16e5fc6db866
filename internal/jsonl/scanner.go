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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	// JSON is balanced, though perhaps not valid. It lasts until the next call of Next.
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
	in         *bufio.Reader
	transcoded bool
	// rest is the unread part of the current line, which ends at cursor.
	rest    []byte
	cursor  Cursor
	line    int
	tooLong bool
	// whole is the place after the last record that was not ErrUnfinished.
	whole Cursor
	err   error
}

// NewScanner reads from in, which is at the given place in its file.
func NewScanner(in io.Reader, at Cursor) *Scanner {
	const bufferSize = 256 << 10
	s := &Scanner{in: bufio.NewReaderSize(in, bufferSize), cursor: at, whole: at}
	if start, _ := s.in.Peek(2); at.Offset == 0 && len(start) == 2 {
		if order, wide := utf16Order(start); wide {
			decoded := transform.NewReader(s.in, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
			s.in, s.transcoded = bufio.NewReaderSize(decoded, bufferSize), true
		}
	}
	return s
}

func utf16Order(start []byte) (order unicode.Endianness, wide bool) {
	switch string(start) {
	case "\xFF\xFE", "{\x00":
		return unicode.LittleEndian, true
	case "\xFE\xFF", "\x00{":
		return unicode.BigEndian, true
	}
	return order, false
}

// Cursor is where to go on when the file has grown. A UTF-16 file can only be
// read from its start.
func (s *Scanner) Cursor() Cursor {
	if s.transcoded {
		return Cursor{}
	}
	return s.whole
}

// Err is the error that ended the reading early, if any.
func (s *Scanner) Err() error { return s.err }

// Next returns the next record, or false at the end.
func (s *Scanner) Next() (Record, bool) {
	for s.skipPadding(); len(s.rest) == 0; s.skipPadding() {
		if !s.readLine() {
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
