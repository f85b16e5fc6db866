package provenance

// comparison is two successive versions of a file, keyed without white space,
// and what is known of how their lines correspond.
type comparison struct {
	matching
	older, newer side
	// intruders are lines amid a hunk that it does not show.
	intruders map[*line]bool
	// respaced means that some lines may have changed in white space alone.
	respaced bool
	// moved marks the lines of the newer text that changed places.
	moved map[int]bool
	// blends are the lines of the newer text that stem from other than one line.
	blends []blend
}

// refine turns a diff into an account of which line is which. The stretches that
// it returns are those that the diff saw as changed. Unless the change was
// recorded, the two versions may be many changes apart.
func (c *comparison) refine(recorded, formatter bool) []stretch {
	c.seeThroughSpacing()
	c.preferAnchors()
	if !recorded {
		c.dropCoincidences()
		c.dropForeignClosers()
	}
	for _, change := range c.changes() {
		c.blends = append(c.blends, rewraps(c.older, c.newer, change, formatter)...)
	}
	if !recorded {
		c.doubtRepeats()
	}
	changes := c.changes()
	c.followMoves()
	if !recorded && len(c.moved) > 0 {
		c.dropStranded()
	}
	if c.respaced {
		c.pairClosers()
	}
	if c.respaced || len(c.moved) > 0 {
		c.pairNeighbours()
	}
	if !recorded && len(c.moved) > 0 {
		c.doubtLoners()
	}
	return changes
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
	c.respaced = c.sharesLeftovers()
	for _, change := range c.changes() {
		c.rematch(change)
	}
	if !c.respaced || !c.sharesLeftovers() {
		return
	}
	// Re-indented brackets mislead an exact diff far beyond their own change. Lines
	// that are equal, have words and are paired stay so.
	between := stretch{}
	for n, o := range c.toOld {
		if o != none && c.older.texts[o] == c.newer.texts[n] && weightOf(c.newer.texts[n]) >= lineWeight {
			between.oldHi, between.newHi = o, n
			c.rematch(between)
			between = stretch{oldLo: o + 1, newLo: n + 1}
		}
	}
	between.oldHi, between.newHi = len(c.toNew), len(c.toOld)
	c.rematch(between)
}

// rematch pairs a stretch afresh by key, if that pairs more of it.
func (c *comparison) rematch(r stretch) {
	if r.oldLen() == 0 || r.newLen() == 0 {
		return
	}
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
		amidNew := above.newLen() > 0 && below.newLen() > 0 && (rewritten(above) || rewritten(below))
		if !amidNew || c.newer.weight(island.newLo, island.newHi) >= lineWeight {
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
