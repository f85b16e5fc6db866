package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// undoHunks takes the version back across an edit. The hunks' numbers are certain
// if the version is known to be the edit's result.
func (w *walker) undoHunks(e *event.Event, hunks []event.Hunk, certain bool) {
	placer := placer{keyer: &w.keyer, version: w.versionText, certain: certain, isStock: w.isStock}
	var placed, unplaced []*patch
	for _, hunk := range hunks {
		p, ambiguous := placer.place(hunk)
		for _, n := range ambiguous {
			w.version[n].maybeBy = e
		}
		if p.start() != none || len(w.version) == 0 && certain {
			placed = append(placed, p)
		} else {
			unplaced = append(unplaced, p)
		}
	}

	if len(placed) > 0 {
		slices.SortStableFunc(placed, func(a, b *patch) int { return a.start() - b.start() })
		lo, hi := w.affectedRange(placed)
		for _, p := range placed {
			p.shift(-lo)
		}
		older := w.unpatch(w.version[lo:hi], placed, false)
		text := textOf(older)
		w.version = slices.Replace(w.version, lo, hi, older...)
		w.versionText.Lines = slices.Replace(w.versionText.Lines, lo, hi, text.Lines...)
		w.versionText.Keys = slices.Replace(w.versionText.Keys, lo, hi, text.Keys...)
	}
	for _, p := range unplaced {
		w.undoUnplaced(p, e)
	}
}

// affectedRange is the part of the version that undoing some patches must look at.
// Unless they may move a line, which takes all of it to judge, that is very little.
func (w *walker) affectedRange(patches []*patch) (lo, hi int) {
	size := len(w.version)
	signs := map[uint64]byte{}
	for _, p := range patches {
		_, end := p.extent()
		hi = max(hi, end)
		for i, sign := range p.signs {
			if sign == ' ' || weigh(p.Lines[i]) == 0 {
				continue
			}
			if other, ok := signs[p.Keys[i]]; ok && other != sign {
				return 0, size
			}
			signs[p.Keys[i]] = sign
		}
	}

	// The nearest significant lines say where the changes stood.
	lo = max(patches[0].start()-1, 0)
	for lo > 0 && w.version[lo].weight == 0 {
		lo--
	}
	for hi < size && w.version[hi].weight == 0 {
		hi++
	}
	return lo, min(hi+1, size)
}

// undoUnplaced undoes a hunk on its own context alone. What it added and removed
// can then be linked by content.
func (w *walker) undoUnplaced(p *patch, e *event.Event) {
	var context []*line
	for i, sign := range p.signs {
		if sign == ' ' {
			p.at[i] = len(context)
			context = append(context, newLine(p.Lines[i], p.Keys[i]))
			context[p.at[i]].seenIn = e
		}
	}

	older := w.unpatch(context, []*patch{p}, true)
	markRuns(older, everyLine, nil, whereAdded, run{history: w.history, step: beginning, unplaced: true})
	markSeen(w.gap(), nil, older...)
	w.unplacedContext = append(w.unplacedContext, context)
}

// unpatch returns a version as it was before the last edit undone.
func (w *walker) unpatch(version []*line, patches []*patch, unplaced bool) []*line {
	s := w.gap() + 1
	edit := w.lastUndone()
	size := len(version)
	b := editBuilder{version, make([]*line, 0, size), make([]*line, 0, size), make([]linediff.Pair, 0, size), 0}
	interleaved := map[*line]bool{}
	written := map[int]string{} // the lines as the edit wrote them, whatever their style has become
	missing := map[int]bool{}   // what the edit added and the version lacks
	for _, p := range patches {
		b.keepUntil(p.start())
		for i, sign := range p.signs {
			at := p.at[i]
			for b.cursor < at {
				interleaved[version[b.cursor]] = true
				b.keepUntil(b.cursor + 1)
			}
			switch {
			case sign == '-':
				b.older = append(b.older, &line{text: p.Lines[i], key: p.Keys[i]})
			case at >= b.cursor && sign == ' ':
				b.keepUntil(at + 1)
				markSeen(s-1, edit, version[at])
			case at >= b.cursor:
				if _, rewrapped := p.pieces[i]; !rewrapped {
					written[len(b.result)] = p.Lines[i]
				}
				for ; b.cursor <= at+p.pieces[i]; b.cursor++ {
					b.result = append(b.result, version[b.cursor])
					markSeen(s, edit, version[b.cursor])
				}
			case sign == '+' && p.pieces[i] == 0:
				l := w.addLine(p.Lines[i], p.Keys[i])
				missing[len(b.result)] = true
				b.result = append(b.result, l)
				markSeen(s, edit, l)
			}
		}
	}
	b.keepUntil(len(version))
	c := comparison{Alignment: linediff.Unmatched(textOf(b.older), textOf(b.result)), interleaved: interleaved}
	for n, text := range written {
		c.New.Lines[n] = text
	}
	for _, pair := range b.kept {
		c.Pair(pair.Old, pair.New)
	}

	if len(missing) > 0 {
		removal := w.removal(run{history: w.history, step: s + 1, unplaced: unplaced})
		markRuns(b.result, func(n int) bool { return missing[n] }, interleaved, whereRemoved, removal)
	}
	older := w.undoChange(b.result, &c, run{history: w.history, step: s, unplaced: unplaced})
	for _, l := range older {
		if l.removedAt() == s {
			markSeen(s-1, nil, l)
		}
	}
	return older
}

// editBuilder collects the two sides of an edit from its patches and from a later
// version, which it reads up to the cursor.
type editBuilder struct {
	version, older, result []*line
	// kept holds the lines that are on both sides.
	kept   []linediff.Pair
	cursor int
}

func (b *editBuilder) keepUntil(end int) {
	for ; b.cursor < end; b.cursor++ {
		b.kept = append(b.kept, linediff.Pair{Old: len(b.older), New: len(b.result)})
		b.older = append(b.older, b.version[b.cursor])
		b.result = append(b.result, b.version[b.cursor])
	}
}
