package search

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// flatten folds a text and reduces each run of white space to one space, which
// is all that an exact phrase ignores.
func flatten(text string) string {
	flat, _ := flattenUpTo(text, math.MaxInt)
	return strings.TrimSpace(string(flat))
}

// flattenUpTo stops once it has at least limit bytes, and says how much of the
// text it has read.
func flattenUpTo(text string, limit int) (flat []byte, read int) {
	flat = make([]byte, 0, len(text))
	for read < len(text) && len(flat) < limit {
		r, size := rune(text[read]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[read:])
		}
		switch {
		case r > ' ' && r < utf8.RuneSelf:
			if asciiClass[r] == upper {
				r += 'a' - 'A'
			}
			flat = append(flat, byte(r))
		case r == ' ' || unicode.IsSpace(r):
			if len(flat) == 0 || flat[len(flat)-1] != ' ' {
				flat = append(flat, ' ')
			}
		case r < ' ':
			size += escapeLength(text[read:])
			if size == 1 {
				flat = append(flat, byte(r))
			}
		default:
			flat = appendFoldedUnicode(flat, text[read:read+size])
		}
		read += size
	}
	return flat, read
}

// A span is a range of bytes in a text.
type span struct{ start, end int }

// findPhrase finds a flattened phrase in a text, but not inside a longer word.
func findPhrase(text, phrase string) (span, bool) {
	bytes, _ := flattenUpTo(text, math.MaxInt)
	flat := string(bytes)
	first, _ := classAt(phrase, 0)
	last := classBefore(phrase, len(phrase))
	for from := 0; from < len(flat); from++ {
		i := strings.Index(flat[from:], phrase)
		if i < 0 {
			break
		}
		from += i
		next, _ := classAt(flat, from+len(phrase))
		if first.inWord() && classBefore(flat, from).inWord() || last.inWord() && next.inWord() {
			continue
		}
		_, start := flattenUpTo(text, from)
		_, end := flattenUpTo(text, from+len(phrase))
		return span{end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace)), end}, true
	}
	return span{}, false
}
