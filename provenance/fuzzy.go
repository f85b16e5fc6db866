package provenance

import (
	"bytes"
	"maps"
	"slices"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

const (
	// slack is how many lines may be added or removed at one spot before the lines
	// on its two sides stop being evidence for each other.
	slack = 3
	// farLines is how far apart two parts of one hunk may have been pushed.
	farLines = 200
)

// placeFuzzily places what is left of a hunk whose lines or context have changed
// since, starting from the lines that occur just once.
func (f *placer) placeFuzzily(p *patch) {
	f.ignoreReindented(p)
	result, index := p.without('-')
	c := comparison{Alignment: linediff.Alignment{Old: result, New: f.version}}
	isContext := func(o int) bool { return p.signs[index[o]] == ' ' }
	anchors := c.heaviestCluster(c.anchorsByContext(isContext))
	if len(anchors) == 0 {
		f.placeWithLessContext(p)
		return
	}

	// Only the neighbourhood matters, and a large file would cost more than all the rest.
	offset := max(0, anchors[0].New-result.Len()-farLines)
	end := min(f.version.Len(), anchors[len(anchors)-1].New+result.Len()+farLines)
	c.Alignment = linediff.Unmatched(result, f.version.Slice(offset, end))
	for i := range anchors {
		anchors[i].New -= offset
	}

	c.matchAround(anchors)
	c.unpairRehomed(false, f.isStock)
	c.unpairCoincidences()
	c.unpairUnrelatedClosers()
	c.unpairUnsupported(isContext)
	if c.Paired(c.All()) == 0 {
		return
	}

	var rewraps []derivation
	for _, change := range c.Changes() {
		// Only the part of an outer change that borders on the hunk can be its.
		if change.OldLo == 0 {
			change.NewLo = max(change.NewLo, change.NewHi-rewrapReach)
		}
		change.NewHi = min(change.NewHi, change.NewLo+change.OldLen()+rewrapReach)
		rewraps = append(rewraps, c.rewraps(change, true)...)
	}
	c.pairAfter(rewraps)
	for o, n := range c.ToNew {
		p.at[index[o]] = n
	}
	p.placeRewraps(rewraps, index)
	p.shift(offset)
	p.ignoreUnappliedRemovals(f.version)
}

// ignoreReindented makes context of the lines that a hunk only re-indents, so that
// they are not taken for its own wherever they are found.
func (f *placer) ignoreReindented(p *patch) {
	older, _ := p.without('+')
	newer, _ := p.without('-')
	a := linediff.Match(older, newer)
	if a.Paired(a.All()) > older.Len()+newer.Len()-p.Len() {
		*p = *f.patchFrom(a)
	}
}

// anchorsByContext lists the hunk's lines that occur once, in order. Its context
// decides where it belongs, so an added line counts only on the right side of that.
func (c *comparison) anchorsByContext(isContext func(o int) bool) []linediff.Pair {
	counts := maps.Clone(c.counts())
	context := maps.Clone(counts)
	maps.DeleteFunc(context, func(_ uint64, count linediff.Count) bool { return !isContext(count.Last.Old) })
	frame := c.heaviestCluster(context.Anchors())

	maps.DeleteFunc(counts, func(_ uint64, count linediff.Count) bool {
		return slices.ContainsFunc(frame, func(a linediff.Pair) bool { return (a.Old < count.Last.Old) != (a.New < count.Last.New) })
	})
	return counts.Anchors()
}

// heaviestCluster returns the best series of anchors that lie close together.
func (c *comparison) heaviestCluster(anchors []linediff.Pair) []linediff.Pair {
	var best, cluster []linediff.Pair
	var bestWeight, weight int
	for _, a := range anchors {
		if weigh(c.Old.Lines[a.Old]) < wordWeight {
			continue
		}
		last := len(cluster) - 1
		if last >= 0 && (a.New-a.Old)-(cluster[last].New-cluster[last].Old) > farLines {
			cluster = nil
			weight = 0
		}
		cluster = append(cluster, a)
		weight += weigh(c.Old.Lines[a.Old])
		if weight > bestWeight {
			best = cluster
			bestWeight = weight
		}
	}
	return best
}

// matchAround pairs a hunk's anchors and the lines between and beside them. Beyond
// the outer anchors, the lines next to an anchor are paired first.
func (c *comparison) matchAround(anchors []linediff.Pair) {
	last := anchors[len(anchors)-1]
	window := c.All()
	window.NewLo = max(0, anchors[0].New-anchors[0].Old-slack)
	window.NewHi = min(window.NewHi, last.New+window.OldHi-last.Old+slack)
	for i, r := range c.PairAnchors(anchors, window) {
		if i > 0 {
			r = c.PairPrefix(r)
		}
		if i < len(anchors) {
			r = c.PairSuffix(r)
		}
		c.Rematch(r)
	}
}

// unpairUnsupported unpairs the light matches that no firm match nearby supports.
// One that holds significant context is firm by itself.
func (c *comparison) unpairUnsupported(isContext func(o int) bool) {
	matches := c.Matches()
	firm := make([]bool, len(matches))
	for i, m := range matches {
		weight := weigh(c.Old.Lines[m.OldLo:m.OldHi]...)
		firm[i] = weight >= lineWeight || weight >= phraseWeight && len(matches) > 1 && c.hasAnchor(m)
		for o := m.OldLo; o < m.OldHi; o++ {
			firm[i] = firm[i] || isContext(o) && weigh(c.Old.Lines[o]) >= wordWeight
		}
	}

	inStep := func(a, b linediff.Range) bool { return b.OldLo-a.OldHi == b.NewLo-a.NewHi && b.OldLo-a.OldHi <= slack }
	pushedApart := func(a, b linediff.Range) bool { return b.OldLo == a.OldHi && b.NewLo-a.NewHi <= nearLines }
	for i := 1; i < len(matches); i++ {
		endsEarly := i == len(matches)-1 && matches[i].OldHi < c.Old.Len()
		firm[i] = firm[i] || firm[i-1] && inStep(matches[i-1], matches[i]) && !endsEarly
	}
	for i, m := range slices.Backward(matches) {
		if i+1 < len(matches) && firm[i+1] {
			firm[i] = firm[i] || inStep(m, matches[i+1]) && (i > 0 || m.OldLo == 0) ||
				i > 0 && firm[i-1] && pushedApart(matches[i-1], m) && pushedApart(m, matches[i+1])
		}
		if !firm[i] {
			c.Unpair(m.NewLo, m.NewHi)
		}
	}
}

// placeWithLessContext places a hunk of lines that all recur, if it fits in one
// place once its outer context is let go.
func (f *placer) placeWithLessContext(p *patch) {
	result, index := p.without('-')
	leading := max(0, slices.IndexFunc(p.signs, func(sign byte) bool { return sign != ' ' }))
	trailing := p.Len() - len(bytes.TrimRight(p.signs, " "))

	for cut := 1; cut < max(leading, trailing); cut++ {
		lo := min(cut, max(leading-1, 0))
		hi := len(index) - min(cut, max(trailing-1, 0))
		if lo >= hi || weigh(result.Lines[lo:hi]...) < phraseWeight {
			return
		}
		places := f.search(hi-lo, f.nextWhole(result.Keys[lo:hi]))
		if len(places) == 1 {
			p.placeAt(index[lo:hi], places[0])
			return
		}
	}
}

// pairAfter pairs the equal lines that follow each rewrapped passage, which were too
// light to be paired by themselves.
func (c *comparison) pairAfter(rewraps []derivation) {
	for i, d := range rewraps {
		end := linediff.Pair{Old: c.Old.Len(), New: c.New.Len()}
		if i+1 < len(rewraps) {
			end = linediff.Pair{Old: rewraps[i+1].olds[0], New: rewraps[i+1].news[0]}
		}
		o := d.olds[len(d.olds)-1] + 1
		for n := d.news[0] + 1; o < end.Old && n < end.New && c.ToNew[o] == none && c.ToOld[n] == none && c.Equal(o, n); n++ {
			c.Pair(o, n)
			o++
		}
	}
}

// placeRewraps places the added lines that have since been broken or joined.
func (p *patch) placeRewraps(rewraps []derivation, index []int) {
	for _, d := range rewraps {
		if slices.ContainsFunc(d.olds, func(o int) bool { return p.signs[index[o]] != '+' }) {
			continue
		}
		if p.pieces == nil {
			p.pieces = map[int]int{}
		}

		owner := index[d.olds[0]]
		for p.pieces[owner] < 0 {
			owner--
		}
		if p.at[owner] == none {
			p.at[owner] = d.news[0]
		}
		p.pieces[owner] = d.news[0] - p.at[owner]
		for _, o := range d.olds[1:] {
			p.pieces[index[o]] = -1
		}
	}
}

// ignoreUnappliedRemovals forgets that the hunk removed lines which are still in
// their place, as they are if it was reverted or made on another branch. Against
// lines that are gone, those with a twin prove nothing: the next function has them too.
func (p *patch) ignoreUnappliedRemovals(version linediff.Text) {
	for lo, hi := range stretches(p.Len(), func(i int) bool { return p.at[i] == none }) {
		present := p.keysBetween(version, lo, hi)
		var gone, there, uniquelyThere int
		for i := lo; i < hi; i++ {
			weight := weigh(p.Lines[i])
			switch {
			case p.signs[i] != '-':
			case !slices.Contains(present, p.Keys[i]):
				gone += weight
			default:
				there += weight
				twin := slices.Contains(version.Keys[slices.Index(version.Keys, p.Keys[i])+1:], p.Keys[i])
				uniquelyThere += weight * count(!twin)
			}
		}
		if uniquelyThere > gone || there > 0 && gone == 0 {
			copy(p.signs[lo:hi], bytes.ReplaceAll(p.signs[lo:hi], []byte("-"), []byte(" ")))
		}
	}
}

// keysBetween is the part of the version in which the patch's unplaced lines
// [lo, hi) would stand.
func (p *patch) keysBetween(version linediff.Text, lo, hi int) []uint64 {
	reach := hi - lo + slack
	if lo == 0 {
		return version.Keys[max(0, p.at[hi]-reach):p.at[hi]]
	}
	from := p.at[lo-1] + 1
	if hi == p.Len() {
		return version.Keys[from:min(version.Len(), from+reach)]
	}
	return version.Keys[from:max(from, p.at[hi])]
}
