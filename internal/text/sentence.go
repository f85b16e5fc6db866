package text

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// SentenceEnd is the offset after the first full stop that ends a sentence of at least
// shortest bytes, or -1.
func SentenceEnd(s string, shortest int) int {
	for at, r := range s {
		end := at + utf8.RuneLen(r)
		switch {
		case at < shortest:
		case r == '。' || r == '！' || r == '？':
			return end
		case (r == '.' || r == '!' || r == '?') && strings.HasPrefix(s[end:], " ") && !isAbbreviation(s[:at]):
			return end
		}
	}
	return -1
}

func isAbbreviation(before string) bool {
	last := before[strings.LastIndexAny(before, " (")+1:]
	return last == "e.g" || last == "i.e" || last == "vs" || last == "cf" || strings.HasSuffix(last, ".")
}

// Sentences gives those of a line, without the space around them.
func Sentences(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line != "" {
			end := SentenceEnd(line, 1)
			if end < 0 {
				end = len(line)
			}
			if !yield(strings.TrimSpace(line[:end])) {
				return
			}
			line = line[end:]
		}
	}
}
