package provenance

// none stands for the partner of a line that has no partner.
const none = -1

// matching pairs the lines of an older and a newer text, by index.
type matching struct {
	toNew, toOld []int
}

func newMatching(older, newer int) matching {
	partners := make([]int, older+newer)
	for i := range partners {
		partners[i] = none
	}
	return matching{toNew: partners[:older:older], toOld: partners[older:]}
}

// pair joins two lines, and frees their former partners.
func (m matching) pair(o, n int) {
	if former := m.toNew[o]; former != none {
		m.toOld[former] = none
	}
	m.free(n)
	m.toNew[o], m.toOld[n] = n, o
}

// free parts a line of the newer text from its partner.
func (m matching) free(n int) {
	if o := m.toOld[n]; o != none {
		m.toNew[o], m.toOld[n] = none, none
	}
}

func (m matching) size() int {
	pairs := 0
	for _, o := range m.toOld {
		if o != none {
			pairs++
		}
	}
	return pairs
}

// stretch is a half-open range of lines in each of two texts.
type stretch struct {
	oldLo, oldHi, newLo, newHi int
}

func (s stretch) oldLen() int { return s.oldHi - s.oldLo }
func (s stretch) newLen() int { return s.newHi - s.newLo }

// changes lists the stretches without partners. The pairs must not cross.
func (m matching) changes() []stretch {
	var changes []stretch
	for o, n := 0, 0; o < len(m.toNew) || n < len(m.toOld); o, n = o+1, n+1 {
		c := stretch{oldLo: o, newLo: n}
		for o < len(m.toNew) && m.toNew[o] == none {
			o++
		}
		for n < len(m.toOld) && m.toOld[n] == none {
			n++
		}
		if c.oldHi, c.newHi = o, n; c.oldLen()+c.newLen() > 0 {
			changes = append(changes, c)
		}
	}
	return changes
}

// islands lists the unbroken stretches of pairs, in the newer text's order.
func (m matching) islands() []stretch {
	var islands []stretch
	for n, o := range m.toOld {
		switch last := len(islands) - 1; {
		case o == none:
		case last >= 0 && islands[last].newHi == n && islands[last].oldHi == o:
			islands[last].oldHi, islands[last].newHi = o+1, n+1
		default:
			islands = append(islands, stretch{o, o + 1, n, n + 1})
		}
	}
	return islands
}
