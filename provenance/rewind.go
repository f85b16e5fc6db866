package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// observe takes doc back across a gap, to a version that was recorded whole.
func (w *walk) observe(content event.Blob, gap step) {
	if w.exact != nil && w.exact.Equal(content) {
		return
	}
	if w.exact != nil && len(w.doc) > 0 {
		w.arrivals[w.exact.Address()] = w.doc
	}
	texts, newer := Lines(w.text(content)), sideOf(w.doc)
	c := comparison{matching: matchExactly(texts, newer.texts), newer: newer, older: side{texts, make([]uint64, len(texts))}}
	for o, n := range c.toNew {
		if n == none {
			c.older.keys[o] = w.key(texts[o])
		} else {
			c.older.keys[o] = newer.keys[n]
		}
	}
	w.doc = w.rewind(w.doc, &c, run{trail: w.trail, step: gap})
	w.sight(gap-1, nil)
	w.exact, w.deletion = &content, 0
	w.recognise()
}

// recognise sees whether doc is the very version that came about later, by a
// checkout or a revert. Its lines then have these authors, whatever the edits in
// between wrote that looks the same.
func (w *walk) recognise() {
	if w.exact == nil || len(w.arrivals) == 0 {
		return
	}
	address := w.exact.Address()
	if later := w.arrivals[address]; len(later) == len(w.doc) {
		for i, l := range later {
			if l.birth.run != nil && l != w.doc[i] && l.from == nil {
				l.from, l.movedBy = []*line{w.doc[i]}, nil
			}
		}
	}
	delete(w.arrivals, address)
}

// rewind returns the version before a change. The lines that the change brought
// get their birth, and those that it took are added to the trail.
func (w *walk) rewind(version []*line, c *comparison, change run) []*line {
	edit := change.edit()
	changes := c.refine(edit != nil, edit == nil || !edit.Edit.Since.IsZero())
	older := make([]*line, len(c.toNew))
	for o, n := range c.toNew {
		if n == none {
			older[o] = w.adopt(c.older.texts[o], c.older.keys[o])
			continue
		}
		l := version[n]
		if older[o] = l; l.text != c.older.texts[o] {
			l.text = strings.Clone(c.older.texts[o])
		}
		if l.movedBy == nil && c.moved[n] {
			l.movedBy = edit
		}
	}
	markRuns(version, func(n int) bool { return c.toOld[n] == none }, c.intruders, birthOf, change)
	markRuns(older, func(o int) bool { return c.toNew[o] == none }, c.intruders, deathOf, w.loss(change))
	for _, r := range changes {
		if r.oldLen() > 0 && r.newLen() > 0 && c.toOld[r.newLo] == none && c.toNew[r.oldLo] == none {
			version[r.newLo].birth.run.replacing, older[r.oldLo].death.run.replacing = true, true
		}
	}
	for _, b := range c.blends {
		mix := &line{maybeNew: b.maybeNew}
		for _, o := range b.olds {
			mix.from = append(mix.from, older[o])
		}
		for _, n := range b.news {
			if c.toOld[n] == none {
				version[n].from = []*line{mix}
			}
		}
	}
	return older
}

// loss lays what went missing in a gap to the file's deletion, if one followed.
func (w *walk) loss(change run) run {
	if w.deletion != 0 && !change.step.isEdit() {
		change.step, change.wholeFile = w.deletion, true
	}
	return change
}
