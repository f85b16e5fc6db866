package provenance

import (
	"maps"
	"slices"
)

const (
	// slack is how many lines may come or go at one spot before the lines on its
	// two sides stop vouching for each other.
	slack = 3
	// farLines is how far apart two parts of one hunk may have been pushed.
	farLines = 200
)

// placeLoosely places what is left of a hunk whose lines or context have changed
// since, starting from the lines that occur just once.
func (f *finder) placeLoosely(p *patch) {
	f.cancelSpacing(p)
	result, index := p.without('-')
	c := comparison{matching: newMatching(len(index), len(f.version.keys)), older: result, newer: f.version}
	isContext := func(o int) bool { return p.signs[index[o]] == ' ' }
	anchors := c.heaviestCluster(c.anchorsByContext(isContext))
	if len(anchors) == 0 {
		f.placeByCore(p)
		return
	}
	first, last := anchors[0], anchors[len(anchors)-1]
	window := stretch{0, len(index), max(0, first.new-first.old-slack), min(len(c.toOld), last.new+len(index)-last.old+slack)}
	previous := anchor{-1, window.newLo - 1}
	for _, a := range append(anchors, anchor{window.oldHi, window.newHi}) {
		c.fill(stretch{previous.old + 1, a.old, previous.new + 1, a.new}, previous.old < 0, a.old == window.oldHi)
		if previous = a; a.old < window.oldHi {
			c.pair(a.old, a.new)
		}
	}
	c.dropCoincidences()
	c.dropForeignClosers()
	c.dropStrays(isContext)
	for o, n := range c.toNew {
		p.at[index[o]] = n
	}
	if c.size() == 0 {
		return
	}
	for _, change := range c.changes() {
		// Only the part of an outer change that borders on the hunk can be its.
		if change.oldLo == 0 {
			change.newLo = max(change.newLo, change.newHi-rewrapReach)
		}
		change.newHi = min(change.newHi, change.newLo+change.oldLen()+rewrapReach)
		p.placeRewraps(rewraps(c.older, c.newer, change, true), index)
	}
	p.dropUnmadeRemovals(f.version)
}

// cancelSpacing makes context of the lines that a hunk only re-indents, so that
// they are not taken for its own wherever they are found.
func (f *finder) cancelSpacing(p *patch) {
	older, _ := p.without('+')
	newer, _ := p.without('-')
	if m := match(older, newer); m.size() > len(older.keys)+len(newer.keys)-len(p.keys) {
		*p = *f.patchBetween(older, newer, m)
	}
}

// anchorsByContext lists the hunk's lines that occur once, in order. Its context
// decides where it belongs, so an added line counts only on the right side of that.
func (c *comparison) anchorsByContext(isContext func(o int) bool) []anchor {
	whole, counts := stretch{newHi: len(c.toOld)}, c.census()
	context := maps.Clone(counts)
	maps.DeleteFunc(context, func(_ uint64, o occurrences) bool { return !isContext(o.lastOld) })
	frame := c.heaviestCluster(context.anchors(c.newer.keys, whole))
	for n, key := range c.newer.keys {
		if count := counts[key]; count.unique() && slices.ContainsFunc(frame, func(a anchor) bool { return (a.old < count.lastOld) != (a.new < n) }) {
			delete(counts, key)
		}
	}
	return counts.anchors(c.newer.keys, whole)
}

// heaviestCluster returns the best series of anchors that lie close together.
func (c *comparison) heaviestCluster(anchors []anchor) []anchor {
	var best, cluster []anchor
	bestWeight, weight := 0, 0
	for _, a := range anchors {
		if weightOf(c.older.texts[a.old]) < wordWeight {
			continue
		}
		if n := len(cluster); n > 0 && (a.new-a.old)-(cluster[n-1].new-cluster[n-1].old) > farLines {
			cluster, weight = nil, 0
		}
		cluster, weight = append(cluster, a), weight+weightOf(c.older.texts[a.old])
		if weight > bestWeight {
			best, bestWeight = cluster, weight
		}
	}
	return slices.Clip(best)
}

// fill pairs the lines between two anchors. Where one end is open, the lines at
// the other end come first, as they have an anchor beside them.
func (c *comparison) fill(r stretch, openAbove, openBelow bool) {
	for !openAbove && r.oldLen() > 0 && r.newLen() > 0 && c.older.keys[r.oldLo] == c.newer.keys[r.newLo] {
		c.pair(r.oldLo, r.newLo)
		r.oldLo, r.newLo = r.oldLo+1, r.newLo+1
	}
	for !openBelow && r.oldLen() > 0 && r.newLen() > 0 && c.older.keys[r.oldHi-1] == c.newer.keys[r.newHi-1] {
		r.oldHi, r.newHi = r.oldHi-1, r.newHi-1
		c.pair(r.oldHi, r.newHi)
	}
	c.rematch(r)
}

// dropStrays parts the light islands that no island nearby vouches for. One that
// holds worded context vouches for itself.
func (c *comparison) dropStrays(isContext func(o int) bool) {
	islands := c.islands()
	firm, counts := make([]bool, len(islands)), c.census()
	for i, island := range islands {
		weight := c.older.weight(island.oldLo, island.oldHi)
		firm[i] = weight >= lineWeight || weight >= phraseWeight && len(islands) > 1 && c.anchored(island, counts)
		for o := island.oldLo; o < island.oldHi; o++ {
			firm[i] = firm[i] || isContext(o) && weightOf(c.older.texts[o]) >= wordWeight
		}
	}
	inStep := func(a, b stretch) bool { return b.oldLo-a.oldHi == b.newLo-a.newHi && b.oldLo-a.oldHi <= slack }
	pushedApart := func(a, b stretch) bool { return b.oldLo == a.oldHi && b.newLo-a.newHi <= nearLines }
	for i := 1; i < len(islands); i++ {
		trailsOff := i == len(islands)-1 && islands[i].oldHi < len(c.toNew)
		firm[i] = firm[i] || firm[i-1] && inStep(islands[i-1], islands[i]) && !trailsOff
	}
	for i := len(islands) - 1; i >= 0; i-- {
		if next := i + 1; next < len(islands) && firm[next] {
			firm[i] = firm[i] || inStep(islands[i], islands[next]) && (i > 0 || islands[i].oldLo == 0) ||
				i > 0 && firm[i-1] && pushedApart(islands[i-1], islands[i]) && pushedApart(islands[i], islands[next])
		}
		for n := islands[i].newLo; n < islands[i].newHi && !firm[i]; n++ {
			c.free(n)
		}
	}
}

// placeByCore places a hunk of lines that all recur, if it fits in one place
// once its outer context is let go.
func (f *finder) placeByCore(p *patch) {
	result, index := p.without('-')
	changed := func(sign byte) bool { return sign != ' ' }
	lead := max(0, slices.IndexFunc(p.signs, changed))
	trail := 0
	for trail < len(p.signs)-lead && !changed(p.signs[len(p.signs)-1-trail]) {
		trail++
	}
	for cut := 1; cut < max(lead, trail); cut++ {
		lo, hi := min(cut, max(lead-1, 0)), len(index)-min(cut, max(trail-1, 0))
		places := f.search(hi-lo, func(at int) bool { return slices.Equal(f.version.keys[at:at+hi-lo], result.keys[lo:hi]) })
		if len(places) == 1 && result.weight(lo, hi) >= phraseWeight {
			for j, i := range index[lo:hi] {
				p.at[i] = places[0] + j
			}
			return
		}
	}
}

// placeRewraps places the added lines that have since been broken or joined.
func (p *patch) placeRewraps(blends []blend, index []int) {
	for _, b := range blends {
		if slices.ContainsFunc(b.olds, func(o int) bool { return p.signs[index[o]] != '+' }) {
			continue
		}
		if p.pieces == nil {
			p.pieces = map[int]int{}
		}
		owner := index[b.olds[0]]
		for p.pieces[owner] < 0 {
			owner--
		}
		if p.at[owner] == none {
			p.at[owner] = b.news[0]
		}
		p.pieces[owner] = b.news[0] - p.at[owner]
		for _, o := range b.olds[1:] {
			p.pieces[index[o]] = -1
		}
	}
}

// dropUnmadeRemovals forgets that the hunk removed lines which are still in
// their place, as they are if it was reverted or made on another branch.
func (p *patch) dropUnmadeRemovals(version side) {
	placed := func(at int) bool { return at != none }
	for lo := 0; lo < len(p.signs); lo++ {
		if placed(p.at[lo]) {
			continue
		}
		hi := len(p.signs)
		if next := slices.IndexFunc(p.at[lo:], placed); next >= 0 {
			hi = lo + next
		}
		var from, to int
		switch reach := hi - lo + slack; {
		case lo == 0:
			from, to = max(0, p.at[hi]-reach), p.at[hi]
		case hi == len(p.signs):
			from, to = p.at[lo-1]+1, min(len(version.keys), p.at[lo-1]+1+reach)
		default:
			from, to = p.at[lo-1]+1, p.at[hi]
		}
		balance := 0
		for i := lo; i < hi; i++ {
			if p.signs[i] == '-' && slices.Contains(version.keys[from:max(from, to)], p.keys[i]) {
				balance += weightOf(p.texts[i])
			} else if p.signs[i] == '-' {
				balance -= weightOf(p.texts[i])
			}
		}
		for ; lo < hi; lo++ {
			if p.signs[lo] == '-' && balance > 0 {
				p.signs[lo] = ' '
			}
		}
	}
}
