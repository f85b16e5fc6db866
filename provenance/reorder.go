package provenance

// nearLines is how far a short line may travel and still be the same line.
const nearLines = 20

// preferAnchors pairs afresh around the lines that occur once, if a diff gave up
// more of those than it gained in lines that recur.
func (c *comparison) preferAnchors() {
	if !c.sharesLeftovers() {
		return
	}
	counts := c.census()
	rival := comparison{matching: newMatching(len(c.toNew), len(c.toOld)), older: c.older, newer: c.newer}
	previous := anchor{-1, -1}
	for _, a := range counts.anchors(c.newer.keys, stretch{newHi: len(c.toOld)}) {
		rival.rematch(stretch{previous.old + 1, a.old, previous.new + 1, a.new})
		rival.pair(a.old, a.new)
		previous = a
	}
	rival.rematch(stretch{previous.old + 1, len(c.toNew), previous.new + 1, len(c.toOld)})
	anchorsGained, gain := false, 0
	for n, text := range c.newer.texts {
		if (rival.toOld[n] == none) == (c.toOld[n] == none) {
			continue
		}
		weight := weightOf(text)
		if counts[c.newer.keys[n]].unique() {
			weight, anchorsGained = 2*weight, anchorsGained || rival.toOld[n] != none
		}
		if rival.toOld[n] == none {
			weight = -weight
		}
		gain += weight
	}
	if anchorsGained && gain > 0 {
		c.matching = rival.matching
	}
}

// sharesLeftovers reports whether a worded line is single on both sides.
func (c *comparison) sharesLeftovers() bool {
	gone := c.singles()
	for n, o := range c.toOld {
		if o == none && gone[c.newer.keys[n]] && weightOf(c.newer.texts[n]) > 0 {
			return true
		}
	}
	return false
}

// singles is the keys of the older text's lines that have no partner.
func (c *comparison) singles() map[uint64]bool {
	gone := map[uint64]bool{}
	for o, n := range c.toNew {
		if n == none {
			gone[c.older.keys[o]] = true
		}
	}
	return gone
}

// followMoves pairs the blocks that changed places. Pairs may cross afterwards.
func (c *comparison) followMoves() {
	gone := c.singles()
	var counts census
	var loose []bool // lines of the newer text whose partner may be an accident
	for n, key := range c.newer.keys {
		if c.toOld[n] != none || !gone[key] || weightOf(c.newer.texts[n]) == 0 {
			continue
		}
		if counts == nil {
			counts = c.census()
			loose = c.looseLines(counts)
		}
		if counts[key].unique() {
			c.moveBlock(counts[key].lastOld, n, loose)
		}
	}
}

func (c *comparison) looseLines(counts census) []bool {
	loose := make([]bool, len(c.toOld))
	for _, island := range c.islands() {
		anchored := c.anchored(island, counts)
		for n := island.newLo; n < island.newHi; n++ {
			loose[n] = !anchored
		}
	}
	return loose
}

// moveBlock pairs a line with its only possible partner, and with it the equal
// lines around both, if they are enough to be a move.
func (c *comparison) moveBlock(o, n int, loose []bool) {
	available := func(o, n int) bool {
		if o < 0 || n < 0 || o >= len(c.toNew) || n >= len(c.toOld) || c.older.keys[o] != c.newer.keys[n] {
			return false
		}
		return (c.toOld[n] == none || loose[n]) && (c.toNew[o] == none || loose[c.toNew[o]])
	}
	up, down := 0, 1
	for available(o-up-1, n-up-1) {
		up++
	}
	for available(o+down, n+down) {
		down++
	}
	if c.newer.weight(n-up, n+down) < phraseWeight && max(o-n, n-o) > nearLines {
		return
	}
	if c.moved == nil {
		c.moved = map[int]bool{}
	}
	for i := -up; i < down; i++ {
		c.pair(o+i, n+i)
		c.moved[n+i], loose[n+i] = true, false
	}
}

// pairNeighbours gives partners back to the lines that lost theirs to a move.
func (c *comparison) pairNeighbours() {
	extend := func(n, direction int) {
		if c.toOld[n] != none || c.toOld[n-direction] == none {
			return
		}
		if o := c.toOld[n-direction] + direction; o >= 0 && o < len(c.toNew) && c.toNew[o] == none && c.older.keys[o] == c.newer.keys[n] {
			c.pair(o, n)
		}
	}
	for n := 1; n < len(c.toOld); n++ {
		extend(n, 1)
	}
	for n := len(c.toOld) - 2; n >= 0; n-- {
		extend(n, -1)
	}
}
