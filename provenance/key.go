package provenance

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// Evidence is weighed in letters and digits, as git weighs moved lines.
const (
	// wordWeight is the least that tells one line from another.
	wordWeight = 4
	// phraseWeight is unlikely to recur close by.
	phraseWeight = 12
	// lineWeight is unlikely to be written twice in one file by chance.
	lineWeight = 20
	// blockWeight is unlikely to be written twice in one project by chance, if it
	// is spread over several lines, and longLineWeight if it is not.
	blockWeight    = 30
	longLineWeight = 40
)

// weigh counts the letters and digits of some lines.
func weigh(lines ...string) int {
	weight := 0
	for _, text := range lines {
		for _, r := range text {
			switch {
			case r >= 0x2E80 && unicode.IsLetter(r):
				weight += 3 // an ideograph or syllable says as much as a few letters
			case unicode.IsLetter(r) || unicode.IsDigit(r):
				weight++
			}
		}
	}
	return weight
}

func appendWithoutSpace(to []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r > ' ' && r < utf8.RuneSelf:
			to = append(to, byte(r))
		case !unicode.IsSpace(r) && r != '\uFEFF':
			to = utf8.AppendRune(to, r)
		}
	}
	return to
}

func withoutSpace(text string) string { return string(appendWithoutSpace(nil, text)) }

// keyOf is equal for lines that differ only in white space.
func keyOf(text string) uint64 {
	var buffer [256]byte
	return xxhash.Sum64(appendWithoutSpace(buffer[:0], text))
}

// asciiKeyOf is equal for lines that differ only in white space and in what is
// not ASCII.
func asciiKeyOf(text string) uint64 {
	return keyOf(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return -1
		}
		return r
	}, text))
}

// keyer gives the keys of one file's lines. Hosts report bytes that are not
// UTF-8 as U+FFFD, so a line that holds one gets the key of the line in the
// file that it can stand for.
type keyer struct {
	file    []string
	byASCII map[uint64]uint64
}

func (k *keyer) key(text string) uint64 {
	if !strings.Contains(text, "\uFFFD") {
		return keyOf(text)
	}

	if k.byASCII == nil {
		k.byASCII = map[uint64]uint64{}
		for _, line := range k.file {
			if utf8.RuneCountInString(line) != len(line) {
				k.byASCII[asciiKeyOf(line)] = keyOf(line)
			}
		}
	}
	if key, ok := k.byASCII[asciiKeyOf(text)]; ok {
		return key
	}
	return keyOf(text)
}

func (k *keyer) keyed(lines []string) linediff.Text {
	keys := make([]uint64, len(lines))
	for i, text := range lines {
		keys[i] = k.key(text)
	}
	return linediff.Text{Lines: lines, Keys: keys}
}
