package redact

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A class is a set of bytes.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	hexDigit
	joiner     // - _ .
	base64Sign // + / =
	tilde
	nonASCII

	letter     = lower | upper
	alnum      = letter | digit
	nameChar   = alnum | joiner
	base64Char = alnum | base64Sign
	tokenChar  = alnum | joiner | base64Sign | tilde
)

var classes = func() (table [256]class) {
	for c, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		hexDigit: "0123456789abcdefABCDEF", joiner: "-_.", base64Sign: "+/=", tilde: "~",
	} {
		for _, member := range []byte(members) {
			table[member] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = nonASCII
	}
	return table
}()

func is(b byte, c class) bool { return classes[b]&c != 0 }

// skip returns the first offset from at that is not of the class.
func skip(text string, at int, c class) int {
	for at < len(text) && is(text[at], c) {
		at++
	}
	return at
}

// skipBack returns where the bytes of the class that end at at begin.
func skipBack(text string, at int, c class) int {
	for at > 0 && is(text[at-1], c) {
		at--
	}
	return at
}

func all(text string, c class) bool { return skip(text, 0, c) == len(text) }

func count(text string, c class) (n int) {
	for i := range len(text) {
		if is(text[i], c) {
			n++
		}
	}
	return n
}

// afterEscape moves the start of a word past the n of a \n that precedes it.
func afterEscape(text string, start int) int {
	if start > 0 && start < len(text) && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
		return start + 1
	}
	return start
}

func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			distance := strings.Index(text[at:], part)
			at += distance
			if distance < 0 || !yield(at) {
				return
			}
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// lazyRegexp compiles a pattern at its first use, so that a process pays only for the rules that it needs.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// upTo is what precedes the first of the given characters.
func upTo(text, stops string) string {
	end := strings.IndexAny(text, stops)
	if end < 0 {
		return text
	}
	return text[:end]
}

// wordy reports whether a text reads like words or an identifier rather than
// like something drawn at random.
func wordy(text string) bool {
	var inWords, others, numbers int
	for at := 0; at < len(text); {
		end := at + 1
		switch {
		case is(text[at], digit):
			end = skip(text, at, digit)
			numbers++
			others += end - at
		case is(text[at], letter):
			end = wordEnd(text, at)
			standsAlone := (at == 0 || !is(text[at-1], alnum)) && (end == len(text) || !is(text[end], alnum))
			if pronounceable(text[at:end]) || standsAlone && end-at <= 4 {
				inWords += end - at
			} else {
				others += end - at
			}
		}
		at = end
	}
	return inWords >= 3*others && numbers <= 1+len(text)/24
}

// wordEnd splits at changes of case, as in parseHTTPRequest.
func wordEnd(text string, at int) int {
	end := skip(text, at, upper)
	if end-at <= 1 {
		return skip(text, end, lower)
	}
	if end < len(text) && is(text[end], lower) {
		return end - 1
	}
	return end
}

func pronounceable(word string) bool {
	if len(word) < 3 || len(word) > 18 {
		return false
	}
	vowels := 0
	consonants := 0
	for i := range len(word) {
		consonants++
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			vowels++
			consonants = 0
		} else if consonants > 4 {
			return false
		}
	}
	return vowels > 0
}

// isIdentity reports whether a text has the shape of a hash or a UUID.
func isIdentity(text string) bool {
	if len(text) == 36 && strings.Count(text, "-") == 4 {
		return count(text, hexDigit) == 32
	}
	return all(text, hexDigit)
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
