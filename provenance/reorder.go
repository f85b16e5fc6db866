package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// nearLines is how far a short line may travel and still be the same line.
const nearLines = 20

// preferAnchors pairs afresh around the lines that occur once, if a diff gave up
// more of those than it gained in lines that recur.
func (c *comparison) preferAnchors() {
	if !c.hasUnpairedTwins() {
		return
	}

	anchored := linediff.Unmatched(c.Old, c.New)
	anchored.Rematch(anchored.PairAnchors(c.counts().Anchors(), c.All())...)

	gainsAnchor := false
	gain := 0
	for n, text := range c.New.Lines {
		paired := anchored.ToOld[n] != none
		if paired == (c.ToOld[n] != none) {
			continue
		}
		weight := weigh(text)
		if c.counts()[c.New.Keys[n]].Unique() {
			weight *= 2
			gainsAnchor = gainsAnchor || paired
		}
		if !paired {
			weight = -weight
		}
		gain += weight
	}
	if gainsAnchor && gain > 0 {
		c.Alignment = anchored
	}
}

// hasUnpairedTwins reports whether a significant line is unpaired on both sides.
func (c *comparison) hasUnpairedTwins() bool { return len(c.unpairedTwins()) > 0 }

// unpairedTwins lists the significant new lines that are unpaired, as an equal old one is.
func (c *comparison) unpairedTwins() (twins []int) {
	removed := map[uint64]bool{}
	for o, n := range c.ToNew {
		if n == none {
			removed[c.Old.Keys[o]] = true
		}
	}
	for n, o := range c.ToOld {
		if o == none && removed[c.New.Keys[n]] && weigh(c.New.Lines[n]) > 0 {
			twins = append(twins, n)
		}
	}
	return twins
}

// pairMoves pairs the blocks that changed places. Pairs may cross afterwards.
func (c *comparison) pairMoves() {
	twins := c.unpairedTwins()
	if len(twins) == 0 {
		return
	}
	c.moved = map[int]bool{}

	weak := make([]bool, c.New.Len()) // the new lines whose partner may be an accident
	for _, m := range c.Matches() {
		copy(weak[m.NewLo:], slices.Repeat([]bool{!c.hasAnchor(m)}, m.NewLen()))
	}
	for _, n := range twins {
		count := c.counts()[c.New.Keys[n]]
		if c.ToOld[n] == none && count.Unique() {
			c.pairBlock(count.Last.Old, n, weak)
		}
	}
}

// pairBlock pairs a line with its only possible partner, and with it the equal
// lines around both, if they are enough to be a move.
func (c *comparison) pairBlock(o, n int, weak []bool) {
	available := func(o, n int) bool {
		if o < 0 || n < 0 || o >= c.Old.Len() || n >= c.New.Len() || !c.Equal(o, n) {
			return false
		}
		return (c.ToOld[n] == none || weak[n]) && (c.ToNew[o] == none || weak[c.ToNew[o]])
	}
	up := 0
	for available(o-up-1, n-up-1) {
		up++
	}
	down := 1
	for available(o+down, n+down) {
		down++
	}
	if weigh(c.New.Lines[n-up:n+down]...) < phraseWeight && distance(o, n) > nearLines {
		return
	}

	for i := -up; i < down; i++ {
		c.Pair(o+i, n+i)
		c.moved[n+i] = true
		weak[n+i] = false
	}
}

// pairNeighbours gives partners back to the lines that lost theirs to a move.
func (c *comparison) pairNeighbours() {
	extend := func(n, direction int) {
		if c.ToOld[n] != none || c.ToOld[n-direction] == none {
			return
		}
		o := c.ToOld[n-direction] + direction
		if o >= 0 && o < c.Old.Len() && c.ToNew[o] == none && c.Equal(o, n) {
			c.Pair(o, n)
		}
	}
	for n := 1; n < c.New.Len(); n++ {
		extend(n, 1)
	}
	for n := c.New.Len() - 2; n >= 0; n-- {
		extend(n, -1)
	}
}

// unpairDisplaced unpairs the short lines that a diff paired although the anchors
// around them say that they stand in different places.
func (c *comparison) unpairDisplaced() {
	olds := nearestAnchors(c.Old, c.counts())
	news := nearestAnchors(c.New, c.counts())
	for _, m := range c.Matches() {
		displaced := olds[m.OldLo][0] != news[m.NewLo][0] && olds[m.OldLo][1] != news[m.NewLo][1]
		if displaced && !c.hasAnchor(m) && c.newWeight(m) < blockWeight {
			c.Unpair(m.NewLo, m.NewHi)
		}
	}
}

// nearestAnchors gives, for each line, the keys of the nearest heavy lines above and
// below it that occur once in both texts.
func nearestAnchors(text linediff.Text, counts linediff.Counts) [][2]uint64 {
	around := make([][2]uint64, text.Len())
	var nearest [2]uint64
	for i := range text.Keys {
		for end, at := range [2]int{i, text.Len() - 1 - i} {
			around[at][end] = nearest[end]
			if counts[text.Keys[at]].Unique() && weigh(text.Lines[at]) >= phraseWeight {
				nearest[end] = text.Keys[at]
			}
		}
	}
	return around
}

// markIsolatedMovesUncertain handles short lines that seem to have moved, alone,
// into the midst of new ones, with which they may as well have been written.
func (c *comparison) markIsolatedMovesUncertain() {
	for _, m := range c.Matches() {
		amidNew := m.NewLo > 0 && m.NewHi < c.New.Len() && c.ToOld[m.NewLo-1] == none && c.ToOld[m.NewHi] == none
		if !amidNew || c.newWeight(m) >= phraseWeight || !c.moved[m.NewLo] {
			continue
		}
		for n := m.NewLo; n < m.NewHi; n++ {
			c.derivations = append(c.derivations, derivation{olds: []int{c.ToOld[n]}, news: []int{n}, maybeNew: true})
		}
		c.Unpair(m.NewLo, m.NewHi)
	}
}
