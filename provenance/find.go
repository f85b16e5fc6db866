package provenance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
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

	whole := h.keyed(wanted)
	searches := []passage{{Text: whole}, {Text: whole, inPart: true}, {Text: whole, past: true}, {Text: whole, inPart: true, past: true}}
	if !h.exists {
		// The last version is history too.
		slices.Reverse(searches[1:3])
	}
	spans := h.findFirst(searches...)
	if len(spans) > 0 || len(wanted) == 1 {
		return spans, h.err
	}

	// The lines of a passage may have gone at different times.
	for i, text := range whole.Lines {
		if weigh(text) >= phraseWeight {
			one := whole.Slice(i, i+1)
			spans = append(spans, h.findFirst(passage{Text: one}, passage{Text: one, past: true})...)
		}
	}
	return spans, h.err
}

// findFirst returns what the first search that succeeds finds.
func (h *history) findFirst(searches ...passage) (spans []Span) {
	for _, p := range searches {
		if len(spans) == 0 && p.past {
			spans = h.findInPast(p)
		} else if len(spans) == 0 {
			spans = h.findInLast(p)
		}
	}
	return spans
}

// passage is the lines that are looked for, without the blank ones.
type passage struct {
	linediff.Text
	// inPart lets the first and last lines be parts of lines.
	inPart bool
	// past searches the lines that were removed.
	past bool
}

// in lists the indexes of a version's lines that hold the passage.
func (p passage) in(version linediff.Text) (found []int) {
	for lo := 0; lo < version.Len(); lo++ {
		before := len(found)
		matched := 0
		for i := lo; i < version.Len() && matched < p.Len(); i++ {
			if matched == 0 || !linediff.IsBlank(version.Lines[i]) {
				if !p.matches(matched, version.Lines[i], version.Keys[i]) {
					break
				}
				matched++
			}
			found = append(found, i)
		}
		if matched == p.Len() {
			lo = found[len(found)-1]
		} else {
			found = found[:before]
		}
	}
	return found
}

func (p passage) matches(i int, line string, key uint64) bool {
	mayBePart := p.inPart && (i == 0 || i == p.Len()-1)
	return p.Keys[i] == key || mayBePart && strings.Contains(text.OneLine(line), text.OneLine(p.Lines[i]))
}

func (h *history) findInLast(p passage) (spans []Span) {
	// A line remembers its oldest spacing, and a part must match the present one.
	for _, i := range p.in(linediff.Text{Lines: h.lastText, Keys: textOf(h.last).Keys}) {
		spans = appendLine(spans, i+1, h.lastText[i], originOf(h.reach(h.last[i])))
	}
	return spans
}

// findInPast searches what the file has lost, latest removal first, and names each
// author of a line once.
func (h *history) findInPast(p passage) []Span {
	h.finish()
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
		for _, i := range p.in(textOf(lines)) {
			origin := originOf(lines[i])
			c := claim{lines[i].key, Origin{Kind: origin.Kind, Edit: origin.Edit}}
			if !named[c] {
				named[c] = true
				spans = appendLine(spans, 0, lines[i].text, origin)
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
