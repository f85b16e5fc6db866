// Package text holds the few operations on plain text that every layer needs:
// decoding it, cutting it, and keeping it from driving a terminal.
package text

import (
	"strings"
	"unicode/utf8"
)

// Ellipsis marks a cut.
const Ellipsis = "…"

// Head is the first n characters of s.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for at := range s {
		if n <= 0 {
			return s[:at]
		}
		n--
	}
	return s
}

// Tail is the last n characters of s.
func Tail(s string, n int) string {
	at := len(s)
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(s[:at])
		at -= size
	}
	return s[at:]
}

// HeadBytes is the whole characters among the first n bytes of s.
func HeadBytes(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for back := 1; back < utf8.UTFMax && n > 0 && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:n]
}

// Shorten cuts s to n characters, of which the last is then an ellipsis.
func Shorten(s string, n int) string {
	if len(Head(s, n)) == len(s) {
		return s
	}
	return Head(s, n-1) + Ellipsis
}

// OneLine makes each run of white space in s one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// longestWord is how many bytes a cut gives up to fall between words. Some scripts
// have no spaces.
const longestWord = 30

// FirstWords is at most n characters from the start of s, in whole words.
func FirstWords(s string, n int) string {
	kept := Head(s, n)
	if kept == s {
		return s
	}
	if at := strings.LastIndexAny(s[:len(kept)+1], " \t\n"); at > 0 && len(kept)-at <= longestWord {
		return strings.TrimSpace(kept[:at])
	}
	return kept
}

// ShortenWords is FirstWords, with an ellipsis after it if it is not all of s.
func ShortenWords(s string, n int) string {
	kept := FirstWords(s, n)
	if kept == s {
		return s
	}
	return strings.TrimRight(kept, Ellipsis+"\n") + Ellipsis
}

// LastWords is at most n characters from the end of s, in whole words.
func LastWords(s string, n int) string {
	kept := Tail(s, n)
	if kept == s {
		return s
	}
	if at := strings.IndexAny(s[len(s)-len(kept)-1:], " \t\n"); at >= 0 && at < len(kept) && at <= longestWord {
		return strings.TrimSpace(kept[at:])
	}
	return kept
}

// Squeeze removes white space.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
