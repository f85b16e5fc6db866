package provenance

import (
	"cmp"

	"github.com/mindlog/mindlog/store/event"
)

// Replaced is the edit that wrote the earlier form of an agent's span: the lines that
// its edit took away in the same place. It is nil if there were none, or if no agent
// wrote them.
func (f *File) Replaced(span Span) *event.Event {
	for _, l := range f.history.linesOf(span) {
		if f.history.reach(l).resolve().Kind != Agent {
			continue
		}
		earlier := l.original().earlierForm()
		if earlier == nil {
			continue
		}
		edit := f.history.reach(earlier).resolve().Edit
		if edit != nil && !sameEdit(edit, span.Edit) {
			return edit
		}
	}
	return nil
}

func (h *history) linesOf(span Span) (lines []*line) {
	if span.Start > 0 {
		return h.last[min(span.Start-1, len(h.last)):min(span.End, len(h.last))]
	}
	h.finish()
	for _, text := range span.Lines {
		for _, l := range h.withKey(h.key(text)) {
			if originOf(l) == span.Origin {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// original is the line as its author added it. The line's origin must be Agent, which
// rules out a circle of sources.
func (l *line) original() *line {
	for l.sources != nil {
		l = l.sources[0]
	}
	return l
}

// earlierForm is the replaced line that this one revises or, failing that, the
// nearest significant one.
func (l *line) earlierForm() *line {
	if l.added.run.opposite == nil || l.weight == 0 {
		return nil
	}

	const farthest = 40
	olds := l.added.run.opposite.lines
	at := min(l.added.index, len(olds)-1)
	var nearest *line
	for away := range farthest {
		for _, i := range [...]int{at - away, at + away} {
			if i < 0 || i >= len(olds) || olds[i].weight == 0 {
				continue
			}
			if isRevision(olds[i].text, l.text) {
				return olds[i]
			}
			nearest = cmp.Or(nearest, olds[i])
		}
	}
	return nearest
}
