package provenance

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// maxSuspects is how many other files are examined as the source of one thing.
const maxSuspects = 8

// continueAs goes on with the edits that the file had under an earlier name.
func (w *walk) continueAs(name string, edits []event.Event) {
	w.name, w.queue, w.names = name, edits, append(w.names, name)
}

// arriveFrom is continueAs for a file that took the place of any earlier one.
func (w *walk) arriveFrom(name string, edits []event.Event) {
	if len(w.queue) > 0 {
		w.displacedName, w.displaced = w.name, w.queue
	}
	w.continueAs(name, edits)
}

// earlier returns the edits before e, leaving out those of e's own tool call.
func earlier(edits []event.Event, e *event.Event) []event.Event {
	end := len(edits)
	for end > 0 && (!precedes(&edits[end-1], e) || sameCall(&edits[end-1], e)) {
		end--
	}
	return edits[:end]
}

func precedes(a, b *event.Event) bool { return compareTimes(a, b) < 0 }

func compareTimes(a, b *event.Event) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Order, b.Order))
}

func sameCall(a, b *event.Event) bool {
	return a.Call != "" && a.Call == b.Call && a.Session == b.Session
}

// resumeDisplaced goes on with the edits of the file that this one overwrote, if
// this one began as its copy, as a restored backup does.
func (w *walk) resumeDisplaced() bool {
	edits := w.displaced
	if w.displaced = nil; len(edits) == 0 {
		return false
	}
	if edits = earlier(edits, w.edits[len(w.edits)-1]); len(edits) == 0 || w.resemblance(w.doc, edits) == 0 {
		return false
	}
	w.continueAs(w.displacedName, edits)
	return true
}

// inferRename looks, when a file's edits have run out, for a path that has
// vanished and held like content, and goes on with that path's edits.
func (w *walk) inferRename() bool {
	var best []event.Event
	var bestName string
	var bestScore float64
	tied := false
	for _, name := range w.suspects(w.doc) {
		edits := w.editsOf(name)
		if len(w.edits) > 0 {
			all := edits
			if edits = earlier(edits, w.edits[len(w.edits)-1]); w.livedOn(name, all[len(edits):]) {
				continue
			}
		}
		edits, score := w.vanishedLife(name, edits)
		if score == 0 {
			continue
		}
		if path.Base(name) == path.Base(w.name) {
			score += 0.1
		}
		switch {
		case best != nil && succeeds(best, edits):
		case score > bestScore || succeeds(edits, best):
			best, bestName, bestScore, tied = edits, name, score, false
		case score == bestScore:
			tied = true
		}
	}
	if best == nil {
		return false
	}
	if tied {
		w.rivalled = min(w.rivalled, len(w.edits))
	}
	w.continueAs(bestName, best)
	return true
}

// livedOn reports whether a path's later edits show that its file was not this one:
// it became another, or the session that began on this one went on editing it.
func (w *walk) livedOn(name string, later []event.Event) bool {
	for _, e := range later {
		if e.Edit.Op != event.Modify {
			return e.Edit.From == name && e.Edit.Path != w.path && !slices.Contains(w.names, e.Edit.Path)
		}
		// Whole versions can tell a new file of that name from the old, and hunks cannot.
		if e.Edit.After == nil && e.Session == w.edits[len(w.edits)-1].Session {
			return true
		}
	}
	return false
}

// succeeds reports whether one path's edits can take up where another's left off,
// as they do for a file that was renamed twice.
func succeeds(later, former []event.Event) bool {
	return later[0].Edit.Op == event.Modify && precedes(&former[len(former)-1], &later[0])
}

// vanishedLife returns the edits of the file that was at a path, and how much it
// resembled doc, unless it is still there or doc is as old as it.
func (w *walk) vanishedLife(name string, edits []event.Event) ([]event.Event, float64) {
	if len(edits) == 0 || removes(edits[len(edits)-1].Edit, name) {
		return nil, 0
	}
	text, exists := w.record.Current(name)
	if exists && w.keeps(text) {
		return nil, 0
	}
	score := w.resemblance(w.doc, edits)
	for end := len(edits) - 1; score == 0 && end > 0; end-- {
		// Another file may have been created in its place.
		if edits[end].Edit.Op == event.Create && !removes(edits[end-1].Edit, name) {
			edits = edits[:end]
			score = w.resemblance(w.doc, edits)
		}
	}
	if exists && score > 0 {
		// The file now there must be another, which hunks alone cannot show.
		if lines, whole := w.lastVersion(edits); !whole || likeness(w.side(lines), w.side(Lines(text))) > 0 {
			return nil, 0
		}
	}
	for i := len(edits) - 1; i >= 0 && score > 0; i-- {
		if edits[i].Edit.Op == event.Rename {
			continue
		}
		if text, ok := w.record.Earlier(w.name, &edits[i]); ok && w.keeps(text) {
			return nil, 0
		}
		break
	}
	return edits, score
}

// keeps reports whether a text still resembles doc.
func (w *walk) keeps(text string) bool { return likeness(w.side(Lines(text)), sideOf(w.doc)) > 0 }

// inferRewrite sees a rename in a file that an agent created while it deleted a
// like one in the same turn. It returns the deleted content.
func (w *walk) inferRewrite(created *event.Event) (event.Blob, bool) {
	var best []event.Event
	var bestName string
	var bestScore float64
	for _, name := range w.suspects(w.doc) {
		edits := w.editsOf(name)
		end := len(earlier(edits, created))
		if end > 0 && edits[end-1].Edit.Op == event.Delete {
			end--
		}
		if end == len(edits) || edits[end].Edit.Op != event.Delete || !w.sameTurn(&edits[end], created) {
			continue
		}
		if score := w.resemblance(w.doc, edits[:end+1]); score > bestScore {
			best, bestName, bestScore = edits[:end+1], name, score
		}
	}
	lines, ok := w.lastVersion(best)
	if !ok {
		return event.Blob{}, false
	}
	w.arriveFrom(bestName, best[:len(best)-1])
	return *blobOf(lines), true
}

// suspects lists other paths whose edits showed these lines, likeliest first.
func (t *trail) suspects(lines []*line) []string {
	// A line that many files share says little about any of them.
	const common = 4 * maxSuspects
	t.findSharers(lines)
	scores := map[string]float64{}
	for _, l := range lines {
		if paths := t.sharers[l.key]; len(paths) <= common {
			for _, name := range paths {
				if name != t.path {
					scores[name] += float64(l.weight) / float64(len(paths))
				}
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxSuspects)]
}

// findSharers asks the record about all of the trail's lines at once, if any of
// those given is new to it.
func (t *trail) findSharers(lines []*line) {
	unknown := func(l *line) bool {
		_, known := t.sharers[l.key]
		return !known && l.weight >= wordWeight
	}
	if !slices.ContainsFunc(lines, unknown) {
		return
	}
	var asked side
	for _, l := range slices.Concat(t.lines, lines) {
		if unknown(l) {
			t.sharers[l.key], asked.keys, asked.texts = nil, append(asked.keys, l.key), append(asked.texts, l.text)
		}
	}
	found, err := t.record.Sharing(asked.texts)
	t.fail(err)
	for i, paths := range found {
		t.sharers[asked.keys[i]] = paths
	}
}

func (tr *tracer) sameTurn(a, b *event.Event) bool {
	return a.Session == b.Session && (sameCall(a, b) || tr.turnStart(a).Equal(tr.turnStart(b)))
}

func (tr *tracer) turnStart(e *event.Event) time.Time {
	start, known := tr.turns[e.ID]
	if !known {
		var err error
		start, err = tr.record.TurnStart(e)
		tr.turns[e.ID] = start
		tr.fail(err)
	}
	return start
}
