package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const markerStart = "[redacted:"

// marker stands for a secret. Its digits tell two secrets apart, so that a line
// whose password was changed does not keep its author. A short secret may be
// guessable, and gets too few digits to confirm a guess.
func marker(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	size := 1
	if len(secret) >= 32 {
		size = 3
	}
	return markerStart + hex.EncodeToString(sum[:size]) + "]"
}

type span struct{ start, end int }

// A scan gathers the secrets of one text. No span holds a line end.
type scan struct {
	text  string
	found []span
	// rows are those of the last table that was read. None of them heads another.
	rows span
	// decoded means that the text came out of base64.
	decoded bool
}

// builtIn applies all of this package's own rules.
func (s *scan) builtIn() {
	starts := wordStarts().offsetsIn(s.text)
	s.assignments()
	s.mentions(starts)
	s.manifests()
	s.phrases(starts)
	s.tokens()
	s.keyBlocks()
}

func (s *scan) add(start, end int) {
	if start < end {
		s.found = append(s.found, span{start, end})
	}
}

// addWhole is add for a value that was read only up to a limit, and may go on past it.
func (s *scan) addWhole(start, end, limit int) {
	if end == limit {
		end = skip(s.text, end, tokenChar)
	}
	s.add(start, end)
}

// isTaken reports whether an offset lies in the secret that was found last.
func (s *scan) isTaken(at int) bool {
	last := len(s.found) - 1
	return last >= 0 && s.found[last].start <= at && at < s.found[last].end
}

// secrets returns what was found in order, merged, and without the markers that
// the text already has.
func (s *scan) secrets() []span {
	if len(s.found) == 0 {
		return nil
	}
	slices.SortFunc(s.found, func(a, b span) int { return a.start - b.start })
	merged := s.found[:1]
	for _, next := range s.found[1:] {
		last := &merged[len(merged)-1]
		if next.start < last.end {
			last.end = max(last.end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return subtract(merged, ownWords().FindAllStringIndex(s.text, -1))
}

// ownWords matches the markers that a text already has.
var ownWords = lazyRegexp(`\[(?:redacted:[[:xdigit:]]{1,6}|secret-file)\]`)

func subtract(spans []span, holes [][]int) []span {
	var rest []span
	for _, s := range spans {
		for len(holes) > 0 && holes[0][1] <= s.start {
			holes = holes[1:]
		}
		for _, hole := range holes {
			if hole[0] >= s.end {
				break
			}
			if hole[0] > s.start {
				rest = append(rest, span{s.start, hole[0]})
			}
			s.start = hole[1]
		}
		if s.start < s.end {
			rest = append(rest, s)
		}
	}
	return rest
}

func replace(text string, secrets []span) string {
	var result strings.Builder
	result.Grow(len(text))
	copied := 0
	for _, secret := range secrets {
		result.WriteString(text[copied:secret.start])
		result.WriteString(marker(text[secret.start:secret.end]))
		copied = secret.end
	}
	result.WriteString(text[copied:])
	return result.String()
}

// eachLine applies one of the user's patterns.
func (s *scan) eachLine(pattern *regexp.Regexp) {
	prefix, _ := pattern.LiteralPrefix()
	if !strings.Contains(s.text, prefix) {
		return
	}
	at := 0
	for line := range strings.Lines(s.text) {
		for _, match := range pattern.FindAllStringSubmatchIndex(strings.TrimRight(line, "\r\n"), -1) {
			secret := firstGroup(match)
			s.add(at+secret.start, at+secret.end)
		}
		at += len(line)
	}
}

// firstGroup is the first group that matched something, or else the whole match.
func firstGroup(match []int) span {
	for i := 2; i < len(match); i += 2 {
		if match[i] < match[i+1] {
			return span{match[i], match[i+1]}
		}
	}
	return span{match[0], match[1]}
}

// before returns the offset at most limit bytes before at, on the same line.
func (s *scan) before(at, limit int) int {
	start := max(0, at-limit)
	return start + strings.LastIndexByte(s.text[start:at], '\n') + 1
}

// rest returns at most limit bytes from at, up to the line's end.
func (s *scan) rest(at, limit int) string {
	rest := upTo(s.text[at:min(len(s.text), at+limit)], "\n")
	return strings.TrimSuffix(rest, "\r")
}

// wordStarts lets one pass over a text serve both the names and the phrases.
var wordStarts = sync.OnceValue(func() *startSet { return nameStems().possible.union(&phraseRules().possible) })
