package provenance

import "strings"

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
