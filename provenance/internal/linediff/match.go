package linediff

import (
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

// Exact keys lines so that only identical ones are equal.
func Exact(lines []string) Text {
	keys := make([]uint64, len(lines))
	for i, line := range lines {
		keys[i] = xxhash.Sum64String(line)
	}
	return Text{lines, keys}
}

// Match pairs equal lines without crossing. Past the bound on its work, it leaves
// the remaining lines unpaired.
func Match(older, newer Text) Alignment {
	s := solver{Alignment: Unmatched(older, newer)}
	s.solve(s.All())
	slide(older, newer, s.ToNew, s.ToOld)
	slide(newer, older, s.ToOld, s.ToNew)
	s.preferInPlace()
	return s.Alignment
}

// Rematch pairs each range afresh, if that pairs more of it.
func (a *Alignment) Rematch(ranges ...Range) {
	for _, r := range ranges {
		if !r.TwoSided() {
			continue
		}
		fresh := Match(a.Old.Slice(r.OldLo, r.OldHi), a.New.Slice(r.NewLo, r.NewHi))
		if fresh.Paired(fresh.All()) <= a.Paired(r) {
			continue
		}

		a.Unpair(r.NewLo, r.NewHi)
		for n, o := range fresh.ToOld {
			if o != None {
				a.Pair(r.OldLo+o, r.NewLo+n)
			}
		}
	}
}

// solver finds a longest common subsequence, or nearly.
type solver struct {
	Alignment
	work int
}

func (s *solver) solve(r Range) {
	r = s.PairSuffix(s.PairPrefix(r))
	if !r.TwoSided() || s.work > workLimit {
		return
	}

	s.work += 20 * (r.OldLen() + r.NewLen())
	counts := s.Count(r)
	olds := counts.shared(s.Old.Keys, r.OldLo, r.OldHi)
	news := counts.shared(s.New.Keys, r.NewLo, r.NewHi)
	if len(olds) <= windowLines && len(news) <= windowLines {
		s.diffWindow(olds, news, windowLines)
		return
	}

	anchors := counts.Anchors()
	if len(anchors) > 0 {
		for _, rest := range s.PairAnchors(anchors, r) {
			s.solve(rest)
		}
		return
	}

	for len(olds) > 0 && len(news) > 0 && s.work <= workLimit {
		// The far half of a window is decided again, with more in view.
		o, n := s.diffWindow(olds[:min(len(olds), windowLines)], news[:min(len(news), windowLines)], windowLines/2)
		olds = olds[o:]
		news = news[n:]
	}
}

// diffWindow pairs lines among those listed until it has passed limit lines of
// both sides, and returns how many of each it passed.
func (s *solver) diffWindow(olds, news []int, limit int) (o, n int) {
	runes := map[uint64]rune{} // go-diff compares runes
	encode := func(keys []uint64, lines []int) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if runes[keys[line]] == 0 {
				runes[keys[line]] = rune(len(runes) + 1)
			}
			encoded[i] = runes[keys[line]]
		}
		return encoded
	}

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	for _, d := range differ.DiffMainRunes(encode(s.Old.Keys, olds), encode(s.New.Keys, news), false) {
		count := utf8.RuneCountInString(d.Text)
		if d.Type != diffmatchpatch.DiffEqual {
			s.work += count * (len(olds) + len(news)) / 4
		}
		for ; count > 0 && min(o, n) < limit; count-- {
			if d.Type == diffmatchpatch.DiffEqual {
				s.Pair(olds[o], news[n])
			}
			if d.Type != diffmatchpatch.DiffInsert {
				o++
			}
			if d.Type != diffmatchpatch.DiffDelete {
				n++
			}
		}
	}
	return o, n
}

// preferInPlace reads changes among repeated rows as changes of those very
// rows, wherever that explains as much as insertions and deletions do.
func (s *solver) preferInPlace() {
	const lookahead = 16 // changes
	changes := s.Changes()
	for first := 0; first < len(changes); first++ {
		var unpaired, drift int
		for last := first; last < min(len(changes), first+lookahead); last++ {
			unpaired += changes[last].NewLen()
			drift += changes[last].NewLen() - changes[last].OldLen()
			if drift != 0 {
				continue
			}
			r := Range{changes[first].OldLo, changes[last].OldHi, changes[first].NewLo, changes[last].NewHi}
			if last > first && s.pairInPlace(r, unpaired) {
				first = last
			}
			break
		}
	}
}

// pairInPlace pairs the lines of r by position, unless that leaves more than
// limit of them unpaired.
func (s *solver) pairInPlace(r Range, limit int) bool {
	for i := range r.NewLen() {
		if !s.Equal(r.OldLo+i, r.NewLo+i) {
			limit--
		}
	}
	if limit < 0 {
		return false
	}

	s.Unpair(r.NewLo, r.NewHi)
	for i := range r.NewLen() {
		if s.Equal(r.OldLo+i, r.NewLo+i) {
			s.Pair(r.OldLo+i, r.NewLo+i)
		}
	}
	return true
}
