package provenance

import "github.com/mindlog/mindlog/store/event"

// resemblance says how much a version is like what some edits left, from 0, which
// is not enough to be the same file, to 1.
func (t *trail) resemblance(version []*line, edits []event.Event) float64 {
	if lines, ok := t.lastVersion(edits); ok {
		return likeness(t.side(lines), sideOf(version))
	}
	// Hunks show a sample of the file, so only what it shares with the version counts.
	shown := map[uint64]int{}
	for _, e := range edits {
		for _, hunk := range e.Edit.Hunks {
			p := t.patchOf(hunk)
			for i, key := range p.keys {
				if p.signs[i] == '-' {
					delete(shown, key)
				} else {
					shown[key] = weightOf(p.texts[i])
				}
			}
		}
	}
	total, shared := 0, 0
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

// likeness is the share of two versions that they have in common. It is 0 below
// one half, unless the newer holds most of the older and has only grown.
func likeness(older, newer side) float64 {
	spare := map[uint64]int{}
	for _, key := range older.keys {
		spare[key]++
	}
	olderWeight, newerWeight, shared := older.weight(0, len(older.keys)), 0, 0
	for i, key := range newer.keys {
		weight := weightOf(newer.texts[i])
		if newerWeight += weight; spare[key] > 0 {
			spare[key]--
			shared += weight
		}
	}
	grown := shared >= 2*blockWeight && 4*shared >= 3*olderWeight
	if shared == 0 || 4*shared < olderWeight+newerWeight && !grown {
		return 0
	}
	return float64(2*shared) / float64(olderWeight+newerWeight)
}

// lastVersion is the content that a path's edits left, or that the last of them
// removed, if it is known whole.
func (tr *tracer) lastVersion(edits []event.Event) ([]string, bool) {
	for start := len(edits) - 1; start >= 0; start-- {
		edit := edits[start].Edit
		before, content := tr.contents(edit)
		if edit.Op == event.Delete {
			content = before
		}
		if content == nil {
			continue
		}
		lines := Lines(tr.text(*content))
		for _, e := range edits[start+1:] {
			switch {
			case e.Edit.Op == event.Delete:
			case len(e.Edit.Hunks) == 0 && e.Edit.Op != event.Rename:
				return nil, false
			default:
				var fits bool
				if lines, fits = replay(lines, e.Edit.Hunks); !fits {
					return nil, false
				}
			}
		}
		return lines, true
	}
	return nil, false
}
