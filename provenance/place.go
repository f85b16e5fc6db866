package provenance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// placer places the hunks of one edit, in order, in a version of the file that
// may have changed since.
type placer struct {
	*keyer
	version linediff.Text
	certain bool
	// wholeOnly gives no place to a hunk of which only some lines are found.
	wholeOnly bool
	isStock   func(text string, key uint64) bool
	// drift is how far the last hunk was from where its number said, and floor is
	// where it was.
	drift, floor int
}

// place returns the hunk as a patch, whose lines have no place if it fits
// nowhere. If it or one of its lines fits in several places that nothing decides
// between, ambiguous lists the lines that it may have added.
func (f *placer) place(hunk event.Hunk) (p *patch, ambiguous []int) {
	p = f.patchOf(hunk.Lines)
	result, index := p.without('-')
	if len(index) == 0 {
		return p, nil
	}

	places := f.placesOf(hunk, result)
	switch {
	case len(places) == 0 && !hunk.Partial && !f.wholeOnly:
		f.placeFuzzily(p)
		ambiguous = append(p.besideEqualLines(f.version), p.withoutNeighbours(f.version)...)
	case len(places) == 1 && hunk.Partial:
		p = f.completePartial(p, places[0])
	case len(places) == 1:
		p.placeAt(index, places[0])
		f.floor = places[0]
		if hunk.NewStart > 0 {
			f.drift = places[0] - (hunk.NewStart - 1)
		}
	default:
		for j, i := range index {
			for _, at := range places {
				if p.signs[i] == '+' {
					ambiguous = append(ambiguous, at+j)
				}
			}
		}
	}
	return p, ambiguous
}

// placesOf lists the likeliest places at which a hunk's result stands whole.
func (f *placer) placesOf(hunk event.Hunk, result linediff.Text) []int {
	expected := hunk.NewStart - 1 + f.drift
	if hunk.NewStart > 0 && f.fitsAt(result.Keys, expected) {
		return []int{expected}
	}

	var places []int
	if hunk.Partial || f.certain || weigh(result.Lines...) >= wordWeight {
		places = f.search(result.Len(), f.nextWhole(result.Keys))
	}
	if hunk.Partial && len(places) == 0 {
		places = f.search(result.Len(), f.nextInPart(result.Lines))
	}
	if len(places) < 2 || hunk.NewStart <= 0 {
		return places
	}

	// Drop the places that are clearly further from the expected one.
	nearest := slices.MinFunc(places, func(a, b int) int { return distance(a, expected) - distance(b, expected) })
	return slices.DeleteFunc(places, func(at int) bool { return distance(at, expected) > 2*distance(nearest, expected) })
}

func distance(a, b int) int { return max(a-b, b-a) }

// search lists the places that fit, those after the previous hunk if there are any.
// next gives the first from an index on, or none.
func (f *placer) search(size int, next func(from int) int) []int {
	var places []int
	for at := next(0); at != none; at = next(at + size) {
		places = append(places, at)
	}

	later, _ := slices.BinarySearch(places, f.floor)
	if later < len(places) {
		return places[later:]
	}
	return places
}

func (f *placer) fitsAt(keys []uint64, at int) bool {
	return at >= 0 && at+len(keys) <= f.version.Len() && slices.Equal(f.version.Keys[at:at+len(keys)], keys)
}

func (f *placer) nextWhole(keys []uint64) func(int) int {
	return func(from int) int {
		middle := len(keys) / 2 // the ends are more often brackets and blank lines
		for ; from+len(keys) <= f.version.Len(); from++ {
			if f.version.Keys[from+middle] == keys[middle] && f.fitsAt(keys, from) {
				return from
			}
		}
		return none
	}
}

// nextInPart matches a passage whose first and last lines are parts of lines.
func (f *placer) nextInPart(lines []string) func(int) int {
	last := len(lines) - 1
	head := strings.TrimSpace(lines[0])
	tail := strings.TrimSpace(lines[last])
	inner := f.keyed(lines).Keys[min(1, last):last]
	fits := func(at int) bool {
		if last == 0 {
			return head != "" && strings.Contains(f.version.Lines[at], head)
		}
		return slices.Equal(f.version.Keys[at+1:at+last], inner) &&
			strings.HasSuffix(strings.TrimSpace(f.version.Lines[at]), head) &&
			strings.HasPrefix(strings.TrimSpace(f.version.Lines[at+last]), tail)
	}
	return func(from int) int {
		for ; from+last < f.version.Len(); from++ {
			if fits(from) {
				return from
			}
		}
		return none
	}
}

// completePartial extends a partial hunk to the whole lines at its place, and diffs
// those afresh.
func (f *placer) completePartial(partial *patch, at int) *patch {
	older, _ := partial.without('+')
	result, _ := partial.without('-')
	last := result.Len() - 1
	newer := f.version.Slice(at, at+last+1)
	head, tail, _ := strings.Cut(newer.Lines[0], strings.TrimSpace(result.Lines[0]))
	if last > 0 {
		head = strings.TrimSuffix(strings.TrimRight(newer.Lines[0], " \t"), strings.TrimSpace(result.Lines[0]))
		tail = strings.TrimPrefix(strings.TrimLeft(newer.Lines[last], " \t"), strings.TrimSpace(result.Lines[last]))
	}

	var olds []string
	whole := head + strings.Join(older.Lines, "\n") + tail
	if older.Len() > 0 || !linediff.IsBlank(whole) {
		olds = strings.Split(whole, "\n")
	}
	p := f.patchFrom(linediff.Match(f.keyed(olds), newer))
	_, index := p.without('-')
	p.placeAt(index, at)
	return p
}

// besideEqualLines lists the places of added short lines that border on lines which
// the hunk does not show, if one of those would do as well, or the line beyond them.
// The short lines next to such a line are no surer.
func (p *patch) besideEqualLines(version linediff.Text) (places []int) {
	short := func(i int) bool {
		return i >= 0 && i < p.Len() && p.signs[i] == '+' && p.at[i] != none && weigh(p.Lines[i]) > 0 && weigh(p.Lines[i]) < phraseWeight
	}
	doubt := func(i, direction int, others []uint64) {
		if slices.Contains(others, p.Keys[i]) {
			for ; short(i); i += direction {
				places = append(places, p.at[i])
			}
		}
	}

	previous := none
	for i, at := range p.at {
		if at == none {
			continue
		}
		if previous != none && p.at[previous]+1 < at {
			doubt(previous, -1, version.Keys[p.at[previous]+1:at+1])
			doubt(i, 1, version.Keys[p.at[previous]:at])
		}
		previous = i
	}
	return places
}

// withoutNeighbours lists the places of added short lines that were found without
// the hunk's lines on either side, unless both of those have merely been revised.
func (p *patch) withoutNeighbours(version linediff.Text) (places []int) {
	result, index := p.without('-')
	at := func(i int) int { return p.at[index[i]] }
	revised := func(i, n int) bool {
		return n >= 0 && n < version.Len() && isSignificantRevision(result.Lines[i], version.Lines[n])
	}
	short := func(i int) bool { return i > 0 && at(i) != none && weigh(result.Lines[i]) < phraseWeight }
	for lo, hi := range stretches(len(index), short) {
		alone := hi < len(index) && at(lo-1) == none && at(hi) == none
		if alone && weigh(result.Lines[lo:hi]...) < lineWeight && (!revised(lo-1, at(lo)-1) || !revised(hi, at(hi-1)+1)) {
			for i := lo; i < hi; i++ {
				if p.signs[index[i]] == '+' && weigh(result.Lines[i]) > 0 {
					places = append(places, at(i))
				}
			}
		}
	}
	return places
}

// patch is a hunk, and where its lines are in a version of its file.
type patch struct {
	linediff.Text
	signs []byte
	// at gives each line of the hunk's result its index in the version, or none.
	at []int
	// pieces counts the further lines of the version that a line was broken into.
	// It is -1 for a line that was joined to the one before.
	pieces map[int]int
}

func (k *keyer) patchOf(signed []string) *patch {
	size := len(signed)
	p := &patch{Text: linediff.Text{Lines: make([]string, 0, size), Keys: make([]uint64, 0, size)}, signs: make([]byte, 0, size)}
	for _, text := range signed {
		text = cmp.Or(text, " ")
		if text[0] != ' ' && text[0] != '+' && text[0] != '-' {
			continue
		}
		for _, line := range k.traced([]string{strings.TrimSuffix(text[1:], "\r")}) {
			p.Append(line, k.key(line))
			p.signs = append(p.signs, text[0])
		}
	}
	p.at = slices.Repeat([]int{none}, p.Len())
	return p
}

// patchFrom writes out an alignment as a patch that has no place yet.
func (k *keyer) patchFrom(a linediff.Alignment) *patch {
	return k.patchOf(a.Unified(a.Changes(), 0, a.New.Len()))
}

// without returns one side of the hunk, and the index in the patch of each of its lines.
func (p *patch) without(sign byte) (side linediff.Text, index []int) {
	side = linediff.Text{Lines: make([]string, 0, p.Len()), Keys: make([]uint64, 0, p.Len())}
	index = make([]int, 0, p.Len())
	for i := range p.signs {
		if p.signs[i] != sign {
			side.Append(p.Lines[i], p.Keys[i])
			index = append(index, i)
		}
	}
	return side, index
}

// placeAt puts the listed lines at consecutive places.
func (p *patch) placeAt(index []int, at int) {
	for j, i := range index {
		p.at[i] = at + j
	}
}

// extent is the range of the version that the patch was placed in. Its lo is none
// if the patch has no place.
func (p *patch) extent() (lo, hi int) {
	lo = none
	for i, at := range p.at {
		if at == none {
			continue
		}
		if lo == none {
			lo = at
		}
		hi = at + 1 + max(p.pieces[i], 0)
	}
	return lo, hi
}

func (p *patch) start() int {
	lo, _ := p.extent()
	return lo
}

func (p *patch) shift(by int) {
	for i, at := range p.at {
		if at != none {
			p.at[i] += by
		}
	}
}
