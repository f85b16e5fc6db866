package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// rewrapReach is how many lines ahead the older form of a passage is sought.
const rewrapReach = 50

// realignReformatted pairs afresh between anchors where only the layout has changed. A
// diff takes the brackets that a formatter has put on lines of their own for old ones.
func (c *comparison) realignReformatted() {
	changes := c.Changes()
	first := 0
	for i, change := range changes {
		if i+1 < len(changes) {
			between := linediff.Range{OldLo: change.OldHi, OldHi: changes[i+1].OldLo, NewLo: change.NewHi, NewHi: changes[i+1].NewLo}
			if !c.hasAnchor(between) {
				continue
			}
		}
		c.pairInStep(linediff.Range{OldLo: changes[first].OldLo, OldHi: change.OldHi, NewLo: changes[first].NewLo, NewHi: change.NewHi})
		first = i + 1
	}
}

// pairInStep pairs the equal lines that begin at the same character of a range, if its
// two sides have the same characters.
func (c *comparison) pairInStep(r linediff.Range) {
	if !r.TwoSided() || weigh(c.Old.Lines[r.OldLo:r.OldHi]...) != c.newWeight(r) {
		return
	}
	olds := withoutGrouping(bareLines(c.Old.Lines[r.OldLo:r.OldHi], true))
	news := withoutGrouping(bareLines(c.New.Lines[r.NewLo:r.NewHi], true))
	if strings.Join(olds, "") != strings.Join(news, "") {
		return
	}

	c.Unpair(r.NewLo, r.NewHi)
	ahead := 0 // how many more characters of the old side have been read
	for o, n := 0, 0; o < len(olds) && n < len(news); {
		switch {
		case ahead == 0 && c.Equal(r.OldLo+o, r.NewLo+n):
			c.Pair(r.OldLo+o, r.NewLo+n)
			ahead = len(olds[o]) - len(news[n])
			o++
			n++
		case ahead > 0 || ahead == 0 && news[n] == "":
			ahead -= len(news[n])
			n++
		default:
			ahead += len(olds[o])
			o++
		}
	}
}

// rewraps finds the passages of a change that were only broken into lines
// differently. A formatter may also change their style as it does so.
func (c *comparison) rewraps(change linediff.Range, maybeFormatter bool) []derivation {
	if !change.TwoSided() || change.OldLen()+change.NewLen() < 3 {
		return nil
	}
	olds := bareLines(c.Old.Lines[change.OldLo:change.OldHi], maybeFormatter)
	news := bareLines(c.New.Lines[change.NewLo:change.NewHi], maybeFormatter)
	var looseOlds, looseNews []string
	if maybeFormatter {
		looseOlds = withoutGrouping(olds)
		looseNews = withoutGrouping(news)
	}

	var found []derivation
	from := 0
	for n := 0; n < len(news); n++ {
		for o := from; o < min(len(olds), from+rewrapReach); o++ {
			sources := samePassage(olds[o:], news[n:])
			if sources == nil && maybeFormatter {
				sources = withClosers(samePassage(looseOlds[o:], looseNews[n:]), news[n:])
			}
			if sources == nil {
				continue
			}
			for i, source := range sources {
				if len(source) == 0 {
					continue
				}
				from = o + source[len(source)-1] + 1
				for j := range source {
					source[j] += change.OldLo + o
				}
				found = append(found, derivation{olds: source, news: []int{change.NewLo + n + i}})
			}
			n += len(sources) - 1
			break
		}
	}
	return found
}

// separators are what a formatter may add or drop where it breaks or joins lines.
var separators = strings.NewReplacer(",", "", ";", "")

// grouping is what a formatter may put around a passage, or before its parts, as it
// breaks it into lines.
var grouping = strings.NewReplacer("(", "", ")", "", "|", "", `"`, "", "`", "", `\`, "")

func withoutGrouping(bare []string) []string {
	loose := make([]string, len(bare))
	for i, text := range bare {
		loose[i] = grouping.Replace(text)
	}
	return loose
}

// withClosers gives the lines of nothing but parentheses, in a passage and after it,
// the source of the line above.
func withClosers(sources [][]int, news []string) [][]int {
	for n := 1; n <= len(sources) && n < len(news); n++ {
		above := sources[n-1]
		if news[n] == "" || strings.Trim(news[n], "()") != "" || len(above) == 0 {
			continue
		}
		if n == len(sources) {
			sources = append(sources, nil)
		}
		sources[n] = []int{above[len(above)-1]}
	}
	return sources
}

func bareLines(lines []string, ignoreStyle bool) []string {
	bare := make([]string, len(lines))
	for i, text := range lines {
		if ignoreStyle {
			bare[i] = separators.Replace(string(appendBare(nil, text, false)))
		} else {
			bare[i] = withoutSpace(text)
		}
	}
	return bare
}

// samePassage reads two lists of lines in step until both end a line at once.
// It returns, for each of the newer lines read, the older lines that it
// overlaps, or nil if the characters differ or no line break moved.
func samePassage(olds, news []string) [][]int {
	older := olds[0]
	newer := news[0]
	if older == "" || newer == "" || older[0] != newer[0] || older == newer {
		return nil
	}

	sources := [][]int{nil}
	var o, n int
	for {
		shared := min(len(older), len(newer))
		if older[:shared] != newer[:shared] {
			return nil
		}
		if shared > 0 {
			sources[n] = append(sources[n], o)
		}
		older = older[shared:]
		newer = newer[shared:]
		switch {
		case older == "" && newer == "":
			return sources
		case older == "" && o+1 < len(olds):
			o++
			older = olds[o]
		case newer == "" && n+1 < len(news):
			n++
			newer = news[n]
			sources = append(sources, nil)
		default:
			return nil
		}
	}
}
