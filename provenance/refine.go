package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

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
	counted     linediff.Counts
}

func (c *comparison) counts() linediff.Counts {
	if c.counted == nil {
		c.counted = c.Count(c.All())
	}
	return c.counted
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
func (c *comparison) refine(recorded, maybeFormatter bool, isStock func(text string, key uint64) bool) []linediff.Range {
	respaced := c.hasUnpairedTwins()
	c.pairRespaced(respaced)
	c.preferAnchors()
	if !recorded {
		c.unpairCoincidences()
		c.unpairUnrelatedClosers()
	}
	if maybeFormatter {
		c.realignReformatted()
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
	if !recorded {
		c.unpairRehomed(false, isStock)
	}
	if !maybeFormatter {
		changes = append(changes, c.unpairRestyled()...)
	}
	return changes
}

// unpairRestyled gives an edit the lines in which it changed a quote, a comma or a
// semicolon on purpose, and returns them. If they are most of a larger edit, that is
// formatting.
func (c *comparison) unpairRestyled() (restyled []linediff.Range) {
	const few = 2
	for n, o := range c.ToOld {
		if o != none && c.Old.Lines[o] != c.New.Lines[n] && withoutSpace(c.Old.Lines[o]) != withoutSpace(c.New.Lines[n]) {
			restyled = append(restyled, linediff.Range{OldLo: o, OldHi: o + 1, NewLo: n, NewHi: n + 1})
		}
	}
	if len(restyled) > max(few, c.New.Len()-c.Paired(c.All())) {
		return nil
	}

	for _, r := range restyled {
		c.Unpair(r.NewLo, r.NewHi)
	}
	return restyled
}

// pairRespaced pairs the lines that a diff left unpaired only because their white
// space changed.
func (c *comparison) pairRespaced(respaced bool) {
	c.Rematch(c.Changes()...)
	if !respaced || !c.hasUnpairedTwins() {
		return
	}

	// Re-indented brackets mislead an exact diff far beyond their own change. Lines
	// that are identical, heavy and paired stay so.
	var firm []linediff.Pair
	for n, o := range c.ToOld {
		if o != none && c.Old.Lines[o] == c.New.Lines[n] && weigh(c.New.Lines[n]) >= lineWeight {
			firm = append(firm, linediff.Pair{Old: o, New: n})
		}
	}
	c.Rematch(c.PairAnchors(firm, c.All())...)
}

func (c *comparison) newWeight(r linediff.Range) int { return weigh(c.New.Lines[r.NewLo:r.NewHi]...) }

// unpairCoincidences unpairs the brackets and stock phrases that two unrelated
// passages happen to share.
func (c *comparison) unpairCoincidences() {
	rewritten := func(r linediff.Range) bool { return r.TwoSided() && r.OldLen() != r.NewLen() }
	changes := c.Changes()
	for i := 1; i < len(changes); i++ {
		above := changes[i-1]
		below := changes[i]
		m := linediff.Range{OldLo: above.OldHi, OldHi: below.OldLo, NewLo: above.NewHi, NewHi: below.NewLo}
		amidNew := above.NewLen() > 0 && below.NewLen() > 0 && (rewritten(above) || rewritten(below))
		if amidNew && c.newWeight(m) < lineWeight && !c.hasAnchor(m) {
			c.Unpair(m.NewLo, m.NewHi)
		}
	}
}

// hasAnchor reports whether a match holds a line that can be no other.
func (c *comparison) hasAnchor(m linediff.Range) bool {
	for n := m.NewLo; n < m.NewHi; n++ {
		if c.counts()[c.New.Keys[n]].Unique() && weigh(c.New.Lines[n]) > 0 {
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
	olds := map[uint64][]int{}
	for o := r.OldLo; o < r.OldHi; o++ {
		olds[c.Old.Keys[o]] = append(olds[c.Old.Keys[o]], o)
	}
	news := map[uint64][]int{}
	for n := r.NewLo; n < r.NewHi; n++ {
		news[c.New.Keys[n]] = append(news[c.New.Keys[n]], n)
	}

	c.Unpair(r.NewLo, r.NewHi)
	for key := range olds {
		c.derivations = append(c.derivations, derivation{olds[key], news[key], r.NewLen() > r.OldLen()})
	}
}

// A closing bracket says nothing by itself, so a diff pairs it with any other.
// These rules tie it to the line that opened it.

func isCloser(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), ")]}") == 0 && weigh(text) == 0
}

// openers gives, for each line, the line whose bracket it first closes, or none,
// and lists the lines whose brackets stay open.
func openers(lines []string) (opener, open []int) {
	opener = make([]int, len(lines))
	for i, text := range lines {
		opener[i] = none
		for _, b := range []byte(text) {
			last := len(open) - 1
			switch {
			case b == '(' || b == '[' || b == '{':
				open = append(open, i)
			case (b == ')' || b == ']' || b == '}') && last >= 0:
				if opener[i] == none && open[last] != i {
					opener[i] = open[last]
				}
				open = open[:last]
			}
		}
	}
	return opener, open
}

// pairClosers pairs closing brackets as their opening lines are paired. Pairs may
// cross afterwards.
func (c *comparison) pairClosers() {
	oldOpener, _ := openers(c.Old.Lines)
	closer := map[int]int{}
	for o, opener := range oldOpener {
		if opener != none && isCloser(c.Old.Lines[o]) {
			closer[opener] = o
		}
	}

	newOpener, _ := openers(c.New.Lines)
	for n, opener := range newOpener {
		if opener == none || c.ToOld[opener] == none {
			continue
		}
		if o, ok := closer[c.ToOld[opener]]; ok && c.Equal(o, n) && c.followPairedLines(o, n) {
			c.Pair(o, n)
		}
	}
}

// followPairedLines reports whether the last significant lines before two brackets
// are a pair. Brackets in strings and comments would otherwise mislead from afar.
func (c *comparison) followPairedLines(o, n int) bool {
	for o > 0 && weigh(c.Old.Lines[o]) == 0 {
		o--
	}
	for n > 0 && weigh(c.New.Lines[n]) == 0 {
		n--
	}
	return c.ToNew[o] == n
}

// unpairUnrelatedClosers unpairs the brackets that close two unrelated blocks, one
// of which stands where the other stood.
func (c *comparison) unpairUnrelatedClosers() {
	for _, r := range c.Changes() {
		if r.OldLen() < 2 || r.NewLen() < 2 || r.NewHi == c.New.Len() || !isCloser(c.New.Lines[r.NewHi]) {
			continue
		}
		_, oldOpen := openers(c.Old.Lines[r.OldLo:r.OldHi])
		_, newOpen := openers(c.New.Lines[r.NewLo:r.NewHi])
		for depth := 1; depth <= min(len(oldOpen), len(newOpen)); depth++ {
			n := r.NewHi + depth - 1
			was := c.Old.Lines[r.OldLo+oldOpen[len(oldOpen)-depth]]
			is := c.New.Lines[r.NewLo+newOpen[len(newOpen)-depth]]
			if n == c.New.Len() || !isCloser(c.New.Lines[n]) || r.OldLen() == r.NewLen() && isRevision(was, is) {
				break
			}
			c.Unpair(n, n+1)
		}
	}
}
