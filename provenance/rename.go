package provenance

import (
	"path"
	"slices"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// formerFile is another path that this file may have had, and its edits there.
type formerFile struct {
	name  string
	edits []event.Event
	score float64
}

// continueAs goes on with the edits that the file had under an earlier name.
func (w *walker) continueAs(name string, edits []event.Event) {
	w.name = name
	w.pending = edits
	w.formerPaths = append(w.formerPaths, name)
}

// followRename is continueAs for a file that took the place of any earlier one.
func (w *walker) followRename(name string, edits []event.Event) {
	if len(w.pending) > 0 {
		w.overwrittenName = w.name
		w.overwritten = w.pending
	}
	w.continueAs(name, edits)
}

// resumeOverwritten goes on with the edits of the file that this one overwrote, if
// this one began as its copy, as a restored backup does.
func (w *walker) resumeOverwritten() bool {
	if len(w.overwritten) == 0 {
		return false
	}
	edits := editsBefore(w.overwritten, w.lastUndone())
	w.overwritten = nil
	if len(edits) == 0 || w.similarityTo(w.version, edits) == 0 {
		return false
	}

	w.continueAs(w.overwrittenName, edits)
	return true
}

// inferRename looks, when a file's edits have run out, for a path that has
// vanished and held similar content, and goes on with that path's edits.
func (w *walker) inferRename() bool {
	var best formerFile
	tied := false
	for _, name := range w.formerNames() {
		all := w.editsOf(name)
		edits := all
		if len(w.edits) > 0 {
			edits = editsBefore(all, w.lastUndone())
		}
		if w.isOtherFile(name, all[len(edits):]) {
			continue
		}
		edits, score := w.vanishedFile(name, edits)
		if score == 0 {
			continue
		}

		if path.Base(name) == path.Base(w.name) {
			score += 0.1
		}
		switch {
		case best.edits != nil && continues(best.edits, edits):
		case score > best.score || continues(edits, best.edits):
			best = formerFile{name, edits, score}
			tied = false
		case score == best.score:
			tied = true
		}
	}
	if best.edits == nil {
		return false
	}

	if tied {
		w.ambiguousFrom = min(w.ambiguousFrom, len(w.edits))
	}
	w.continueAs(best.name, best.edits)
	return true
}

// isOtherFile reports whether a path's later edits show that its file was not this
// one: it became another, or the session that began on this one went on editing it.
func (w *walker) isOtherFile(name string, later []event.Event) bool {
	for _, e := range later {
		if e.Edit.Op != event.Modify {
			return e.Edit.From == name && e.Edit.Path != w.path && !slices.Contains(w.formerPaths, e.Edit.Path)
		}
		// Whole versions can tell a new file of that name from the old, and hunks cannot.
		if e.Edit.After == nil && e.Session == w.lastUndone().Session {
			return true
		}
	}
	return false
}

// continues reports whether one path's edits can take up where another's left off,
// as they do for a file that was renamed twice.
func continues(later, former []event.Event) bool {
	return later[0].Edit.Op == event.Modify && precedes(&former[len(former)-1], &later[0])
}

// vanishedFile returns the edits of the file that was at a path, and its similarity
// to this one. That is 0 if it is still there, or this one is as old as it.
func (w *walker) vanishedFile(name string, edits []event.Event) ([]event.Event, float64) {
	if len(edits) == 0 || removesFile(edits[len(edits)-1].Edit, name) {
		return nil, 0
	}
	text, exists := w.record.Current(name)
	if exists && w.resembles(text) {
		return nil, 0
	}

	score := w.similarityTo(w.version, edits)
	for end := len(edits) - 1; score == 0 && end > 0; end-- {
		// Another file may have been created in its place.
		if edits[end].Edit.Op == event.Create && !removesFile(edits[end-1].Edit, name) {
			edits = edits[:end]
			score = w.similarityTo(w.version, edits)
		}
	}
	if score == 0 {
		return nil, 0
	}

	if exists {
		// The file now there must be another, which hunks alone cannot show.
		lines, whole := w.lastVersion(edits)
		if !whole || similarity(w.keyed(lines), w.keyed(Lines(text))) > 0 {
			return nil, 0
		}
	}
	if w.existedBefore(edits) {
		return nil, 0
	}
	return edits, score
}

// existedBefore reports whether this file had its content before another path's
// last change.
func (w *walker) existedBefore(edits []event.Event) bool {
	for i, e := range slices.Backward(edits) {
		if e.Edit.Op != event.Rename {
			text, known := w.record.Earlier(w.name, &edits[i])
			return known && w.resembles(text)
		}
	}
	return false
}

func (w *walker) resembles(text string) bool {
	return similarity(w.keyed(Lines(text)), w.versionText) > 0
}

// inferRewrite sees a rename in a file that an agent created while it deleted a
// similar one in the same turn. It returns the deleted content.
func (w *walker) inferRewrite(created *event.Event) (*event.Blob, bool) {
	var best formerFile
	for _, name := range w.formerNames() {
		edits := w.editsOf(name)
		end := len(editsBefore(edits, created))
		if end > 0 && edits[end-1].Edit.Op == event.Delete {
			end--
		}
		if end == len(edits) || edits[end].Edit.Op != event.Delete || !w.sameTurn(&edits[end], created) {
			continue
		}
		score := w.similarityTo(w.version, edits[:end+1])
		if score > best.score {
			best = formerFile{name, edits[:end+1], score}
		}
	}

	lines, ok := w.lastVersion(best.edits)
	if !ok {
		return nil, false
	}
	w.followRename(best.name, best.edits[:len(best.edits)-1])
	return blobOf(lines), true
}

// similarityTo says how much a version is like what some edits left, from 0, which
// is not enough to be the same file, to 1.
func (h *history) similarityTo(version []*line, edits []event.Event) float64 {
	if lines, ok := h.lastVersion(edits); ok {
		return similarity(h.keyed(lines), textOf(version))
	}

	// Hunks show a sample of the file, so only what it shares with the version counts.
	shown := map[uint64]int{}
	for _, e := range edits {
		for _, hunk := range e.Edit.Hunks {
			p := h.patchOf(hunk.Lines)
			for i, key := range p.Keys {
				if p.signs[i] == '-' {
					delete(shown, key)
				} else {
					shown[key] = weigh(p.Lines[i])
				}
			}
		}
	}

	var total, shared int
	for _, weight := range shown {
		total += weight
	}
	for _, l := range version {
		shared += shown[l.key]
		delete(shown, l.key)
	}
	if shared < blockWeight+lineWeight || 3*shared < 2*total {
		return 0
	}
	return float64(shared) / float64(total)
}

// similarity is the share of two versions that they have in common. It is 0 below
// one half, unless the newer holds most of the older and has only grown.
func similarity(older, newer linediff.Text) float64 {
	spare := map[uint64]int{}
	for _, key := range older.Keys {
		spare[key]++
	}
	shared := 0
	for i, key := range newer.Keys {
		if spare[key] > 0 {
			spare[key]--
			shared += weigh(newer.Lines[i])
		}
	}

	olderWeight := weigh(older.Lines...)
	total := olderWeight + weigh(newer.Lines...)
	grown := shared >= 2*blockWeight && 4*shared >= 3*olderWeight
	if shared == 0 || 4*shared < total && !grown {
		return 0
	}
	return float64(2*shared) / float64(total)
}

// isRevision reports whether one line is mostly the other, at its two ends.
func isRevision(was, is string) bool {
	was = withoutSpace(was)
	is = withoutSpace(is)
	shortest := min(len(was), len(is))
	var head, tail int
	for head < shortest && was[head] == is[head] {
		head++
	}
	for head+tail < shortest && was[len(was)-1-tail] == is[len(is)-1-tail] {
		tail++
	}
	return 2*(head+tail) >= shortest
}

func isSignificantRevision(was, is string) bool {
	return weigh(was) > 0 && weigh(is) > 0 && isRevision(was, is)
}
