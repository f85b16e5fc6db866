package jsonl

import "bytes"

// balance follows braces and strings to find where an object ends, without the
// cost of parsing it.
type balance struct {
	depth    int
	inString bool
}

// scan returns the offset just past the closing brace, or 0 if text has none.
func (b *balance) scan(text []byte) int {
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			if at = closingQuote(text, at); at < 0 {
				b.inString = true
				return 0
			}
		case '{':
			b.depth++
		case '}':
			if b.depth--; b.depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

func closingQuote(text []byte, opening int) int {
	for at := opening; ; {
		next := bytes.IndexByte(text[at+1:], '"')
		if next < 0 {
			return -1
		}
		at += 1 + next
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// recoverable finds the whole object, if any, with which a damaged line ends. A
// writer that crashed in mid-record leaves one there when it goes on.
func recoverable(line []byte) []byte {
	const maxTries = 32
	length := len(bytes.TrimRight(line, " \t\r\n"))
	for at, tries := 0, 0; tries < maxTries && at < length; tries++ {
		next := bytes.Index(line[at+1:], []byte(`{"`))
		if next < 0 {
			break
		}
		at += 1 + next
		if at+new(balance).scan(line[at:]) == length {
			return line[at:]
		}
	}
	return nil
}

// isWholeRecord tells a record of its own from a line of an indented object,
// which never begins a member's object at the margin and ends it too.
func isWholeRecord(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"`)) && new(balance).scan(line) == len(bytes.TrimRight(line, " \t\r\n"))
}
