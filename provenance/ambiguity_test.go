package provenance_test

import "slices"

// version is a state of a file in the model.
type version struct {
	lines    []modelLine
	byPerson bool
}

// mayBeBy reports whether another history, with the same record, has a line by
// this author. That is so for a stock line which a person's changes left in the
// place of an equal one: the person may as well have kept that one.
func (w *world) mayBeBy(author string, l modelLine) bool {
	if !isStock(l) {
		return false
	}
	for _, past := range w.pasts {
		for end, after := range past {
			// An edit that is recorded whole shows all that came before it. Hunks do not.
			for start := end - 1; start >= 0 && after.byPerson && (past[start+1].byPerson || w.detail != wholeFiles); start-- {
				if tookThePlace(l, author, past[start].lines, past[end-1].lines, after.lines) {
					return true
				}
			}
		}
	}
	return false
}

// tookThePlace reports whether the change from before to after touched l or its
// neighbours, and left it beside a line that an equal one by author had in former.
func tookThePlace(l modelLine, author string, former, before, after []modelLine) bool {
	if indexOf(after, l) < 0 || indexOf(before, l) >= 0 && neighbours(before, l, before) == neighbours(after, l, after) {
		return false
	}
	is := neighbours(after, l, former)
	return slices.ContainsFunc(former, func(twin modelLine) bool {
		if twin.text != l.text || twin.author != author {
			return false
		}
		was := neighbours(former, twin, after)
		return was[0] == is[0] || was[1] == is[1]
	})
}

// neighbours gives the ids of the nearest lines above and below l that are not stock
// and that the other version has too, or 0 for the file's edge.
func neighbours(lines []modelLine, l modelLine, other []modelLine) (ids [2]int) {
	for side, direction := range []int{-1, 1} {
		for i := indexOf(lines, l) + direction; i >= 0 && i < len(lines) && ids[side] == 0; i += direction {
			if !isStock(lines[i]) && indexOf(other, lines[i]) >= 0 {
				ids[side] = lines[i].id
			}
		}
	}
	return ids
}

func indexOf(lines []modelLine, l modelLine) int {
	return slices.IndexFunc(lines, func(other modelLine) bool { return other.id == l.id })
}
