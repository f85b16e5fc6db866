package provenance

import (
	"math"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// walker builds a history by undoing edits, newest first.
type walker struct {
	*history
	// version is the file as it was at the step reached, as far as that is known,
	// and exact is its content where that is known exactly.
	version     []*line
	versionText linediff.Text
	exact       *event.Blob
	// name is the file's path at that step, and pending holds the edits that remain.
	name    string
	pending []event.Event
	// overwritten is the edits of the file that a rename replaced.
	overwrittenName string
	overwritten     []event.Event
	// unrecorded holds, by content address, the versions that came about in a gap.
	unrecorded map[string][]*line
	// deletion is a step that removed the file, whose content is yet to be seen.
	deletion step
}

// historyOf is the whole history of a path.
func (t *tracer) historyOf(path string) *history {
	h := memo(t.histories, path, func() *history { return t.open(path) })
	h.finish()
	return h
}

// open starts a history at the present.
func (t *tracer) open(path string) *history {
	text, exists := t.record.Current(path)
	h := &history{
		tracer:        t,
		keyer:         keyerFor(path),
		path:          path,
		removals:      map[string]map[uint64][]*event.Event{},
		renamed:       map[string]bool{},
		currentKeys:   map[string][]uint64{},
		exists:        exists,
		ambiguousFrom: math.MaxInt,
		pathsByKey:    map[uint64][]string{},
		movedKeys:     map[int]map[uint64]bool{},
	}
	h.walker = &walker{history: h, name: path, pending: t.editsOf(path), unrecorded: map[string][]*line{}}
	if exists {
		h.walker.startFromDisk(text)
	} else {
		h.walker.startFromLastVersion()
	}

	// The lines of these are known only at the end.
	if !exists || h.notebook {
		h.finish()
	}
	if h.notebook {
		h.last = notebookOwners(h.last, h.lastText)
	}
	return h
}

// advance undoes one more edit or, if none is left, ends the walk.
func (h *history) advance() {
	w := h.walker
	if len(w.pending) > 0 || w.resumeOverwritten() || w.inferRename() {
		edit := &w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.undo(edit)
		return
	}
	markRuns(w.version, everyLine, nil, whereAdded, run{history: h, step: beginning})
	h.walker = nil
}

func (h *history) finish() {
	for h.walker != nil {
		h.advance()
	}
}

// reach walks as far back as it takes to resolve a line. For most lines of agents that
// is just to their edit.
func (h *history) reach(l *line) *line {
	for h.walker != nil && l.added.run == nil {
		h.advance()
	}
	if h.walker == nil {
		return l
	}

	for range len(h.walker.pending) - h.walker.firstRestored() {
		if h.walker != nil {
			h.advance()
		}
	}
	if l.sources != nil || !l.added.run.isOriginal() {
		h.finish()
	}
	return l
}

// firstRestored is the index of the oldest pending edit with a version that came about
// again in a gap, or the number of them if there is none.
func (w *walker) firstRestored() int {
	restored := func(content *event.Blob) bool {
		return content != nil && len(w.unrecorded) > 0 && w.unrecorded[content.Address()] != nil
	}
	for i, e := range w.pending {
		if restored(e.Edit.Before) || restored(e.Edit.After) {
			return i
		}
	}
	return len(w.pending)
}

func (w *walker) startFromDisk(text string) {
	w.file = Lines(text)
	for _, text := range w.traced(w.file) {
		w.version = append(w.version, w.addLine(text, w.hash(text)))
	}
	w.versionText = textOf(w.version)
	w.setLast(w.file)
	w.exact = &event.Blob{Text: text}
	w.exact.Hash = w.exact.Address()
	markSeen(0, nil, w.version...)
}

func (w *walker) startFromLastVersion() {
	if len(w.pending) == 0 || removesFile(w.pending[len(w.pending)-1].Edit, w.name) {
		return
	}
	if lines, ok := w.lastVersion(w.pending); ok {
		w.undoGap(*blobOf(lines), 0)
		w.setLast(lines)
	}
}

func (w *walker) setLast(lines []string) {
	w.last = slices.Clone(w.version)
	w.lastText = lines
}

func (w *walker) addLine(text string, key uint64) *line {
	l := newLine(text, key)
	w.lines = append(w.lines, l)
	return l
}

// gap is the step before the edits undone so far.
func (w *walker) gap() step { return step(-2 * len(w.edits)) }

// lastUndone is the oldest of the edits undone so far.
func (w *walker) lastUndone() *event.Event { return w.edits[len(w.edits)-1] }

// undo takes the version back across the gap after an edit, and then across the edit.
func (w *walker) undo(e *event.Event) {
	edit := e.Edit
	if removesFile(edit, w.name) {
		w.undoRemoval(e)
		return
	}

	gap := w.gap()
	before, after := w.contents(edit)
	if after != nil {
		w.undoGap(*after, gap)
		markSeen(gap-1, e, w.version...)
	}
	w.edits = append(w.edits, e)

	hunks := edit.Hunks
	if edit.Op == event.Create && after != nil && before.Empty() {
		if content, ok := w.inferRewrite(e); ok {
			before = content
			hunks = nil
		}
	}
	if len(hunks) == 0 && before != nil && after != nil && !before.Equal(*after) {
		hunks = Diff(w.text(*before), w.text(*after))
	}
	switch {
	case len(hunks) > 0:
		w.undoHunks(e, hunks, after != nil)
	case (before == nil || after == nil) && (edit.Op != event.Rename || edit.Omitted == event.Secret):
		w.opaque = append(w.opaque, gap-1)
	}

	w.exact = nil
	if after != nil && (before != nil || len(hunks) > 0) {
		w.exact = before
		markSeen(gap-2, nil, w.version...)
		w.linkRestoredVersion()
	}
	if edit.Op == event.Rename {
		w.followRename(edit.From, editsBefore(w.editsOf(edit.From), e))
	}
}

// undoRemoval undoes an edit that deleted the file or renamed it away.
func (w *walker) undoRemoval(e *event.Event) {
	gap := w.gap()
	past := append(slices.Clip(w.pending), *e)
	if len(w.version) > 0 && w.similarityTo(w.version, past) > 0 {
		// The file came back, or only ever left another branch.
		w.edits = append(w.edits, e)
		return
	}

	pathReused := w.exists || len(w.edits) > 0
	if e.Edit.Op == event.Rename && pathReused && w.ownEdits == 0 {
		w.ownEdits = len(w.edits) + 1
	}
	w.undoGap(event.Blob{}, gap)
	w.edits = append(w.edits, e)
	w.deletion = gap - 1

	if lines, ok := w.lastVersion(past); ok {
		w.undoGap(*blobOf(lines), gap-2)
		if !pathReused {
			w.setLast(lines)
		}
	}
}

// undoGap takes the version back across a gap, to content that was recorded whole.
func (w *walker) undoGap(content event.Blob, gap step) {
	if w.exact != nil && w.exact.Equal(content) {
		return
	}
	if w.exact != nil && len(w.version) > 0 {
		w.unrecorded[w.exact.Address()] = w.version
	}

	// Identical lines are paired first, and the refinement compares by key.
	newer := w.versionText
	c := comparison{Alignment: linediff.Match(linediff.Exact(w.traced(Lines(w.text(content)))), linediff.Exact(newer.Lines))}
	c.New = newer
	for o, n := range c.ToNew {
		if n == none {
			c.Old.Lines[o] = strings.Clone(c.Old.Lines[o]) // lets go of the whole version
			c.Old.Keys[o] = w.key(c.Old.Lines[o])
		} else {
			c.Old.Lines[o] = newer.Lines[n]
			c.Old.Keys[o] = newer.Keys[n]
		}
	}

	w.version = w.undoChange(w.version, &c, run{history: w.history, step: gap})
	w.versionText = c.Old
	markSeen(gap-1, nil, w.version...)
	w.exact = &content
	w.deletion = 0
	w.linkRestoredVersion()
}

// linkRestoredVersion sees whether this very version came about again later, by a
// checkout or a revert. Its lines then have these authors, whatever the edits in
// between wrote that looks the same.
func (w *walker) linkRestoredVersion() {
	if w.exact == nil || len(w.unrecorded) == 0 {
		return
	}
	address := w.exact.Address()
	restored := w.unrecorded[address]
	delete(w.unrecorded, address)
	if len(restored) != len(w.version) {
		return
	}

	for i, l := range restored {
		if l.added.run != nil && l != w.version[i] && l.sources == nil {
			l.sources = []*line{w.version[i]}
			l.movedBy = nil
		}
	}
}

// undoChange returns the version before a change. It marks the lines that the
// change added, and puts those that it removed into the history.
func (w *walker) undoChange(version []*line, c *comparison, change run) []*line {
	edit := change.edit()
	changes := c.refine(edit != nil, edit == nil || !edit.Edit.Since.IsZero(), w.isStock)

	older := make([]*line, len(c.ToNew))
	for o, n := range c.ToNew {
		if n == none {
			older[o] = w.addLine(c.Old.Lines[o], c.Old.Keys[o])
			continue
		}
		l := version[n]
		older[o] = l
		l.text = c.Old.Lines[o]
		if l.movedBy == nil && c.moved[n] {
			l.movedBy = edit
		}
	}

	markRuns(version, func(n int) bool { return c.ToOld[n] == none }, c.interleaved, whereAdded, change)
	markRuns(older, func(o int) bool { return c.ToNew[o] == none }, c.interleaved, whereRemoved, w.removal(change))
	for _, r := range changes {
		if r.TwoSided() && c.ToOld[r.NewLo] == none && c.ToNew[r.OldLo] == none {
			version[r.NewLo].added.run.opposite = older[r.OldLo].removed.run
			older[r.OldLo].removed.run.opposite = version[r.NewLo].added.run
		}
	}

	for _, d := range c.derivations {
		source := &line{maybeNew: d.maybeNew}
		for _, o := range d.olds {
			source.sources = append(source.sources, older[o])
		}
		for _, n := range d.news {
			if c.ToOld[n] == none {
				version[n].sources = []*line{source}
			}
		}
	}
	return older
}

// removal attributes unrecorded removals to the next deletion of the file, if any.
func (w *walker) removal(change run) run {
	if w.deletion != 0 && !change.step.isEdit() {
		change.step = w.deletion
		change.wholeFile = true
	}
	return change
}
