package provenance

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// patch is a hunk on its way to a place in a version of its file.
type patch struct {
	side
	signs []byte
	// at gives each line that the hunk leaves its index in the version, or none.
	at []int
	// pieces counts the further lines of the version that a line was broken into.
	// It is -1 for a line that was joined to the one before.
	pieces map[int]int
}

func (k *keyer) patchOf(hunk event.Hunk) *patch {
	p := &patch{}
	for _, text := range hunk.Lines {
		if text == "" {
			text = " "
		}
		if sign := text[0]; sign == ' ' || sign == '+' || sign == '-' {
			p.add(sign, strings.TrimSuffix(text[1:], "\r"), k)
		}
	}
	return p
}

func (p *patch) add(sign byte, text string, k *keyer) {
	p.signs, p.at = append(p.signs, sign), append(p.at, none)
	p.texts, p.keys = append(p.texts, text), append(p.keys, k.key(text))
}

// without returns one side of the hunk, and the index of each of its lines.
func (p *patch) without(sign byte) (s side, index []int) {
	for i := range p.signs {
		if p.signs[i] != sign {
			s.texts, s.keys, index = append(s.texts, p.texts[i]), append(s.keys, p.keys[i]), append(index, i)
		}
	}
	return s, index
}

// extent is the range of the version that the patch was placed in.
func (p *patch) extent() (lo, hi int) {
	lo = none
	for i, at := range p.at {
		if at != none {
			if hi = at + 1 + max(p.pieces[i], 0); lo == none {
				lo = at
			}
		}
	}
	return lo, hi
}

// undoHunks takes doc back across an edit. The hunks' numbers are certain if doc
// is known to be the edit's result.
func (w *walk) undoHunks(e *event.Event, hunks []event.Hunk, certain bool) {
	lo, hi := w.reach(hunks)
	part := w.doc[lo:hi]
	finder := finder{keyer: &w.keyer, version: sideOf(part), certain: certain, drift: -lo}
	var placed, adrift []*patch
	for _, hunk := range hunks {
		p, doubted := finder.place(hunk)
		for _, n := range doubted {
			part[n].doubtful = e
		}
		if at, _ := p.extent(); at != none || len(w.doc) == 0 && certain {
			placed = append(placed, p)
		} else {
			adrift = append(adrift, p)
		}
	}
	slices.SortStableFunc(placed, func(a, b *patch) int {
		first, _ := a.extent()
		second, _ := b.extent()
		return first - second
	})
	w.doc = slices.Replace(w.doc, lo, hi, w.unpatch(part, placed, false)...)
	for _, p := range adrift {
		w.unpatchAdrift(p, e)
	}
}

// reach is the part of doc that undoing some hunks must look at. For the common
// edit, whose hunks are where they say and move nothing, that is very little.
func (w *walk) reach(hunks []event.Hunk) (lo, hi int) {
	signs := map[uint64]byte{}
	lo = len(w.doc)
	for _, hunk := range hunks {
		p, at := w.patchOf(hunk), hunk.NewStart-1
		if at < hi {
			return 0, len(w.doc)
		}
		lo = min(lo, at)
		for i, sign := range p.signs {
			if sign != ' ' && weightOf(p.texts[i]) > 0 {
				if other, seen := signs[p.keys[i]]; seen && other != sign {
					return 0, len(w.doc)
				}
				signs[p.keys[i]] = sign
			}
			if sign == '-' {
				continue
			}
			if at >= len(w.doc) || w.doc[at].key != p.keys[i] {
				return 0, len(w.doc)
			}
			at++
		}
		hi = min(at, len(w.doc))
	}
	// The nearest worded lines say where the changes stood.
	for lo = max(lo-1, 0); lo > 0 && w.doc[lo].weight == 0; {
		lo--
	}
	for hi < len(w.doc) && w.doc[hi].weight == 0 {
		hi++
	}
	return lo, min(hi+1, len(w.doc))
}

// unpatchAdrift undoes a hunk on a scrap that holds its context alone. What it
// added and removed can then be linked by content.
func (w *walk) unpatchAdrift(p *patch, e *event.Event) {
	var scrap []*line
	for i, sign := range p.signs {
		if sign == ' ' {
			p.at[i] = len(scrap)
			scrap = append(scrap, newLine(p.texts[i], p.keys[i]))
			scrap[p.at[i]].seenIn = e
		}
	}
	older := w.unpatch(scrap, []*patch{p}, true)
	markRuns(older, every, nil, birthOf, run{trail: w.trail, step: beginning, adrift: true})
	for _, l := range older {
		l.sight(w.gap(), nil)
	}
	w.glimpses = append(w.glimpses, scrap)
}

// unpatch returns a version as it was before the newest edit undone so far.
func (w *walk) unpatch(version []*line, patches []*patch, adrift bool) []*line {
	s := w.gap() + 1
	edit := w.edits[len(w.edits)-1]
	newer := make([]*line, 0, len(version))
	c := comparison{intruders: map[*line]bool{}, older: side{make([]string, 0, len(version)), make([]uint64, 0, len(version))}}
	c.toNew, c.toOld = make([]int, 0, len(version)), make([]int, 0, len(version))
	had := func(text string, key uint64, n int) {
		c.older.texts, c.older.keys, c.toNew = append(c.older.texts, text), append(c.older.keys, key), append(c.toNew, n)
	}
	has := func(l *line, o int) { newer, c.toOld = append(newer, l), append(c.toOld, o) }
	cursor := 0
	keep := func(until int) {
		for ; cursor < until; cursor++ {
			l := version[cursor]
			had(l.text, l.key, len(newer))
			has(l, len(c.toNew)-1)
		}
	}
	missing := map[int]bool{} // what the edit added and the version lacks
	for _, p := range patches {
		lo, _ := p.extent()
		keep(lo)
		for i, sign := range p.signs {
			at := p.at[i]
			for ; cursor < at; keep(cursor + 1) {
				c.intruders[version[cursor]] = true
			}
			switch {
			case sign == '-':
				had(p.texts[i], p.keys[i], none)
			case at >= cursor && sign == ' ':
				keep(at + 1)
				version[at].sight(s-1, edit)
			case at >= cursor:
				for ; cursor <= at+p.pieces[i]; cursor++ {
					has(version[cursor], none)
					version[cursor].sight(s, edit)
				}
			case sign == '+' && p.pieces[i] == 0:
				missing[len(newer)] = true
				has(w.adopt(p.texts[i], p.keys[i]), none)
				newer[len(newer)-1].sight(s, edit)
			}
		}
	}
	keep(len(version))
	if len(missing) > 0 {
		markRuns(newer, func(n int) bool { return missing[n] }, c.intruders, deathOf, w.loss(run{trail: w.trail, step: s + 1, adrift: adrift}))
	}
	c.newer = sideOf(newer)
	older := w.rewind(newer, &c, run{trail: w.trail, step: s, adrift: adrift})
	for _, l := range older {
		if l.died() == s {
			l.sight(s-1, nil)
		}
	}
	return older
}
