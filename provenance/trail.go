package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// trail is the past of one file: every line that it is known to have held.
type trail struct {
	*tracer
	keyer
	path string
	// names are the paths that the file had before.
	names []string
	// edits are newest first. Only the first ownEdits of them are this file's, if
	// that is set: the rest belong to a namesake that was renamed away.
	edits    []*event.Event
	ownEdits int
	// rivalled is the index from which the edits may be those of a twin file.
	rivalled int
	// blind are the steps of the edits whose effect is not known.
	blind []step

	exists bool
	// last is the file on disk or, if it is gone, its last recorded version.
	last     []*line
	lastText []string
	lines    []*line
	// glimpses are context lines of hunks that fit nowhere.
	glimpses [][]*line

	byKey   map[uint64][]*line
	sharers map[uint64][]string
	// pasted holds, by the index of an edit, what movedBetween found.
	pasted map[int]map[uint64]bool
}

// walk builds a trail by undoing edits.
type walk struct {
	*trail
	// doc is the file as it was at the step reached, as far as that is known, and
	// exact is its content where it is known exactly.
	doc   []*line
	exact *event.Blob
	// name is the file's path at that step, and queue holds the edits that remain.
	name  string
	queue []event.Event
	// displaced is the file that a rename has overwritten, and its edits.
	displacedName string
	displaced     []event.Event
	// arrivals holds, by content, the versions that came about unrecorded.
	arrivals map[string][]*line
	// deletion is a step that removed the file, whose content is yet to be seen.
	deletion step
}

func (tr *tracer) trailOf(path string) *trail {
	if t := tr.trails[path]; t != nil {
		return t
	}
	text, exists := tr.record.Current(path)
	t := tr.newTrail(path)
	t.exists = exists
	w := walk{trail: t, name: path, queue: tr.editsOf(path), arrivals: map[string][]*line{}}
	if exists {
		t.file = Lines(text)
		for _, text := range t.file {
			w.doc = append(w.doc, w.adopt(text, keyOf(text)))
		}
		t.last, t.lastText, w.exact = slices.Clone(w.doc), t.file, &event.Blob{Text: text}
		w.exact.Hash = w.exact.Address()
		w.sight(0, nil)
	} else {
		w.observeLastVersion()
	}
	for len(w.queue) > 0 || w.resumeDisplaced() || w.inferRename() {
		edit := &w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		w.undo(edit)
	}
	markRuns(w.doc, every, nil, birthOf, run{trail: t, step: beginning})
	return t
}

func (w *walk) adopt(text string, key uint64) *line {
	l := newLine(text, key)
	w.lines = append(w.lines, l)
	return l
}

// gap is the step before the edits undone so far.
func (w *walk) gap() step { return step(-2 * len(w.edits)) }

// sight notes that the whole of doc was there after a step.
func (w *walk) sight(s step, in *event.Event) {
	for _, l := range w.doc {
		l.sight(s, in)
	}
}

func (l *line) sight(s step, in *event.Event) {
	l.seen = min(l.seen, s)
	if l.seenIn == nil {
		l.seenIn = in
	}
}

func (w *walk) undo(e *event.Event) {
	edit, gap := e.Edit, w.gap()
	if removes(edit, w.name) {
		w.undoRemoval(e)
		return
	}
	before, after := w.contents(edit)
	if after != nil {
		w.observe(*after, gap)
	}
	w.edits = append(w.edits, e)
	if after != nil {
		w.sight(gap-1, e)
	}
	hunks := edit.Hunks
	if edit.Op == event.Create && after != nil && before.Empty() {
		if content, ok := w.inferRewrite(e); ok {
			before, hunks = &content, nil
		}
	}
	if len(hunks) == 0 && before != nil && after != nil && !before.Equal(*after) {
		hunks = Diff(w.text(*before), w.text(*after))
	}
	switch {
	case len(hunks) > 0:
		w.undoHunks(e, hunks, after != nil)
	case (before == nil || after == nil) && (edit.Op != event.Rename || edit.Omitted == event.Secret):
		w.blind = append(w.blind, gap-1)
	}
	w.exact = nil
	if after != nil && (before != nil || len(hunks) > 0) {
		w.exact = before
		w.sight(gap-2, nil)
		w.recognise()
	}
	if edit.Op == event.Rename {
		w.arriveFrom(edit.From, earlier(w.editsOf(edit.From), e))
	}
}

// removes reports whether an edit leaves no file at path.
func removes(edit *event.Edit, path string) bool {
	return edit.Op == event.Delete || edit.Op == event.Rename && edit.Path != path
}

// contents returns what the file held before and after an edit, where known.
func (tr *tracer) contents(edit *event.Edit) (before, after *event.Blob) {
	if edit.Omitted != "" {
		return nil, nil
	}
	before, after = edit.Before, edit.After
	if before == nil && edit.Op == event.Create && after != nil {
		before = &event.Blob{}
	}
	if after == nil && before != nil && len(edit.Hunks) > 0 {
		if lines, ok := replay(Lines(tr.text(*before)), edit.Hunks); ok {
			after = blobOf(lines)
		}
	}
	return before, after
}

func (w *walk) undoRemoval(e *event.Event) {
	gap := w.gap()
	past := append(slices.Clip(w.queue), *e)
	if len(w.doc) > 0 && w.resemblance(w.doc, past) > 0 {
		// The file came back, or only ever left another branch.
		w.edits = append(w.edits, e)
		return
	}
	succeeded := w.exists || len(w.edits) > 0
	if e.Edit.Op == event.Rename && succeeded && w.ownEdits == 0 {
		w.ownEdits = len(w.edits) + 1
	}
	w.observe(event.Blob{}, gap)
	w.edits, w.deletion = append(w.edits, e), gap-1
	if lines, ok := w.lastVersion(past); ok {
		w.observe(*blobOf(lines), gap-2)
		if !succeeded {
			w.last, w.lastText = slices.Clone(w.doc), lines
		}
	}
}

func (w *walk) observeLastVersion() {
	if len(w.queue) == 0 || removes(w.queue[len(w.queue)-1].Edit, w.name) {
		return
	}
	if lines, ok := w.lastVersion(w.queue); ok {
		w.observe(*blobOf(lines), 0)
		w.last, w.lastText = slices.Clone(w.doc), lines
	}
}
