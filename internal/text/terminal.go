package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// escapeSequence is a control sequence, a title or link, a choice of character set
// or a lone escape. One that the text cuts short runs to its end. The terminal
// libraries that know these build tables at start-up, which would slow every hook.
const escapeSequence = `\x1b(?:\[[^@-~]*[@-~]?|\][^\a\x1b]*\a?|\(.?|\\)?`

var (
	anyEscape     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(escapeSequence) })
	leadingEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + escapeSequence) })
)

// StripEscapes removes a terminal's colour codes and other escape sequences.
func StripEscapes(s string) string {
	if strings.IndexByte(s, '\x1b') < 0 {
		return s
	}
	return anyEscape().ReplaceAllLiteralString(s, "")
}

// EscapeLength is the length in bytes of the escape sequence that begins s, or 0.
func EscapeLength(s string) int {
	if s == "" || s[0] != '\x1b' {
		return 0
	}
	return len(leadingEscape().FindString(s))
}

// QuoteMark begins a line of recorded text that could otherwise pass for mindlog's own.
const QuoteMark = "│ "

// IsControl reports whether a character drives a terminal, breaks a line or reorders text.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// Visible replaces control characters, other than tabs, with their pictures, and
// the marks that reorder text with U+FFFD.
func Visible(s string) string {
	const controlPictures = 0x2400
	plain := 0
	for plain < len(s) && s[plain] >= ' ' && s[plain] < 0x7F {
		plain++
	}
	return s[:plain] + strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return r
		case r < ' ':
			return controlPictures + r
		case r >= 0x7F && IsControl(r):
			return utf8.RuneError
		}
		return r
	}, s[plain:])
}
