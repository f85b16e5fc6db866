package provenance

import "strings"

// rewrapReach is how many lines ahead the older form of a passage is sought.
const rewrapReach = 50

// rewraps finds the passages of a change that were only broken into lines
// differently. A formatter may also add or drop the comma before a closing
// bracket as it does so.
func rewraps(older, newer side, change stretch, formatter bool) []blend {
	if change.oldLen() == 0 || change.newLen() == 0 || change.oldLen()+change.newLen() < 3 {
		return nil
	}
	olds := bareLines(older.texts[change.oldLo:change.oldHi], formatter)
	news := bareLines(newer.texts[change.newLo:change.newHi], formatter)
	var blends []blend
	for from, n := 0, 0; n < len(news); n++ {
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
					source[j] += change.oldLo + o
				}
				blends = append(blends, blend{olds: source, news: []int{change.newLo + n + i}})
			}
			n += len(sources) - 1
			break
		}
	}
	return blends
}

func bareLines(texts []string, dropLastCommas bool) []string {
	bare := make([]string, len(texts))
	for i, text := range texts {
		bare[i] = squeezed(text)
		if dropLastCommas && i > 0 && strings.IndexAny(bare[i], ")]}") == 0 {
			bare[i-1] = strings.TrimSuffix(bare[i-1], ",")
		}
	}
	return bare
}

// samePassage reads two lists of lines in step until both end a line at once.
// It returns, for each of the newer lines read, the older lines that it
// overlaps, or nil if the characters differ or no line break moved.
func samePassage(olds, news []string) [][]int {
	older, newer := olds[0], news[0]
	if older == "" || newer == "" || older[0] != newer[0] || older == newer {
		return nil
	}
	sources := [][]int{nil}
	for o, n := 0, 0; ; {
		shared := min(len(older), len(newer))
		if older[:shared] != newer[:shared] {
			return nil
		}
		if shared > 0 {
			sources[n] = append(sources[n], o)
		}
		switch older, newer = older[shared:], newer[shared:]; {
		case older == "" && newer == "":
			return sources
		case older == "" && o+1 < len(olds):
			o++
			older = olds[o]
		case newer == "" && n+1 < len(news):
			n++
			newer, sources = news[n], append(sources, nil)
		default:
			return nil
		}
	}
}
