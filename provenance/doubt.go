package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// isSlight reports a few stock words that came unrecorded, among other lines, and
// are not plainly back in their place.
func (e echo) isSlight() bool {
	if e.arrival().edit() != nil || e.weight >= phraseWeight || e.weight == e.arrival().weight() {
		return false
	}
	return !e.oneFile() || e.sharedSides() < 2
}

// wentMayBeCopy reports lines that were first seen, in another file, only after an
// edit added them here. Deleting a backup must not make that edit a move.
func (e echo) wentMayBeCopy() bool {
	there, paste, cut := e.departure().trail, e.arrival().edit(), e.departure().edit()
	went := slices.MaxFunc(e.went, func(a, b *line) int { return a.weight - b.weight })
	if e.oneFile() || there.latest(went.seen).Before(paste.At) || there.sameTurn(paste, cut) {
		return false
	}
	last := e.came[len(e.came)-1]
	amidSameLines := e.sameAbove() && e.came[0].birth.above != edge || e.sameBelow() && last.birth.below != edge
	if cut.Session == paste.Session && !amidSameLines && e.sharedSides() < 2 {
		return false
	}
	text, known := there.record.Earlier(there.path, paste)
	return !known || !slices.Contains(there.side(Lines(text)).keys, went.key)
}

// mayBePasted reports whether a line that an edit added is of a block that the
// turn's next edit removed from another place. Such a move is normally linked, but
// hunks whose surroundings have changed since may not show which copy is which.
func (r *run) mayBePasted(l *line) bool {
	at := int(-r.step / 2)
	paste := r.edit()
	if at == 0 || paste.Edit.After != nil || r.weight() < phraseWeight {
		return false
	}
	t := r.trail
	if t.pasted[at] == nil {
		t.pasted[at] = t.movedBetween(paste, t.edits[at-1])
	}
	return t.pasted[at][l.key]
}

// movedBetween is the keys of the blocks that one edit added in one place and
// another of its turn removed from another.
func (t *trail) movedBetween(paste, cut *event.Event) map[uint64]bool {
	moved := map[uint64]bool{}
	if paste.Session != cut.Session {
		return moved
	}
	removed := t.blocksOf(cut, '-')
	if len(removed) == 0 {
		return moved
	}
	for _, came := range t.blocksOf(paste, '+') {
		if slices.ContainsFunc(removed, came.isElsewhere) && t.sameTurn(paste, cut) {
			for _, key := range came.keys {
				moved[key] = true
			}
		}
	}
	return moved
}

// hunkBlock is adjacent lines that a hunk adds or removes.
type hunkBlock struct {
	side
	// start is the number of the first line in the version that has it, and worded
	// holds the sorted keys of the lines that have any weight.
	start  int
	worded []uint64
}

func (b hunkBlock) isElsewhere(other hunkBlock) bool {
	return slices.Equal(b.worded, other.worded) && max(b.start-other.start, other.start-b.start) >= len(b.keys)
}

// blocksOf lists the blocks of an edit's numbered hunks that have a sign.
func (k *keyer) blocksOf(e *event.Event, sign byte) (blocks []hunkBlock) {
	for _, hunk := range e.Edit.Hunks {
		p, start, opposite := k.patchOf(hunk), hunk.NewStart, byte('-')
		if sign == '-' {
			start, opposite = hunk.OldStart, '+'
		}
		shown, index := p.without(opposite)
		for lo := 0; lo < len(index) && start > 0; lo++ {
			block, hi := hunkBlock{start: start + lo}, lo
			for ; hi < len(index) && p.signs[index[hi]] == sign; hi++ {
				if weightOf(shown.texts[hi]) > 0 {
					block.worded = append(block.worded, shown.keys[hi])
				}
			}
			if block.side = shown.slice(lo, hi); len(block.worded) >= 2 && shown.weight(lo, hi) >= blockWeight {
				slices.Sort(block.worded)
				blocks = append(blocks, block)
			}
			lo = hi
		}
	}
	return blocks
}

// dropStranded parts the stock lines that a diff paired although the lines around
// them, which occur only once, say that they stand in different places.
func (c *comparison) dropStranded() {
	counts := c.census()
	olds := landmarks(c.older, counts)
	news := landmarks(c.newer, counts)
	for _, island := range c.islands() {
		was, is := olds[island.oldLo], news[island.newLo]
		if was[0] != is[0] && was[1] != is[1] && !c.anchored(island, counts) && c.newer.weight(island.newLo, island.newHi) < blockWeight {
			for n := island.newLo; n < island.newHi; n++ {
				c.free(n)
			}
		}
	}
}

// landmarks gives, for each line, the keys of the nearest worded lines above and
// below it that occur once in both texts.
func landmarks(s side, counts census) [][2]uint64 {
	around := make([][2]uint64, len(s.keys))
	var nearest [2]uint64
	for i := range s.keys {
		for end, at := range [2]int{i, len(s.keys) - 1 - i} {
			if around[at][end] = nearest[end]; counts[s.keys[at]].unique() && weightOf(s.texts[at]) >= phraseWeight {
				nearest[end] = s.keys[at]
			}
		}
	}
	return around
}

// doubtLoners unties the short lines that seem to have moved, alone, into the midst
// of new ones, with which they may as well have been written.
func (c *comparison) doubtLoners() {
	for _, island := range c.islands() {
		n := island.newLo
		amidNew := n > 0 && island.newHi < len(c.toOld) && c.toOld[n-1] == none && c.toOld[island.newHi] == none
		if !amidNew || c.newer.weight(n, island.newHi) >= phraseWeight || !c.moved[n] {
			continue
		}
		for ; n < island.newHi; n++ {
			c.blends = append(c.blends, blend{olds: []int{c.toOld[n]}, news: []int{n}, maybeNew: true})
			c.free(n)
		}
	}
}

// contested lists the places of added stock lines that border on lines which the
// hunk does not show, if one of those would do as well.
func (p *patch) contested(version side) (places []int) {
	previous := none
	for i, at := range p.at {
		if at == none {
			continue
		}
		if previous != none && p.at[previous] < at {
			between := version.keys[p.at[previous]+1 : at]
			for _, end := range [...]int{previous, i} {
				if weight := weightOf(p.texts[end]); p.signs[end] == '+' && weight > 0 && weight < phraseWeight && slices.Contains(between, p.keys[end]) {
					places = append(places, p.at[end])
				}
			}
		}
		previous = i
	}
	return places
}

// unsupported lists the places of added stock lines that were found without the
// hunk's lines on either side, unless both of those have merely been revised.
func (p *patch) unsupported(version side) (places []int) {
	result, index := p.without('-')
	at := func(i int) int { return p.at[index[i]] }
	revised := func(i, n int) bool {
		return n >= 0 && n < len(version.texts) && weightOf(result.texts[i]) > 0 && weightOf(version.texts[n]) > 0 &&
			isRevision(result.texts[i], version.texts[n])
	}
	for lo := 1; lo < len(index); lo++ {
		hi := lo
		for hi < len(index) && at(hi) != none && weightOf(result.texts[hi]) < phraseWeight {
			hi++
		}
		alone := lo < hi && hi < len(index) && at(lo-1) == none && at(hi) == none
		if alone && result.weight(lo, hi) < lineWeight && (!revised(lo-1, at(lo)-1) || !revised(hi, at(hi-1)+1)) {
			for i := lo; i < hi; i++ {
				if p.signs[index[i]] == '+' && weightOf(result.texts[i]) > 0 {
					places = append(places, at(i))
				}
			}
		}
		lo = hi
	}
	return places
}
