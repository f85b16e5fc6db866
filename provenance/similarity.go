package provenance

import (
	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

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
			p := h.patchOf(hunk)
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
