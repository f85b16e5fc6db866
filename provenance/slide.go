package provenance

import "strings"

// slide settles each group of unpaired lines of one side. A group whose first
// line equals the line after it could as well stand one line lower, and a diff
// picks among such places by accident. As in git, groups that can meet are
// joined, and a group then goes opposite a change on the other side, or else
// where it starts and ends at a natural boundary.
func slide(this, other side, partners, back []int) {
	for at := 0; at < len(partners); at++ {
		if partners[at] != none {
			continue
		}
		g := group{this: this, other: other, partners: partners, back: back, lo: at, hi: at}
		g.settle()
		at = g.hi
	}
}

// group is the unpaired lines [lo, hi) of one side.
type group struct {
	this, other    side
	partners, back []int
	lo, hi         int
}

func (g *group) settle() {
	for size := none; size != g.hi-g.lo; {
		g.absorb()
		size = g.hi - g.lo
		for g.up() {
			g.absorb()
		}
		for g.down() {
			g.absorb()
		}
	}
	// Pairing lines that differ in white space is the worst choice of all.
	const inexactCost = 1 << 20
	best, bestCost, inexact := g.lo, g.cost(), 0
	for range slideRoom {
		if !g.up() {
			break
		}
		partner := g.other.texts[g.partners[g.hi]]
		if g.this.texts[g.hi] != partner {
			inexact++
		}
		if g.this.texts[g.lo] != partner {
			inexact--
		}
		if cost := g.cost() + inexact*inexactCost; cost < bestCost {
			best, bestCost = g.lo, cost
		}
	}
	for g.lo < best {
		g.down()
	}
}

func (g *group) absorb() {
	for g.lo > 0 && g.partners[g.lo-1] == none {
		g.lo--
	}
	for g.hi < len(g.partners) && g.partners[g.hi] == none {
		g.hi++
	}
}

func (g *group) up() bool {
	if g.lo == 0 || g.this.keys[g.lo-1] != g.this.keys[g.hi-1] {
		return false
	}
	g.lo, g.hi = g.lo-1, g.hi-1
	g.handOver(g.lo, g.hi)
	return true
}

func (g *group) down() bool {
	if g.hi == len(g.partners) || g.this.keys[g.lo] != g.this.keys[g.hi] {
		return false
	}
	g.handOver(g.hi, g.lo)
	g.lo, g.hi = g.lo+1, g.hi+1
	return true
}

func (g *group) handOver(from, to int) {
	partner := g.partners[from]
	g.partners[from], g.partners[to], g.back[partner] = none, partner, to
}

func (g *group) cost() int {
	opposite := 0
	if g.lo > 0 {
		opposite = g.partners[g.lo-1] + 1
	}
	if opposite < len(g.back) && g.back[opposite] == none {
		return -1
	}
	return boundaryCost(g.this.texts, g.lo) + boundaryCost(g.this.texts, g.hi)
}

// boundaryCost says how unnatural it is to cut a text before a line: best after
// a blank line and before one that is little indented.
func boundaryCost(texts []string, at int) int {
	const beforeBlank, inParagraph = 2, 8
	switch {
	case at == 0 || at == len(texts):
		return 0
	case isBlank(texts[at]) && at+1 < len(texts):
		return beforeBlank + indentOf(texts[at+1])
	case isBlank(texts[at-1]):
		return indentOf(texts[at])
	default:
		return inParagraph + indentOf(texts[at])
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func indentOf(text string) int {
	const tabWidth = 4
	margin := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return len(margin) + (tabWidth-1)*strings.Count(margin, "\t")
}
