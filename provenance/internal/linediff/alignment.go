// Package linediff pairs the equal lines of two texts, as a diff does, in a
// bounded amount of work. Start at [Match], or at [Hunks] for a unified diff.
package linediff

import (
	"slices"
	"sort"
)

// None is the partner of a line that has no partner.
const None = -1

// Text is the lines of one side of a diff. Lines are equal if their keys are.
type Text struct {
	Lines []string
	Keys  []uint64
}

// Len counts the lines.
func (t Text) Len() int { return len(t.Keys) }

// Slice returns the lines [lo, hi).
func (t Text) Slice(lo, hi int) Text { return Text{t.Lines[lo:hi], t.Keys[lo:hi]} }

// Append adds a line.
func (t *Text) Append(line string, key uint64) {
	t.Lines = append(t.Lines, line)
	t.Keys = append(t.Keys, key)
}

// Range is a half-open range of lines in each of two texts.
type Range struct {
	OldLo, OldHi, NewLo, NewHi int
}

// OldLen counts the lines of the old text.
func (r Range) OldLen() int { return r.OldHi - r.OldLo }

// NewLen counts the lines of the new text.
func (r Range) NewLen() int { return r.NewHi - r.NewLo }

// TwoSided reports whether the range has lines in both texts.
func (r Range) TwoSided() bool { return r.OldLen() > 0 && r.NewLen() > 0 }

// Pair is the index of a line in each text.
type Pair struct{ Old, New int }

// Alignment pairs lines of an old and a new text, by index.
type Alignment struct {
	Old, New     Text
	ToNew, ToOld []int
}

// Unmatched returns an alignment without pairs.
func Unmatched(older, newer Text) Alignment {
	return Alignment{older, newer, slices.Repeat([]int{None}, older.Len()), slices.Repeat([]int{None}, newer.Len())}
}

// All is the range of both whole texts.
func (a *Alignment) All() Range { return Range{0, a.Old.Len(), 0, a.New.Len()} }

// Equal reports whether an old and a new line have the same key.
func (a *Alignment) Equal(o, n int) bool { return a.Old.Keys[o] == a.New.Keys[n] }

// Pair joins two lines, and frees their former partners.
func (a *Alignment) Pair(o, n int) {
	if a.ToNew[o] != None {
		a.ToOld[a.ToNew[o]] = None
	}
	a.Unpair(n, n+1)
	a.ToNew[o] = n
	a.ToOld[n] = o
}

// Unpair frees the lines [lo, hi) of the new text, and their partners.
func (a *Alignment) Unpair(lo, hi int) {
	for n := lo; n < hi; n++ {
		if a.ToOld[n] != None {
			a.ToNew[a.ToOld[n]] = None
			a.ToOld[n] = None
		}
	}
}

// Paired counts the paired lines of the new text in a range.
func (a *Alignment) Paired(r Range) int {
	pairs := 0
	for _, o := range a.ToOld[r.NewLo:r.NewHi] {
		if o != None {
			pairs++
		}
	}
	return pairs
}

// PairPrefix pairs the equal lines with which a range starts, and returns the rest.
func (a *Alignment) PairPrefix(r Range) Range {
	for r.TwoSided() && a.Equal(r.OldLo, r.NewLo) {
		a.Pair(r.OldLo, r.NewLo)
		r.OldLo++
		r.NewLo++
	}
	return r
}

// PairSuffix pairs the equal lines with which a range ends, and returns the rest.
func (a *Alignment) PairSuffix(r Range) Range {
	for r.TwoSided() && a.Equal(r.OldHi-1, r.NewHi-1) {
		r.OldHi--
		r.NewHi--
		a.Pair(r.OldHi, r.NewHi)
	}
	return r
}

// Changes lists the ranges without partners. The pairs must not cross.
func (a *Alignment) Changes() []Range {
	var changes []Range
	for r := (Range{}); r.OldHi < len(a.ToNew) || r.NewHi < len(a.ToOld); {
		for r.OldHi < len(a.ToNew) && a.ToNew[r.OldHi] == None {
			r.OldHi++
		}
		for r.NewHi < len(a.ToOld) && a.ToOld[r.NewHi] == None {
			r.NewHi++
		}
		if r.OldLen()+r.NewLen() > 0 {
			changes = append(changes, r)
		}
		r = Range{r.OldHi + 1, r.OldHi + 1, r.NewHi + 1, r.NewHi + 1}
	}
	return changes
}

// Matches lists the unbroken ranges of pairs, in the new text's order.
func (a *Alignment) Matches() []Range {
	var matches []Range
	for n, o := range a.ToOld {
		last := len(matches) - 1
		switch {
		case o == None:
		case last >= 0 && matches[last].NewHi == n && matches[last].OldHi == o:
			matches[last].OldHi++
			matches[last].NewHi++
		default:
			matches = append(matches, Range{o, o + 1, n, n + 1})
		}
	}
	return matches
}

// Counts says how often each key of the old text occurs on both sides.
type Counts map[uint64]Count

// Count is the occurrences of one key, and the indexes of the last.
type Count struct {
	Old, New int
	Last     Pair
}

// Unique reports whether the key occurs exactly once on each side.
func (c Count) Unique() bool { return c.Old == 1 && c.New == 1 }

// Count counts the keys of a range.
func (a *Alignment) Count(r Range) Counts {
	counts := make(Counts, r.OldLen())
	var maybe [1024]bool // spares most new lines the map, where the old are few
	for o := r.OldLo; o < r.OldHi; o++ {
		key := a.Old.Keys[o]
		maybe[key%1024] = true
		counts[key] = Count{Old: counts[key].Old + 1, Last: Pair{Old: o}}
	}
	for i, key := range a.New.Keys[r.NewLo:r.NewHi] {
		if !maybe[key%1024] {
			continue
		}
		if count, ok := counts[key]; ok {
			count.New++
			count.Last.New = r.NewLo + i
			counts[key] = count
		}
	}
	return counts
}

// shared lists the lines that occur on both sides. No other can have a partner.
func (c Counts) shared(keys []uint64, lo, hi int) []int {
	var lines []int
	for i := lo; i < hi; i++ {
		if c[keys[i]].New > 0 {
			lines = append(lines, i)
		}
	}
	return lines
}

// Anchors returns the longest series of unique lines that are in the same order on
// both sides, as a patience diff finds it.
func (c Counts) Anchors() []Pair {
	var unique []Pair
	for _, count := range c {
		if count.Unique() {
			unique = append(unique, count.Last)
		}
	}
	slices.SortFunc(unique, func(a, b Pair) int { return a.New - b.New })

	var ends []int // ends[k] is the best end of a series of k+1
	previous := make([]int, len(unique))
	for i, pair := range unique {
		k := sort.Search(len(ends), func(k int) bool { return unique[ends[k]].Old > pair.Old })
		ends = slices.Replace(ends, k, min(k+1, len(ends)), i)
		previous[i] = ends[max(k-1, 0)]
	}

	series := make([]Pair, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		series[k] = unique[ends[k]]
		ends[max(k-1, 0)] = previous[ends[k]]
	}
	return series
}

// PairAnchors pairs lines of a range, and returns the ranges before, between and after them.
func (a *Alignment) PairAnchors(anchors []Pair, r Range) (rest []Range) {
	for _, anchor := range anchors {
		a.Pair(anchor.Old, anchor.New)
		rest = append(rest, Range{r.OldLo, anchor.Old, r.NewLo, anchor.New})
		r.OldLo = anchor.Old + 1
		r.NewLo = anchor.New + 1
	}
	return append(rest, r)
}
