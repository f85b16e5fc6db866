package provenance

import (
	"cmp"
	"slices"
	"strings"
)

// Find gives the origins of a text of one or more lines, wherever it stands in
// the file or, failing that, once stood. Whole lines match before parts of
// lines, and white space around them is ignored.
func (f *File) Find(text string) ([]Span, error) {
	t := f.trail
	wanted := slices.DeleteFunc(Lines(text), isBlank)
	if len(wanted) == 0 {
		return nil, nil
	}
	whole, part := passage{side: t.side(wanted)}, passage{side: t.side(wanted), inPart: true}
	searches := []func() []Span{
		func() []Span { return t.findInLast(whole) },
		func() []Span { return t.findInLast(part) },
		func() []Span { return t.findInPast(whole) },
		func() []Span { return t.findInPast(part) },
	}
	if !t.exists {
		// The last version is history too.
		searches[1], searches[2] = searches[2], searches[1]
	}
	for _, search := range searches {
		if spans := search(); len(spans) > 0 {
			return spans, t.err
		}
	}
	// The lines of a passage may have gone at different times.
	var spans []Span
	for _, text := range wanted {
		if len(wanted) > 1 && weightOf(text) >= phraseWeight {
			one := passage{side: t.side([]string{text})}
			found := t.findInLast(one)
			if len(found) == 0 {
				found = t.findInPast(one)
			}
			spans = append(spans, found...)
		}
	}
	return spans, t.err
}

// passage is the lines that are looked for, without the blank ones.
type passage struct {
	side
	// inPart lets the first and last lines be parts of lines.
	inPart bool
}

// in lists the half-open ranges of a version that hold the passage.
func (p passage) in(version []*line) (ranges [][2]int) {
	for lo := 0; lo < len(version); lo++ {
		hi, matched := lo, 0
		for ; hi < len(version) && matched < len(p.keys); hi++ {
			if matched > 0 && isBlank(version[hi].text) {
				continue
			}
			if !p.matches(matched, version[hi]) {
				break
			}
			matched++
		}
		if matched == len(p.keys) {
			ranges, lo = append(ranges, [2]int{lo, hi}), hi-1
		}
	}
	return ranges
}

func (p passage) matches(i int, l *line) bool {
	if p.keys[i] == l.key {
		return true
	}
	return p.inPart && (i == 0 || i == len(p.keys)-1) && strings.Contains(evenlySpaced(l.text), evenlySpaced(p.texts[i]))
}

func evenlySpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

func (t *trail) findInLast(p passage) []Span {
	// A line remembers its oldest spacing, and a part must match the present one.
	present := make([]*line, len(t.last))
	for i, l := range t.last {
		if present[i] = l; l.text != t.lastText[i] {
			present[i] = &line{text: t.lastText[i], key: l.key}
		}
	}
	var spans []Span
	for _, r := range p.in(present) {
		for i := r[0]; i < r[1]; i++ {
			spans = appendLine(spans, i+1, t.lastText[i], originOf(t.last[i]))
		}
	}
	return spans
}

// findInPast searches what the file has lost, latest loss first, and names each
// author of a line once.
func (t *trail) findInPast(p passage) []Span {
	var losses []*run
	for _, l := range t.lines {
		if l.death.run != nil && l.death.index == 0 {
			losses = append(losses, l.death.run)
		}
	}
	slices.SortStableFunc(losses, func(a, b *run) int { return cmp.Compare(b.step, a.step) })
	type claim struct {
		key    uint64
		author Origin
	}
	var spans []Span
	named := map[claim]bool{}
	search := func(lines []*line) {
		for _, r := range p.in(lines) {
			for _, l := range lines[r[0]:r[1]] {
				origin := originOf(l)
				if c := (claim{l.key, Origin{Kind: origin.Kind, Edit: origin.Edit}}); !named[c] {
					named[c], spans = true, appendLine(spans, 0, l.text, origin)
				}
			}
		}
	}
	for _, loss := range losses {
		search(loss.lines)
	}
	for _, scrap := range t.glimpses {
		if len(spans) == 0 {
			search(scrap)
		}
	}
	return spans
}
