package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// rewrapReach is how many lines ahead the older form of a passage is sought.
const rewrapReach = 50

// rewraps finds the passages of a change that were only broken into lines
// differently. A formatter may also change their style as it does so.
func (c *comparison) rewraps(change linediff.Range, maybeFormatter bool) []derivation {
	if !change.TwoSided() || change.OldLen()+change.NewLen() < 3 {
		return nil
	}
	olds := bareLines(c.Old.Lines[change.OldLo:change.OldHi], maybeFormatter)
	news := bareLines(c.New.Lines[change.NewLo:change.NewHi], maybeFormatter)

	var found []derivation
	from := 0
	for n := 0; n < len(news); n++ {
		for o := from; o < min(len(olds), from+rewrapReach); o++ {
			sources := samePassage(olds[o:], news[n:])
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
