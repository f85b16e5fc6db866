package provenance

import "strings"

// A closing bracket says nothing by itself, so a diff pairs it with any other.
// These rules tie it to the line that opened it.

func isCloser(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), ")]}") == 0 && weightOf(text) == 0
}

// openers gives, for each line, the line whose bracket it first closes, or none,
// and lists the lines whose brackets stay open.
func openers(texts []string) (opener, open []int) {
	opener = make([]int, len(texts))
	for i, text := range texts {
		opener[i] = none
		for _, b := range []byte(text) {
			switch last := len(open) - 1; {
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
	oldOpener, _ := openers(c.older.texts)
	newOpener, _ := openers(c.newer.texts)
	closer := map[int]int{}
	for o, opener := range oldOpener {
		if opener != none && isCloser(c.older.texts[o]) {
			closer[opener] = o
		}
	}
	for n, opener := range newOpener {
		if opener == none || c.toOld[opener] == none {
			continue
		}
		if o, ok := closer[c.toOld[opener]]; ok && c.older.keys[o] == c.newer.keys[n] && c.followAlike(o, n) {
			c.pair(o, n)
		}
	}
}

// followAlike reports whether the last worded lines before two brackets are a pair.
// Brackets in strings and comments would otherwise mislead from afar.
func (c *comparison) followAlike(o, n int) bool {
	for o > 0 && weightOf(c.older.texts[o]) == 0 {
		o--
	}
	for n > 0 && weightOf(c.newer.texts[n]) == 0 {
		n--
	}
	return c.toNew[o] == n
}

// dropForeignClosers parts the brackets that close two unrelated blocks, one of
// which stands where the other stood.
func (c *comparison) dropForeignClosers() {
	for _, r := range c.changes() {
		if r.oldLen() < 2 || r.newLen() < 2 || r.newHi == len(c.toOld) || !isCloser(c.newer.texts[r.newHi]) {
			continue
		}
		_, oldOpen := openers(c.older.texts[r.oldLo:r.oldHi])
		_, newOpen := openers(c.newer.texts[r.newLo:r.newHi])
		for depth := 1; depth <= min(len(oldOpen), len(newOpen)); depth++ {
			n := r.newHi + depth - 1
			was, is := c.older.texts[r.oldLo+oldOpen[len(oldOpen)-depth]], c.newer.texts[r.newLo+newOpen[len(newOpen)-depth]]
			if n == len(c.toOld) || !isCloser(c.newer.texts[n]) || r.oldLen() == r.newLen() && isRevision(was, is) {
				break
			}
			c.free(n)
		}
	}
}

// isRevision reports whether one line is mostly the other, at its two ends.
func isRevision(was, is string) bool {
	was, is = squeezed(was), squeezed(is)
	shortest := min(len(was), len(is))
	head, tail := 0, 0
	for head < shortest && was[head] == is[head] {
		head++
	}
	for head+tail < shortest && was[len(was)-1-tail] == is[len(is)-1-tail] {
		tail++
	}
	return 2*(head+tail) >= shortest
}
