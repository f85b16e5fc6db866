package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// mayBePasted reports whether a line that an edit added is of a block that the
// turn's next edit removed from another place. Such a move is normally linked, but
// hunks whose surroundings have changed since may not show which copy is which.
func (r *run) mayBePasted(l *line) bool {
	at := r.step.editIndex()
	if at == 0 || r.edit().Edit.After != nil || r.weight() < phraseWeight {
		return false
	}

	h := r.history
	if h.movedKeys[at] == nil {
		h.movedKeys[at] = h.movedBetween(r.edit(), h.edits[at-1])
	}
	return h.movedKeys[at][l.key]
}

// movedBetween is the keys of the blocks that one edit added in one place and
// another of its turn removed from another.
func (h *history) movedBetween(paste, cut *event.Event) map[uint64]bool {
	moved := map[uint64]bool{}
	if paste.Session != cut.Session {
		return moved
	}
	removed := h.blocksOf(cut, '-')
	if len(removed) == 0 {
		return moved
	}

	for _, added := range h.blocksOf(paste, '+') {
		if slices.ContainsFunc(removed, added.isElsewhere) && h.sameTurn(paste, cut) {
			for _, key := range added.keys {
				moved[key] = true
			}
		}
	}
	return moved
}

// hunkBlock is adjacent lines that a hunk adds or removes.
type hunkBlock struct {
	// start is the number of the first line in the version that has it.
	start int
	// significant is the sorted keys of the lines that have any weight.
	keys, significant []uint64
}

func (b hunkBlock) isElsewhere(other hunkBlock) bool {
	return slices.Equal(b.significant, other.significant) && distance(b.start, other.start) >= len(b.keys)
}

// blocksOf lists the blocks of an edit's numbered hunks that have a sign.
func (k *keyer) blocksOf(e *event.Event, sign byte) (blocks []hunkBlock) {
	for _, hunk := range e.Edit.Hunks {
		start := hunk.NewStart
		opposite := byte('-')
		if sign == '-' {
			start = hunk.OldStart
			opposite = '+'
		}

		p := k.patchOf(hunk)
		side, index := p.without(opposite)
		for lo := 0; lo < len(index) && start > 0; lo++ {
			var significant []uint64
			hi := lo
			for ; hi < len(index) && p.signs[index[hi]] == sign; hi++ {
				if weigh(side.Lines[hi]) > 0 {
					significant = append(significant, side.Keys[hi])
				}
			}
			if len(significant) >= 2 && weigh(side.Lines[lo:hi]...) >= blockWeight {
				slices.Sort(significant)
				blocks = append(blocks, hunkBlock{start + lo, side.Keys[lo:hi], significant})
			}
			lo = hi
		}
	}
	return blocks
}
