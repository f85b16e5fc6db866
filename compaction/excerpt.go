package compaction

import (
	"slices"
	"sort"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// span is a stretch of a text, in bytes.
type span struct{ start, end int }

// gapMark stands for each cut of an excerpt but its largest, which has the marker.
const (
	gapMark = "\n" + text.Ellipsis + "\n"
	gapCost = 3
)

// excerpt is a choice of pieces of a text that stays within a budget.
type excerpt struct {
	text string
	room int
	// spans are in order, and more than gapCost bytes apart. Each costs its
	// characters and a gapMark.
	spans []span
	used  int
}

func (e *excerpt) spare() int { return e.room - e.used }

func (e *excerpt) takeAll(spans []span) {
	for _, s := range spans {
		e.take(s)
	}
}

// take adds a piece, joined to those that it touches, if there is room.
func (e *excerpt) take(s span) {
	if s.start >= s.end {
		return
	}
	first := sort.Search(len(e.spans), func(i int) bool { return e.spans[i].end+gapCost >= s.start })
	covered := s.start
	if first < len(e.spans) {
		covered = min(covered, e.spans[first].start)
	}
	s.start = covered
	last, extra := first, gapCost
	for ; last < len(e.spans) && e.spans[last].start <= s.end+gapCost; last++ {
		extra += length(e.text[covered:e.spans[last].start]) - gapCost
		covered = e.spans[last].end
	}
	s.end = max(s.end, covered)
	extra += length(e.text[covered:s.end])
	if extra <= e.spare() {
		e.spans = slices.Replace(e.spans, first, last, s)
		e.used += extra
	}
}

// growEnds spends up to n characters on the start and the end of the text, in
// whole lines unless that would waste most of them.
func (e *excerpt) growEnds(n int) {
	head, tail := 0, len(e.text)
	if len(e.spans) > 0 {
		if first := e.spans[0]; first.start == 0 {
			head = first.end
		}
		if last := e.spans[len(e.spans)-1]; last.end == len(e.text) {
			tail = last.start
		}
	}
	share := n/2 - gapCost
	end := head + len(text.Head(e.text[head:], share))
	if i := strings.LastIndexByte(e.text[head:end], '\n'); i >= 0 && end-(head+i) < longestFailureLine {
		end = head + i
	}
	e.take(span{head, end})

	start := tail - len(text.Tail(e.text[:tail], share))
	if i := strings.IndexByte(e.text[start:tail], '\n'); i >= 0 && i < longestFailureLine {
		start += i + 1
	}
	e.take(span{start, tail})
}

// render joins the pieces of a text of total characters.
func (e *excerpt) render(total int) string {
	var gaps []span
	at, widest, cut := 0, 0, total
	for _, s := range append(slices.Clip(e.spans), span{len(e.text), len(e.text)}) {
		gaps = append(gaps, span{at, s.start})
		if s.start-at > gaps[widest].end-gaps[widest].start {
			widest = len(gaps) - 1
		}
		cut -= length(e.text[s.start:s.end])
		at = s.end
	}
	var out strings.Builder
	for i, gap := range gaps {
		switch {
		case i == widest:
			out.WriteString(marker(cut))
		case gap.start < gap.end:
			out.WriteString(gapMark)
		}
		if i < len(e.spans) {
			out.WriteString(e.text[e.spans[i].start:e.spans[i].end])
		}
	}
	return out.String()
}
