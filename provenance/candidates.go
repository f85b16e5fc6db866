package provenance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// maxCandidatePaths is how many other files are examined as the source of one thing.
const maxCandidatePaths = 8

// candidatePaths lists other paths whose edits showed these lines, likeliest first.
func (h *history) candidatePaths(lines []*line) []string {
	// A line that many files share says little about any of them.
	const common = 4 * maxCandidatePaths
	h.lookUpPaths(lines)
	scores := map[string]float64{}
	for _, l := range lines {
		paths := h.pathsByKey[l.key]
		for _, name := range paths {
			if name != h.path && len(paths) <= common {
				scores[name] += float64(l.weight) / float64(len(paths))
			}
		}
	}

	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxCandidatePaths)]
}

// lookUpPaths asks the record about all of the history's lines at once, if any of
// those given is new to it.
func (h *history) lookUpPaths(lines []*line) {
	unknown := func(l *line) bool {
		_, known := h.pathsByKey[l.key]
		return !known && l.weight >= wordWeight
	}
	if !slices.ContainsFunc(lines, unknown) {
		return
	}

	var asked linediff.Text
	for _, l := range slices.Concat(h.lines, lines) {
		if unknown(l) {
			h.pathsByKey[l.key] = nil
			asked.Append(l.text, l.key)
		}
	}
	found, err := h.record.Sharing(asked.Lines)
	h.fail(err)
	for i, paths := range found {
		h.pathsByKey[asked.Keys[i]] = paths
	}
}

// mayComeFrom spares tracing a file that cannot be the run's source.
func (r *run) mayComeFrom(name string) bool {
	edit := r.edit()
	sameSession := func(other event.Event) bool { return other.Session == edit.Session }
	if edit == nil || slices.ContainsFunc(r.history.editsOf(name), sameSession) {
		return true
	}

	removed := 0
	for _, l := range r.lines {
		if slices.Contains(r.history.pathsByKey[l.key], name) && r.history.mayHaveRemoved(name, l.key) {
			removed += l.weight
		}
	}
	return removed >= blockWeight
}

// mayHaveRemoved reports whether an edit of a path can have removed a line.
func (t *tracer) mayHaveRemoved(name string, key uint64) bool {
	removed, known := t.removedKeys[name]
	if !known {
		removed = keysRemovedBy(t.editsOf(name))
		t.removedKeys[name] = removed
	}
	return removed == nil || removed[key]
}

// keysRemovedBy is nil if the edits may have removed any line.
func keysRemovedBy(edits []event.Event) map[uint64]bool {
	removed := map[uint64]bool{}
	for _, e := range edits {
		if e.Edit.Op == event.Delete {
			return nil
		}
		for _, hunk := range e.Edit.Hunks {
			for _, text := range hunk.Lines {
				if strings.HasPrefix(text, "-") {
					removed[keyOf(text[1:])] = true
				}
			}
		}
	}
	return removed
}
