package provenance

// nearLines is how far a short line may travel and still be the same line.
const nearLines = 20

// comparison is two successive versions of a file, keyed without white space,
// and what is known of how their lines correspond.
type comparison struct {
	matching
	older, newer side
	// moved marks the lines of the newer text that changed places.
	moved map[int]bool
	// blends are the lines of the newer text that stem from other than one line.
	blends []blend
}

// blend says that some lines of the newer text stem from some of the older.
type blend struct {
	olds, news []int
	// maybeNew means that any of the lines may instead have been added.
	maybeNew bool
}

// seeThroughSpacing pairs the lines that a diff left single only because their
// white space changed.
func (c *comparison) seeThroughSpacing() {
	changes := c.changes()
	gone := map[uint64]bool{}
	for _, change := range changes {
		for _, key := range c.older.keys[change.oldLo:change.oldHi] {
			gone[key] = true
		}
	}
	shared, worded := false, false
	for n, o := range c.toOld {
		if o == none && gone[c.newer.keys[n]] {
			shared, worded = true, worded || weightOf(c.newer.texts[n]) > 0
		}
	}
	if worded {
		// Re-indented brackets mislead an exact diff far beyond their own change.
		first, last := changes[0], changes[len(changes)-1]
		lead, trail := min(slideRoom, first.newLo), min(slideRoom, len(c.toOld)-last.newHi)
		c.rematch(stretch{first.oldLo - lead, last.oldHi + trail, first.newLo - lead, last.newHi + trail})
		changes = c.changes()
	}
	for _, change := range changes {
		if shared && change.oldLen() > 0 && change.newLen() > 0 {
			c.rematch(change)
		}
	}
}

// rematch pairs a stretch afresh by key, if that pairs more of it.
func (c *comparison) rematch(r stretch) {
	fresh := match(c.older.slice(r.oldLo, r.oldHi), c.newer.slice(r.newLo, r.newHi))
	if fresh.size() <= (matching{toOld: c.toOld[r.newLo:r.newHi]}).size() {
		return
	}
	for n, o := range fresh.toOld {
		c.free(r.newLo + n)
		if o != none {
			c.pair(r.oldLo+o, r.newLo+n)
		}
	}
}

func (s side) slice(lo, hi int) side { return side{s.texts[lo:hi], s.keys[lo:hi]} }

func (s side) weight(lo, hi int) int {
	weight := 0
	for _, text := range s.texts[lo:hi] {
		weight += weightOf(text)
	}
	return weight
}

// dropCoincidences parts the brackets and stock phrases that two unrelated
// passages happen to share.
func (c *comparison) dropCoincidences() {
	islands := c.islands()
	rewritten := func(between stretch) bool {
		return between.oldLen() > 0 && between.newLen() > 0 && between.oldLen() != between.newLen()
	}
	var counts census
	previous := stretch{}
	for i, island := range islands {
		next := stretch{oldLo: len(c.toNew), newLo: len(c.toOld)}
		if i+1 < len(islands) {
			next = islands[i+1]
		}
		above := stretch{previous.oldHi, island.oldLo, previous.newHi, island.newLo}
		below := stretch{island.oldHi, next.oldLo, island.newHi, next.newLo}
		previous = island
		if !rewritten(above) || !rewritten(below) || c.newer.weight(island.newLo, island.newHi) >= lineWeight {
			continue
		}
		if counts == nil {
			counts = c.census()
		}
		if !c.anchored(island, counts) {
			for n := island.newLo; n < island.newHi; n++ {
				c.free(n)
			}
		}
	}
}

func (c *comparison) census() census {
	return tally(c.older.keys, c.newer.keys, stretch{0, len(c.toNew), 0, len(c.toOld)})
}

// anchored reports whether an island holds a line that can be no other.
func (c *comparison) anchored(island stretch, counts census) bool {
	for n := island.newLo; n < island.newHi; n++ {
		if counts[c.newer.keys[n]].unique() && weightOf(c.newer.texts[n]) > 0 {
			return true
		}
	}
	return false
}

// doubtRepeats blends the lines of a passage that gained or lost a whole
// repetition of itself, since nothing tells which copy that was.
func (c *comparison) doubtRepeats() {
	for _, change := range c.changes() {
		this, partners, lo, hi := c.newer, c.toOld, change.newLo, change.newHi
		if change.newLen() == 0 {
			this, partners, lo, hi = c.older, c.toNew, change.oldLo, change.oldHi
		} else if change.oldLen() > 0 {
			continue
		}
		up, down := 0, 0
		for lo-up > 0 && partners[lo-up-1] != none && this.keys[lo-up-1] == this.keys[hi-up-1] {
			up++
		}
		for hi+down < len(partners) && partners[hi+down] != none && this.keys[lo+down] == this.keys[hi+down] {
			down++
		}
		if up+down < hi-lo || this.weight(lo, hi) == 0 {
			continue
		}
		c.blendByKey(stretch{change.oldLo - up, change.oldHi + down, change.newLo - up, change.newHi + down})
	}
}

func (c *comparison) blendByKey(r stretch) {
	byKey := map[uint64]*blend{}
	for o := r.oldLo; o < r.oldHi; o++ {
		key := c.older.keys[o]
		if byKey[key] == nil {
			byKey[key] = &blend{maybeNew: r.newLen() > r.oldLen()}
		}
		byKey[key].olds = append(byKey[key].olds, o)
	}
	for n := r.newLo; n < r.newHi; n++ {
		if b := byKey[c.newer.keys[n]]; b != nil {
			b.news = append(b.news, n)
			c.free(n)
		}
	}
	for _, b := range byKey {
		c.blends = append(c.blends, *b)
	}
}

// followMoves pairs the blocks that changed places. Pairs may cross afterwards.
func (c *comparison) followMoves() {
	gone := map[uint64]bool{}
	for o, n := range c.toNew {
		if n == none {
			gone[c.older.keys[o]] = true
		}
	}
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
	if len(c.moved) > 0 {
		c.pairNeighbours()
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
