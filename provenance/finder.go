package provenance

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// finder places the hunks of one edit, in order, in a version of the file that
// may have changed since.
type finder struct {
	*keyer
	version side
	certain bool
	// drift is how far the last hunk was from where its number said, and floor is
	// where it ended.
	drift, floor int
}

// place returns the hunk as a patch, whose lines have no place if it fits
// nowhere. If it or one of its lines fits in several places that nothing decides
// between, doubted lists the lines that it may have added.
func (f *finder) place(hunk event.Hunk) (p *patch, doubted []int) {
	p = f.patchOf(hunk)
	result, index := p.without('-')
	if len(index) == 0 {
		return p, nil
	}
	expected := hunk.NewStart - 1 + f.drift
	fits := func(at int) bool {
		return at >= 0 && at+len(index) <= len(f.version.keys) && slices.Equal(f.version.keys[at:at+len(index)], result.keys)
	}
	var places []int
	switch {
	case hunk.NewStart > 0 && fits(expected):
		places = []int{expected}
	case hunk.Partial:
		if places = f.search(len(index), fits); len(places) == 0 {
			places = f.search(len(index), f.fitsInPart(result.texts))
		}
	case f.certain || result.weight(0, len(index)) >= wordWeight:
		places = f.search(len(index), fits)
	}
	if len(places) > 1 && hunk.NewStart > 0 {
		places = nearest(places, expected)
	}
	switch len(places) {
	case 0:
		if !hunk.Partial {
			f.placeLoosely(p)
			doubted = append(p.contested(f.version), p.unsupported(f.version)...)
		}
	case 1:
		if hunk.Partial {
			return f.complete(p, places[0]), nil
		}
		for j, i := range index {
			p.at[i] = places[0] + j
		}
		f.floor = places[0]
		if hunk.NewStart > 0 {
			f.drift = places[0] - (hunk.NewStart - 1)
		}
	default:
		for j, i := range index {
			for _, at := range places {
				if p.signs[i] == '+' {
					doubted = append(doubted, at+j)
				}
			}
		}
	}
	return p, doubted
}

// search lists the places that fit, those after the previous hunk if there are any.
func (f *finder) search(size int, fits func(at int) bool) []int {
	var places []int
	for at := 0; at+size <= len(f.version.keys); at++ {
		if fits(at) {
			places = append(places, at)
			at += size - 1
		}
	}
	if later, _ := slices.BinarySearch(places, f.floor); later < len(places) {
		return places[later:]
	}
	return places
}

// nearest drops the places that are clearly further from the expected one.
func nearest(places []int, expected int) []int {
	distance := func(at int) int { return max(at-expected, expected-at) }
	least := distance(slices.MinFunc(places, func(a, b int) int { return distance(a) - distance(b) }))
	return slices.DeleteFunc(places, func(at int) bool { return distance(at) > 2*least })
}

// fitsInPart matches a passage whose first and last lines are parts of lines.
func (f *finder) fitsInPart(texts []string) func(int) bool {
	last := len(texts) - 1
	first, final := strings.TrimSpace(texts[0]), strings.TrimSpace(texts[last])
	inner := f.side(texts).keys[min(1, last):last]
	return func(at int) bool {
		if last == 0 {
			return first != "" && strings.Contains(f.version.texts[at], first)
		}
		return slices.Equal(f.version.keys[at+1:at+last], inner) &&
			strings.HasSuffix(strings.TrimSpace(f.version.texts[at]), first) &&
			strings.HasPrefix(strings.TrimSpace(f.version.texts[at+last]), final)
	}
}

// complete extends a partial hunk to the whole lines at its place, and diffs
// those afresh.
func (f *finder) complete(partial *patch, at int) *patch {
	older, _ := partial.without('+')
	result, _ := partial.without('-')
	last := len(result.texts) - 1
	newer := f.version.texts[at : at+last+1]
	head, tail, _ := strings.Cut(newer[0], strings.TrimSpace(result.texts[0]))
	if last > 0 {
		head = strings.TrimSuffix(strings.TrimRight(newer[0], " \t"), strings.TrimSpace(result.texts[0]))
		tail = strings.TrimPrefix(strings.TrimLeft(newer[last], " \t"), strings.TrimSpace(result.texts[last]))
	}
	var olds []string
	if whole := head + strings.Join(older.texts, "\n") + tail; len(older.texts) > 0 || !isBlank(whole) {
		olds = strings.Split(whole, "\n")
	}
	before, after := f.side(olds), f.version.slice(at, at+last+1)
	p := f.patchBetween(before, after, match(before, after))
	_, index := p.without('-')
	for j, i := range index {
		p.at[i] = at + j
	}
	return p
}

// patchBetween writes out a matching as a patch that has no place yet.
func (k *keyer) patchBetween(older, newer side, m matching) *patch {
	p, n := &patch{}, 0
	add := func(sign byte, texts []string) {
		for _, text := range texts {
			p.add(sign, text, k)
		}
	}
	for _, c := range m.changes() {
		add(' ', newer.texts[n:c.newLo])
		add('-', older.texts[c.oldLo:c.oldHi])
		add('+', newer.texts[c.newLo:c.newHi])
		n = c.newHi
	}
	add(' ', newer.texts[n:])
	return p
}
