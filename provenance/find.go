package provenance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// Find gives the origins of a text of one or more lines, wherever it stands in
// the file or, failing that, once stood. Whole lines match before parts of
// lines, and white space around them is ignored.
func (f *File) Find(text string) ([]Span, error) {
	h := f.history
	wanted := slices.DeleteFunc(Lines(text), linediff.IsBlank)
	if len(wanted) == 0 {
		return nil, nil
	}

	whole := passage{Text: h.keyed(wanted)}
	part := passage{Text: whole.Text, inPart: true}
	searches := []func() []Span{
		func() []Span { return h.findInLast(whole) },
		func() []Span { return h.findInLast(part) },
		func() []Span { return h.findInPast(whole) },
		func() []Span { return h.findInPast(part) },
	}
	if !h.exists {
		// The last version is history too.
		slices.Reverse(searches[1:3])
	}
	for _, search := range searches {
		spans := search()
		if len(spans) > 0 {
			return spans, h.err
		}
	}

	// The lines of a passage may have gone at different times.
	var spans []Span
	for _, text := range wanted {
		if len(wanted) > 1 && weigh(text) >= phraseWeight {
			one := passage{Text: h.keyed([]string{text})}
			found := h.findInLast(one)
			if len(found) == 0 {
				found = h.findInPast(one)
			}
			spans = append(spans, found...)
		}
	}
	return spans, h.err
}

// passage is the lines that are looked for, without the blank ones.
type passage struct {
	linediff.Text
	// inPart lets the first and last lines be parts of lines.
	inPart bool
}

// in lists the half-open ranges of a version that hold the passage.
func (p passage) in(version []*line) (ranges [][2]int) {
	for lo := 0; lo < len(version); lo++ {
		hi := lo
		matched := 0
		for ; hi < len(version) && matched < p.Len(); hi++ {
			if matched > 0 && linediff.IsBlank(version[hi].text) {
				continue
			}
			if !p.matches(matched, version[hi]) {
				break
			}
			matched++
		}
		if matched == p.Len() {
			ranges = append(ranges, [2]int{lo, hi})
			lo = hi - 1
		}
	}
	return ranges
}

func (p passage) matches(i int, l *line) bool {
	if p.Keys[i] == l.key {
		return true
	}
	return p.inPart && (i == 0 || i == p.Len()-1) && strings.Contains(collapseSpace(l.text), collapseSpace(p.Lines[i]))
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

func (h *history) findInLast(p passage) []Span {
	// A line remembers its oldest spacing, and a part must match the present one.
	present := make([]*line, len(h.last))
	for i, l := range h.last {
		present[i] = l
		if l.text != h.lastText[i] {
			present[i] = &line{text: h.lastText[i], key: l.key}
		}
	}
	var spans []Span
	for _, r := range p.in(present) {
		for i := r[0]; i < r[1]; i++ {
			spans = appendLine(spans, i+1, h.lastText[i], originOf(h.last[i]))
		}
	}
	return spans
}

// findInPast searches what the file has lost, latest removal first, and names each
// author of a line once.
func (h *history) findInPast(p passage) []Span {
	var removals []*run
	for _, l := range h.lines {
		if l.removed.run != nil && l.removed.index == 0 {
			removals = append(removals, l.removed.run)
		}
	}
	slices.SortStableFunc(removals, func(a, b *run) int { return cmp.Compare(b.step, a.step) })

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
				c := claim{l.key, Origin{Kind: origin.Kind, Edit: origin.Edit}}
				if !named[c] {
					named[c] = true
					spans = appendLine(spans, 0, l.text, origin)
				}
			}
		}
	}
	for _, removal := range removals {
		search(removal.lines)
	}
	for _, context := range h.unplacedContext {
		if len(spans) == 0 {
			search(context)
		}
	}
	return spans
}
