package provenance

import "github.com/mindlog/mindlog/provenance/internal/linediff"

const none = linediff.None

// comparison is two successive versions of a file, keyed without white space,
// and what is known of how their lines correspond.
type comparison struct {
	linediff.Alignment
	// interleaved are lines amid a hunk that it does not show.
	interleaved map[*line]bool
	// moved marks the lines of the new text that changed places.
	moved       map[int]bool
	derivations []derivation
}

// derivation says that some new lines stem from some old ones, other than one to one.
type derivation struct {
	olds, news []int
	// maybeNew means that any of the lines may instead have been added.
	maybeNew bool
}

// refine turns a diff into an account of which line is which, and returns the
// ranges that the diff saw as changed. Unless the change was recorded, the two
// versions may be many changes apart.
func (c *comparison) refine(recorded, maybeFormatter bool) []linediff.Range {
	respaced := c.hasUnpairedTwins()
	c.pairRespaced(respaced)
	c.preferAnchors()
	if !recorded {
		c.unpairCoincidences()
		c.unpairUnrelatedClosers()
	}
	for _, change := range c.Changes() {
		c.derivations = append(c.derivations, c.rewraps(change, maybeFormatter)...)
	}
	if !recorded {
		c.markRepeatsUncertain()
	}

	changes := c.Changes()
	c.pairMoves()
	if !recorded && len(c.moved) > 0 {
		c.unpairDisplaced()
	}
	if respaced {
		c.pairClosers()
	}
	if respaced || len(c.moved) > 0 {
		c.pairNeighbours()
	}
	if !recorded && len(c.moved) > 0 {
		c.markIsolatedMovesUncertain()
	}
	return changes
}

// pairRespaced pairs the lines that a diff left unpaired only because their white
// space changed.
func (c *comparison) pairRespaced(respaced bool) {
	for _, change := range c.Changes() {
		c.Rematch(change)
	}
	if !respaced || !c.hasUnpairedTwins() {
		return
	}

	// Re-indented brackets mislead an exact diff far beyond their own change. Lines
	// that are identical, heavy and paired stay so.
	previous := linediff.Pair{Old: -1, New: -1}
	for n, o := range c.ToOld {
		if o != none && c.Old.Lines[o] == c.New.Lines[n] && weigh(c.New.Lines[n]) >= lineWeight {
			next := linediff.Pair{Old: o, New: n}
			c.Rematch(linediff.Between(previous, next))
			previous = next
		}
	}
	c.Rematch(linediff.Between(previous, c.end()))
}

// end is the pair just past both texts.
func (c *comparison) end() linediff.Pair { return linediff.Pair{Old: c.Old.Len(), New: c.New.Len()} }

func (c *comparison) newWeight(r linediff.Range) int { return weigh(c.New.Lines[r.NewLo:r.NewHi]...) }

// unpairCoincidences unpairs the brackets and stock phrases that two unrelated
// passages happen to share.
func (c *comparison) unpairCoincidences() {
	rewritten := func(r linediff.Range) bool { return r.TwoSided() && r.OldLen() != r.NewLen() }
	between := func(a, b linediff.Range) linediff.Range {
		return linediff.Range{OldLo: a.OldHi, OldHi: b.OldLo, NewLo: a.NewHi, NewHi: b.NewLo}
	}
	matches := append(c.Matches(), linediff.Range{OldLo: c.Old.Len(), NewLo: c.New.Len()})

	var counts linediff.Counts
	var previous linediff.Range
	for i, m := range matches[:len(matches)-1] {
		above := between(previous, m)
		below := between(m, matches[i+1])
		previous = m
		amidNew := above.NewLen() > 0 && below.NewLen() > 0 && (rewritten(above) || rewritten(below))
		if !amidNew || c.newWeight(m) >= lineWeight {
			continue
		}
		if counts == nil {
			counts = c.Count(c.All())
		}
		if !c.hasAnchor(m, counts) {
			c.Unpair(m.NewLo, m.NewHi)
		}
	}
}

// hasAnchor reports whether a match holds a line that can be no other.
func (c *comparison) hasAnchor(m linediff.Range, counts linediff.Counts) bool {
	for n := m.NewLo; n < m.NewHi; n++ {
		if counts[c.New.Keys[n]].Unique() && weigh(c.New.Lines[n]) > 0 {
			return true
		}
	}
	return false
}

// markRepeatsUncertain handles a passage that gained or lost a whole repetition of
// itself: nothing tells which copy that was.
func (c *comparison) markRepeatsUncertain() {
	for _, r := range c.Changes() {
		var up, down int
		switch {
		case r.NewLen() == 0:
			up, down = repetition(c.Old, c.ToNew, r.OldLo, r.OldHi)
		case r.OldLen() == 0:
			up, down = repetition(c.New, c.ToOld, r.NewLo, r.NewHi)
		}
		if up+down > 0 {
			c.deriveByKey(linediff.Range{OldLo: r.OldLo - up, OldHi: r.OldHi + down, NewLo: r.NewLo - up, NewHi: r.NewHi + down})
		}
	}
}

// repetition counts the paired lines above and below [lo, hi) that repeat it, if
// they hold a whole copy.
func repetition(text linediff.Text, partners []int, lo, hi int) (up, down int) {
	for lo-up > 0 && partners[lo-up-1] != none && text.Keys[lo-up-1] == text.Keys[hi-up-1] {
		up++
	}
	for hi+down < len(partners) && partners[hi+down] != none && text.Keys[lo+down] == text.Keys[hi+down] {
		down++
	}
	if up+down < hi-lo || weigh(text.Lines[lo:hi]...) == 0 {
		return 0, 0
	}
	return up, down
}

// deriveByKey lets each new line of a range stem from all the equal old ones.
func (c *comparison) deriveByKey(r linediff.Range) {
	byKey := map[uint64]*derivation{}
	for o := r.OldLo; o < r.OldHi; o++ {
		key := c.Old.Keys[o]
		if byKey[key] == nil {
			byKey[key] = &derivation{maybeNew: r.NewLen() > r.OldLen()}
		}
		byKey[key].olds = append(byKey[key].olds, o)
	}
	for n := r.NewLo; n < r.NewHi; n++ {
		if d, ok := byKey[c.New.Keys[n]]; ok {
			d.news = append(d.news, n)
			c.Unpair(n, n+1)
		}
	}

	for _, d := range byKey {
		c.derivations = append(c.derivations, *d)
	}
}
