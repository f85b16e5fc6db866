package redact

import (
	"iter"
	"strings"
)

// A keywordIndex finds many keywords in one pass, whatever their case. Nearly
// every position is dismissed by one look at a small table.
type keywordIndex[Rule any] struct {
	possible startSet
	byStart  map[uint32][]keyword[Rule]
}

type keyword[Rule any] struct {
	text string
	rule Rule
}

func trigram(a, b, c byte) uint32 { return uint32(a) | uint32(b)<<8 | uint32(c)<<16 | 0x202020 }

func slot(trigram uint32) uint16 { return uint16(trigram * 0x9E3779B1 >> 16) }

// add takes a keyword of two bytes or more.
func (x *keywordIndex[Rule]) add(text string, rule Rule) {
	if x.byStart == nil {
		x.byStart = map[uint32][]keyword[Rule]{}
	}
	for third := range 256 {
		if third&0x20 != 0 && (len(text) == 2 || byte(third) == text[2]|0x20) {
			start := trigram(text[0], text[1], byte(third))
			x.possible[slot(start)/64] |= 1 << (slot(start) % 64)
			x.byStart[start] = append(x.byStart[start], keyword[Rule]{text, rule})
		}
	}
}

// in yields each keyword of a text, with its offset.
func (x *keywordIndex[Rule]) in(text string) iter.Seq2[int, keyword[Rule]] {
	return x.among(text, x.possible.offsetsIn(text))
}

// among is in, for a caller that has found where keywords may start.
func (x *keywordIndex[Rule]) among(text string, offsets []int) iter.Seq2[int, keyword[Rule]] {
	return func(yield func(int, keyword[Rule]) bool) {
		for _, at := range offsets {
			start := trigram(text[at], text[at+1], text[at+2])
			if !x.possible.has(start) {
				continue
			}
			for _, k := range x.byStart[start] {
				end := at + len(k.text)
				if end <= len(text) && strings.EqualFold(text[at:end], k.text) && !yield(at, k) {
					return
				}
			}
		}
	}
}

// A startSet has a bit for each trigram that may begin a keyword.
type startSet [1 << 10]uint64

func (set *startSet) has(trigram uint32) bool {
	s := slot(trigram)
	return set[s/64]&(1<<(s%64)) != 0
}

func (set *startSet) union(other *startSet) *startSet {
	both := *set
	for i := range both {
		both[i] |= other[i]
	}
	return &both
}

func (set *startSet) offsetsIn(text string) (offsets []int) {
	for rest := text; len(rest) >= 4; rest = rest[1:] {
		// Four bytes, because the compiler then makes one load of them.
		word := uint32(rest[0]) | uint32(rest[1])<<8 | uint32(rest[2])<<16 | uint32(rest[3])<<24
		if set.has(word&0xFFFFFF | 0x202020) {
			offsets = append(offsets, len(text)-len(rest))
		}
	}
	return offsets
}
