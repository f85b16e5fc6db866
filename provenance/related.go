package provenance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// Tracing another file costs as much as tracing this one. So the record's index of
// lines says which files are related, and cheap tests rule out most of those.

const (
	// maxRelated is how many other files are examined as the source of one thing.
	maxRelated = 8
	// fewFiles may show a line that is no stock line: a move leaves it in two.
	fewFiles = 5
)

// relatedPath is another path whose edits showed some lines of this file.
type relatedPath struct {
	name string
	// weight is that of the lines that are not stock, and score that of all, each
	// divided among the paths that show it.
	weight int
	score  float64
}

// relatedPaths lists the likeliest first. It returns the weight that it looked for.
func (h *history) relatedPaths(lines []*line) (related []relatedPath, weight int) {
	lines = sample(lines)
	h.lookUp(textOf(lines))
	byName := map[string]relatedPath{}
	for _, l := range lines {
		weight += l.weight
		paths := h.pathsByKey[l.key]
		for _, name := range paths {
			if name == h.path || len(paths) > 4*maxRelated {
				continue
			}
			r := byName[name]
			r.name = name
			r.score += float64(l.weight) / float64(len(paths))
			r.weight += l.weight * count(len(paths) <= fewFiles+1)
			byName[name] = r
		}
	}

	related = slices.SortedFunc(maps.Values(byName), func(a, b relatedPath) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name))
	})
	return related[:min(len(related), maxRelated)], weight
}

// sample thins a long passage to the heaviest line of every few. A hunk with its
// context is longer than that, so none is missed.
func sample(lines []*line) []*line {
	const long, few = 128, 4
	if len(lines) <= long {
		return lines
	}
	var heaviest []*line
	for chunk := range slices.Chunk(lines, few) {
		heaviest = append(heaviest, slices.MaxFunc(chunk, func(a, b *line) int { return a.weight - b.weight }))
	}
	return heaviest
}

// lookUp asks the record for the paths of the lines that are new to it.
func (h *history) lookUp(text linediff.Text) {
	var asked linediff.Text
	for i, key := range text.Keys {
		if _, known := h.pathsByKey[key]; !known && weigh(text.Lines[i]) >= wordWeight {
			h.pathsByKey[key] = nil
			asked.Append(text.Lines[i], key)
		}
	}
	if asked.Len() > 0 {
		for i, paths := range read(h.tracer, h.record.Sharing, asked.Lines) {
			h.pathsByKey[asked.Keys[i]] = paths
		}
	}
}

// otherFiles counts the project's other files that have shown a line.
func (h *history) otherFiles(text string, key uint64) (others int) {
	h.lookUp(linediff.Text{Lines: []string{text}, Keys: []uint64{key}})
	for _, name := range h.pathsByKey[key] {
		others += count(name != h.path && !slices.Contains(h.formerPaths, name))
	}
	return others
}

// isStock reports a line that many of the project's files have, such as an import.
func (h *history) isStock(text string, key uint64) bool {
	return h.otherFiles(text, key) > fewFiles || isImport(text)
}

// formerNames lists the paths from which the file may have been renamed. Of those that
// hold a file today, only the likeliest is worth reading, and any that shows most of it.
func (w *walker) formerNames() (names []string) {
	related, weight := w.relatedPaths(w.version)
	for i, r := range related {
		if i == 0 && r.weight >= lineWeight || 2*r.weight >= weight || !w.pathExists(r.name) {
			names = append(names, r.name)
		}
	}
	return names
}

func (t *tracer) pathExists(path string) bool {
	if record, ok := t.record.(Index); ok {
		return record.Exists(path)
	}
	_, exists := t.record.Current(path)
	return exists
}

// isOriginal reports whether the hunks alone show that a recorded run continues no
// other lines, since no edit removed enough of them.
func (r *run) isOriginal() bool {
	if r.original == nil {
		original := r.isRecorded() && r.edit().Edit.Path == r.history.path && !r.mayBeCutHere()
		if original {
			related, _ := r.history.relatedPaths(r.lines)
			original = !slices.ContainsFunc(related, r.mayBeCutFrom)
		}
		r.original = &original
	}
	return *r.original
}

func (r *run) mayBeCutHere() bool {
	removed, known := r.removedBy(r.history.path)
	for cut, weight := range removed {
		least := blockWeight
		if cut.Session == r.edit().Session {
			// A line that replaces another may be a change back, however light.
			least = min(lineWeight, r.weight()) * count(r.opposite == nil)
		}
		if weight >= least {
			return true
		}
	}
	return !known
}

func (r *run) mayBeCutFrom(other relatedPath) bool {
	if other.weight < lineWeight {
		return false
	}
	if index, ok := r.history.record.(Index); ok && index.Exists(other.name) {
		shown := func(l *line) bool {
			return slices.Contains(r.history.pathsByKey[l.key], other.name) && index.MayHaveRemoved(other.name, l.text)
		}
		if weightWhere(r.lines, shown) < lineWeight {
			return false
		}
	}

	removed, known := r.removedBy(other.name)
	for cut, weight := range removed {
		if weight >= blockWeight || weight >= lineWeight && cut.Session == r.edit().Session {
			return true
		}
	}
	return !known
}

// removedBy gives the weight of the run's lines that each of a path's edits removed.
// It is not known if the edits may have removed any line.
func (r *run) removedBy(name string) (weights map[*event.Event]int, known bool) {
	h := r.history
	removals := memo(h.removals, name, func() map[uint64][]*event.Event { return h.removalsFrom(name) })
	weights = map[*event.Event]int{}
	significant := r.weight() > 0
	for _, l := range r.lines {
		for _, cut := range removals[l.key] {
			if l.weight > 0 || !significant {
				weights[cut] += l.weight
			}
		}
	}
	return weights, removals != nil
}

// mayComeFrom reports whether enough of the run has left another file.
func (r *run) mayComeFrom(other relatedPath) bool {
	h := r.history
	if other.weight < phraseWeight || h.hasFollowed(other.name) {
		return false
	}
	if r.edit() != nil && r.mayBeCutFrom(other) {
		return true
	}
	if r.isRecorded() {
		return false
	}
	if !h.pathExists(other.name) {
		return r.sharesBlockWith(other.name) || h.isRenamed(other.name)
	}
	if !r.sharesBlockWith(other.name) {
		return false
	}

	kept := memo(h.currentKeys, other.name, func() []uint64 {
		text, _ := h.record.Current(other.name)
		return slices.Sorted(slices.Values(h.keyed(Lines(text)).Keys))
	})
	return weightWhere(r.lines, func(l *line) bool {
		_, stayed := slices.BinarySearch(kept, l.key)
		return !stayed && slices.Contains(h.pathsByKey[l.key], other.name) && !h.isStock(l.text, l.key)
	}) >= lineWeight
}

// sharesBlockWith reports whether another file has shown enough lines of the run that
// stand close together and are not stock.
func (r *run) sharesBlockWith(name string) bool {
	var weight, misses int
	for _, l := range r.lines {
		paths, known := r.history.pathsByKey[l.key]
		switch {
		case !known:
		case !slices.Contains(paths, name):
			misses++
		case misses > slack:
			weight = 0
			fallthrough
		default:
			misses = 0
			weight += l.weight * count(!r.history.isStock(l.text, l.key))
		}
		if weight >= lineWeight {
			return true
		}
	}
	return false
}

func weightWhere(lines []*line, holds func(*line) bool) (weight int) {
	for _, l := range lines {
		if holds(l) {
			weight += l.weight
		}
	}
	return weight
}

// hasFollowed reports whether all of a former path's edits are in this history.
func (h *history) hasFollowed(name string) bool {
	return slices.Contains(h.formerPaths, name) && !slices.ContainsFunc(h.editsOf(name), func(e event.Event) bool { return !h.hasEdit(&e) })
}

func (h *history) hasEdit(e *event.Event) bool {
	return slices.ContainsFunc(h.edits, func(own *event.Event) bool { return own.ID == e.ID })
}

// removalsFrom is nil if a path's edits may have removed any line.
func (h *history) removalsFrom(name string) map[uint64][]*event.Event {
	removals := map[uint64][]*event.Event{}
	edits := h.editsOf(name)
	for i, e := range edits {
		rewritten := len(e.Edit.Hunks) == 0 && e.Edit.Before != nil && e.Edit.After != nil && !e.Edit.Before.Empty() && !e.Edit.Before.Equal(*e.Edit.After)
		if rewritten || e.Edit.Op == event.Delete || e.Edit.Op == event.Rename {
			return nil
		}
		for _, hunk := range e.Edit.Hunks {
			for _, signed := range hunk.Lines {
				if !strings.HasPrefix(signed, "-") {
					continue
				}
				for _, key := range h.keyed([]string{signed[1:]}).Keys {
					if !slices.Contains(removals[key], &edits[i]) {
						removals[key] = append(removals[key], &edits[i])
					}
				}
			}
		}
	}
	return removals
}

// isImport knows the usual forms: a keyword first, or Go's quoted path.
func isImport(text string) bool {
	words := strings.Fields(text)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	isQuoted := len(words) <= 2 && strings.HasPrefix(last, `"`) && strings.HasSuffix(last, `"`) && !strings.HasSuffix(words[0], ":")
	return isQuoted || slices.Contains([]string{"import", "from", "use", "using", "require", "#include"}, words[0])
}
