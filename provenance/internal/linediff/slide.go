package linediff

import "strings"

// slide settles each group of unpaired lines of one side. A group whose first
// line equals the line after it could as well stand one line lower, and a diff
// picks among such places by accident. As in git, groups that can meet are
// joined, and a group then goes opposite a change on the other side, or else
// where it starts and ends at a natural boundary.
func slide(this, other Text, partners, back []int) {
	for at := 0; at < len(partners); at++ {
		if partners[at] != None {
			continue
		}
		g := group{this: this, other: other, partners: partners, back: back, lo: at, hi: at}
		g.settle()
		at = g.hi
	}
}

// group is the unpaired lines [lo, hi) of one side.
type group struct {
	this, other    Text
	partners, back []int
	lo, hi         int
}

func (g *group) settle() {
	for size := None; size != g.hi-g.lo; {
		g.extend()
		size = g.hi - g.lo
		for g.shift(-1) {
			g.extend()
		}
		for g.shift(1) {
			g.extend()
		}
	}

	// Pairing lines that differ in white space is the worst choice of all.
	const inexactCost = 1 << 20
	best := g.lo
	bestCost := g.cost()
	inexact := 0
	for i := 0; i < slideRoom && g.shift(-1); i++ {
		partner := g.other.Lines[g.partners[g.hi]]
		if g.this.Lines[g.hi] != partner {
			inexact++
		}
		if g.this.Lines[g.lo] != partner {
			inexact--
		}
		cost := g.cost() + inexact*inexactCost
		if cost < bestCost {
			best = g.lo
			bestCost = cost
		}
	}
	for g.lo < best {
		g.shift(1)
	}
}

func (g *group) extend() {
	for g.lo > 0 && g.partners[g.lo-1] == None {
		g.lo--
	}
	for g.hi < len(g.partners) && g.partners[g.hi] == None {
		g.hi++
	}
}

// shift moves the group one line up (-1) or down (1), if the line that it passes
// equals the line that it gives up.
func (g *group) shift(direction int) bool {
	passed := g.hi
	released := g.lo
	if direction < 0 {
		passed = g.lo - 1
		released = g.hi - 1
	}
	if passed < 0 || passed == len(g.partners) || g.this.Keys[passed] != g.this.Keys[released] {
		return false
	}

	g.partners[released] = g.partners[passed]
	g.partners[passed] = None
	g.back[g.partners[released]] = released
	g.lo += direction
	g.hi += direction
	return true
}

func (g *group) cost() int {
	opposite := 0
	if g.lo > 0 {
		opposite = g.partners[g.lo-1] + 1
	}
	if opposite < len(g.back) && g.back[opposite] == None {
		return -1
	}
	return boundaryCost(g.this.Lines, g.lo) + boundaryCost(g.this.Lines, g.hi)
}

// boundaryCost says how unnatural it is to cut a text before a line: best after
// a blank line and before one that is little indented.
func boundaryCost(lines []string, at int) int {
	const beforeBlank, inParagraph = 2, 8
	switch {
	case at == 0 || at == len(lines):
		return 0
	case IsBlank(lines[at]) && at+1 < len(lines):
		return beforeBlank + Indent(lines[at+1])
	case IsBlank(lines[at-1]):
		return Indent(lines[at])
	default:
		return inParagraph + Indent(lines[at])
	}
}

// IsBlank reports whether a line holds only white space.
func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Indent is the width of the white space with which a line begins.
func Indent(text string) (width int) {
	const tabWidth = 4
	for i := 0; i < len(text) && (text[i] == ' ' || text[i] == '\t'); i++ {
		width++
		if text[i] == '\t' {
			width += tabWidth - 1
		}
	}
	return width
}
