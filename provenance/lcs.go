package provenance

import (
	"sort"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// windowLines is the most lines of one side that go-diff is given at once,
	// since its time is quadratic on shuffled input.
	windowLines = 1000
	// workLimit bounds one comparison, in rough steps. A limit of time would make
	// answers depend on load.
	workLimit = 100_000_000
)

// side is one of two texts that are compared. Lines are equal if their keys are.
type side struct {
	texts []string
	keys  []uint64
}

func exactSide(texts []string) side {
	keys := make([]uint64, len(texts))
	for i, text := range texts {
		keys[i] = xxhash.Sum64String(text)
	}
	return side{texts, keys}
}

func matchExactly(older, newer []string) matching {
	return match(exactSide(older), exactSide(newer))
}

// match pairs equal lines without crossing, as a diff does.
func match(older, newer side) matching {
	s := solver{older: older.keys, newer: newer.keys, matching: newMatching(len(older.keys), len(newer.keys))}
	s.solve(stretch{0, len(older.keys), 0, len(newer.keys)})
	slide(older, newer, s.toNew, s.toOld)
	slide(newer, older, s.toOld, s.toNew)
	s.preferInPlace()
	return s.matching
}

// solver finds a longest common subsequence, or nearly.
type solver struct {
	matching
	older, newer []uint64
	work         int
}

func (s *solver) solve(r stretch) {
	for r.oldLen() > 0 && r.newLen() > 0 && s.older[r.oldLo] == s.newer[r.newLo] {
		s.pair(r.oldLo, r.newLo)
		r.oldLo, r.newLo = r.oldLo+1, r.newLo+1
	}
	for r.oldLen() > 0 && r.newLen() > 0 && s.older[r.oldHi-1] == s.newer[r.newHi-1] {
		r.oldHi, r.newHi = r.oldHi-1, r.newHi-1
		s.pair(r.oldHi, r.newHi)
	}
	if r.oldLen() == 0 || r.newLen() == 0 || s.work > workLimit {
		return
	}
	s.work += 20 * (r.oldLen() + r.newLen())
	counts := tally(s.older, s.newer, r)
	olds, news := counts.shared(s.older, r.oldLo, r.oldHi), counts.shared(s.newer, r.newLo, r.newHi)
	if len(olds) <= windowLines && len(news) <= windowLines {
		s.diffWindow(olds, news, windowLines)
		return
	}
	if anchors := counts.anchors(s.newer, r); len(anchors) > 0 {
		for _, a := range anchors {
			s.solve(stretch{r.oldLo, a.old, r.newLo, a.new})
			s.pair(a.old, a.new)
			r.oldLo, r.newLo = a.old+1, a.new+1
		}
		s.solve(r)
		return
	}
	for len(olds) > 0 && len(news) > 0 && s.work <= workLimit {
		// The far half of a window is decided again, with more in view.
		o, n := s.diffWindow(olds[:min(len(olds), windowLines)], news[:min(len(news), windowLines)], windowLines/2)
		olds, news = olds[o:], news[n:]
	}
}

// diffWindow pairs lines among those listed until it has passed limit lines of
// both sides, and returns how many of each it passed.
func (s *solver) diffWindow(olds, news []int, limit int) (o, n int) {
	letters := map[uint64]rune{}
	spell := func(keys []uint64, lines []int) []rune {
		word := make([]rune, len(lines))
		for i, line := range lines {
			if letters[keys[line]] == 0 {
				letters[keys[line]] = rune(len(letters) + 1)
			}
			word[i] = letters[keys[line]]
		}
		return word
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	for _, d := range differ.DiffMainRunes(spell(s.older, olds), spell(s.newer, news), false) {
		count := utf8.RuneCountInString(d.Text)
		if d.Type != diffmatchpatch.DiffEqual {
			s.work += count * (len(olds) + len(news)) / 4
		}
		for ; count > 0 && min(o, n) < limit; count-- {
			switch d.Type {
			case diffmatchpatch.DiffDelete:
				o++
			case diffmatchpatch.DiffInsert:
				n++
			case diffmatchpatch.DiffEqual:
				s.pair(olds[o], news[n])
				o, n = o+1, n+1
			}
		}
	}
	return o, n
}

// preferInPlace reads changes among repeated rows as changes of those very
// rows, wherever that explains as much as insertions and deletions do.
func (s *solver) preferInPlace() {
	const reach = 16 // changes
	changes := s.changes()
	for first := 0; first < len(changes); first++ {
		lost, drift := 0, 0
		for last := first; last < min(len(changes), first+reach); last++ {
			lost += changes[last].newLen()
			if drift += changes[last].newLen() - changes[last].oldLen(); drift != 0 {
				continue
			}
			r := stretch{changes[first].oldLo, changes[last].oldHi, changes[first].newLo, changes[last].newHi}
			if last > first && s.pairInPlace(r, lost) {
				first = last
			}
			break
		}
	}
}

// pairInPlace pairs the lines of r by position, unless that leaves more than
// lost of them single.
func (s *solver) pairInPlace(r stretch, lost int) bool {
	for i := range r.newLen() {
		if s.older[r.oldLo+i] != s.newer[r.newLo+i] {
			if lost--; lost < 0 {
				return false
			}
		}
	}
	for i := range r.newLen() {
		s.free(r.newLo + i)
		if s.older[r.oldLo+i] == s.newer[r.newLo+i] {
			s.pair(r.oldLo+i, r.newLo+i)
		}
	}
	return true
}

// census counts each key on both sides of a stretch.
type census map[uint64]occurrences

type occurrences struct {
	older, newer int
	lastOld      int
}

func (o occurrences) unique() bool { return o.older == 1 && o.newer == 1 }

func tally(older, newer []uint64, r stretch) census {
	counts := make(census, r.oldLen())
	for o := r.oldLo; o < r.oldHi; o++ {
		counts[older[o]] = occurrences{older: counts[older[o]].older + 1, lastOld: o}
	}
	for _, key := range newer[r.newLo:r.newHi] {
		if count, ok := counts[key]; ok {
			count.newer++
			counts[key] = count
		}
	}
	return counts
}

// shared lists the lines that occur on both sides. No other can have a partner.
func (c census) shared(keys []uint64, lo, hi int) []int {
	var lines []int
	for i := lo; i < hi; i++ {
		if c[keys[i]].newer > 0 {
			lines = append(lines, i)
		}
	}
	return lines
}

type anchor struct{ old, new int }

// anchors returns the longest series of lines that occur once on each side and
// in the same order.
func (c census) anchors(newer []uint64, r stretch) []anchor {
	var all []anchor
	var previous, ends []int // ends[k] is the best end of a series of k+1
	for n := r.newLo; n < r.newHi; n++ {
		count := c[newer[n]]
		if !count.unique() {
			continue
		}
		k := sort.Search(len(ends), func(k int) bool { return all[ends[k]].old > count.lastOld })
		if k == len(ends) {
			ends = append(ends, 0)
		}
		ends[k] = len(all)
		all, previous = append(all, anchor{count.lastOld, n}), append(previous, ends[max(k-1, 0)])
	}
	if len(ends) == 0 {
		return nil
	}
	series := make([]anchor, len(ends))
	for k, at := len(ends)-1, ends[len(ends)-1]; k >= 0; k, at = k-1, previous[at] {
		series[k] = all[at]
	}
	return series
}
