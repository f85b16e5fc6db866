package provenance

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// Functions that do like things have like bodies, and tests most of all. So equal lines
// under another header are seldom the same lines. Indentation shows the headers in any
// language.

// outline says which header each line of a text stands under.
type outline struct {
	// parent is the index of a line's header, or none. The comment above a header, and
	// the bracket that closes it, count as under it.
	parent []int
	// end is, for a header, the index past the last line under it.
	end []int
}

// outlineOf outlines the parts of a text that hold paired lines.
func outlineOf(lines []string, partners []int) outline {
	o := outline{slices.Repeat([]int{none}, len(lines)), make([]int, len(lines))}
	lo := max(0, slices.IndexFunc(partners, func(partner int) bool { return partner != none }))
	hi := len(lines)
	for hi > lo && partners[hi-1] == none {
		hi--
	}
	// A blank line and then one at the margin part two things of the top level.
	parts := func(i int) bool { return lines[i-1] == "" && lines[i] != "" && linediff.Indent(lines[i]) == 0 }
	for lo > 0 && !parts(lo) {
		lo--
	}
	for hi > 0 && hi < len(lines) && !parts(hi) {
		hi++
	}

	type header struct{ index, indent int }
	var open []header
	for i := lo; i < hi; i++ {
		code := strings.TrimSpace(lines[i])
		if code == "" {
			continue
		}
		indent := linediff.Indent(lines[i])
		closes := strings.IndexByte(")]}", code[0]) >= 0 || code == "{" // which may have a line to itself
		for len(open) > 0 && open[len(open)-1].indent >= indent+count(closes) {
			open = open[:len(open)-1]
		}
		for _, h := range open {
			o.parent[i] = h.index
			o.end[h.index] = i + 1
		}
		if !closes && (opensBlock(code) || i+1 < hi && strings.TrimSpace(lines[i+1]) == "{") {
			open = append(open, header{i, indent})
		}
	}

	for i := lo; i < hi; i++ {
		for above := i - 1; o.end[i] > 0 && above >= 0 && o.end[above] == 0 && isPreamble(lines[above]); above-- {
			o.parent[above] = i
		}
	}
	return o
}

// opensBlock tells a header from a line that merely stands further left than the next.
func opensBlock(code string) bool {
	if strings.IndexByte("{([:,>|=", code[len(code)-1]) >= 0 {
		return true
	}
	first, _, _ := strings.Cut(code, " ")
	return strings.HasSuffix(code, " do") || first == "def" || first == "class" || first == "func" || first == "function" || strings.Contains(code, "{ //")
}

// isPreamble reports a comment or an annotation.
func isPreamble(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text != "" && strings.IndexByte("/*#@", text[0]) >= 0
}

// extent is the range of a header and of all that is under it.
func (o outline) extent(header int) (lo, hi int) {
	lo = header
	for lo > 0 && o.parent[lo-1] == header {
		lo--
	}
	return lo, o.end[header]
}

func (o outline) isUnder(i, header int) bool {
	for i != none && header != none {
		if o.parent[i] == header {
			return true
		}
		i = o.parent[i]
	}
	return false
}

var (
	controlHeader = regexp.MustCompile(`^\s*(if|else|elif|for|foreach|while|switch|select|case|match|when|try|catch|except|with|return|defer|go)\b`)
	// namedHeader takes a test's title with its name, as in it("rounds once", () => {.
	namedHeader = regexp.MustCompile(`^.*?\w(\[.*?\]|<.*?>)?\(\s*(["'].*?["'])?`)
)

// nameOf is the part of a header that names what it declares, or nothing.
func nameOf(header string) string {
	if controlHeader.MatchString(header) {
		return ""
	}
	return string(appendBare(nil, namedHeader.FindString(header), false))
}

// rehomed is paired lines that stand under a header other than the one they had.
type rehomed struct {
	// Range holds both headers and all that is under them.
	linediff.Range
	// header is the index of the new one.
	header int
	// declared means that either header declares something, such as a function.
	declared bool
}

// findRehomed lists them, the outermost first. An old text that is an excerpt may lack
// a line's header. If the new one is an excerpt too, that header would have come with
// the line, and so was another.
func (c *comparison) findRehomed(bothExcerpts bool) (found []rehomed) {
	older := outlineOf(c.Old.Lines, c.ToNew)
	newer := outlineOf(c.New.Lines, c.ToOld)
	differ := func(headers linediff.Pair) bool {
		if headers.Old == none || headers.New == none {
			return headers.New != none && bothExcerpts
		}
		// Lines that were wrapped in a block, or unwrapped, are still under their header.
		return c.ToNew[headers.Old] != headers.New && !newer.isUnder(headers.New, c.ToNew[headers.Old]) && !older.isUnder(headers.Old, c.ToOld[headers.New])
	}

	seen := map[linediff.Pair]bool{}
	for n, o := range c.ToOld {
		if o == none {
			continue
		}
		headers := linediff.Pair{Old: older.parent[o], New: newer.parent[n]}
		for differ(headers) && !seen[headers] && weigh(c.New.Lines[n]) > 0 {
			seen[headers] = true
			r := rehomed{Range: c.All(), header: headers.New}
			r.NewLo, r.NewHi = newer.extent(headers.New)
			name := nameOf(c.New.Lines[headers.New])
			r.declared = name != ""
			if headers.Old == none {
				found = append(found, r)
				headers.New = newer.parent[headers.New]
				continue
			}

			r.OldLo, r.OldHi = older.extent(headers.Old)
			formerName := nameOf(c.Old.Lines[headers.Old])
			oldRemains := c.ToNew[headers.Old] != none
			switch {
			case r.declared && name == formerName && !oldRemains: // only its parameters changed
			case !r.declared && oldRemains && !c.moved[n]: // a label, say, was put in
			default:
				r.declared = r.declared || formerName != ""
				found = append(found, r)
			}
			headers = linediff.Pair{Old: older.parent[headers.Old], New: newer.parent[headers.New]}
		}
	}

	slices.SortStableFunc(found, func(a, b rehomed) int { return b.NewLen() - a.NewLen() })
	return found
}

// manyRareLines are no coincidence, wherever they stand.
const manyRareLines = 10

// unpairRehomed unpairs the lines under another header that may well have been written
// there. isStock says whether a new line is common in the project.
func (c *comparison) unpairRehomed(bothExcerpts bool, isStock func(text string, key uint64) bool) {
	for _, r := range c.findRehomed(bothExcerpts) {
		var shared []int
		var kept, gained, rare, rareWeight int
		for n := r.NewLo; n < r.NewHi; n++ {
			weight := weigh(c.New.Lines[n])
			gained += count(weight > 0 && c.ToOld[n] == none && n != r.header)
			if r.OldLo > c.ToOld[n] || c.ToOld[n] >= r.OldHi {
				continue
			}
			shared = append(shared, n)
			kept += count(weight > 0)
			if weight >= wordWeight && c.counts()[c.New.Keys[n]].Unique() && !isStock(c.New.Lines[n], c.New.Keys[n]) {
				rare++
				rareWeight += weight
			}
		}
		lost := countSignificant(c.Old.Lines[r.OldLo:r.OldHi]) - kept - 1 // the header differs anyway

		var same bool
		switch {
		case rare >= manyRareLines && 4*gained <= kept:
			same = true
		case r.declared:
			same = gained == 0 && (rareWeight >= blockWeight || lost <= 0 && c.sidesInPlace(r.Range) == 2)
		default:
			same = c.sidesInPlace(r.Range) > 0 && kept >= min(lost, gained) || rareWeight >= blockWeight
		}
		for _, n := range shared {
			if !same {
				c.Unpair(n, n+1)
			}
		}
	}
}

func countSignificant(lines []string) (significant int) {
	for _, text := range lines {
		significant += count(weigh(text) > 0)
	}
	return significant
}

// sidesInPlace counts the ends of a range beyond which the nearest significant lines
// are a pair, or the old text has none.
func (c *comparison) sidesInPlace(r linediff.Range) int {
	inPlace := func(o, n, direction int) bool {
		for o >= 0 && o < c.Old.Len() && weigh(c.Old.Lines[o]) == 0 {
			o += direction
		}
		for n >= 0 && n < c.New.Len() && weigh(c.New.Lines[n]) == 0 {
			n += direction
		}
		return o < 0 || o == c.Old.Len() || c.ToNew[o] == n && n != none
	}
	return count(inPlace(r.OldLo-1, r.NewLo-1, -1)) + count(inPlace(r.OldHi, r.NewHi, 1))
}
