package provenance

import (
	"slices"
	"strings"
	"time"
)

// moveCandidate is part of a run that was added, and the part of a removed run that
// it repeats, line for line.
type moveCandidate struct {
	added, removed []*line
	// significant counts the lines that have any weight.
	weight, significant int
}

func (m moveCandidate) target() *run   { return m.added[0].added.run }
func (m moveCandidate) source() *run   { return m.removed[0].removed.run }
func (m moveCandidate) sameFile() bool { return m.target().history == m.source().history }

func (m moveCandidate) removedTime() time.Time { return m.source().history.earliest(m.source().step) }

// largeBlock is how many significant lines are no coincidence even if each recurs.
const largeBlock = 5

func (m moveCandidate) isLarge() bool {
	return m.significant >= largeBlock && m.weight >= 3*blockWeight
}

func (m moveCandidate) isBlock() bool {
	return m.significant >= 2 && m.weight >= blockWeight && m.hasRareLine()
}

func (m moveCandidate) isMostOfARun() bool {
	return 5*m.weight >= 3*min(m.target().weight(), m.source().weight())
}

// hasRareLine reports whether some line had no twin, where it was added or removed.
func (m moveCandidate) hasRareLine() bool {
	here := m.target().history
	for i, added := range m.added {
		removed := m.removed[i]
		if added.weight > 0 && (m.sameFile() || !here.isCommon(added)) &&
			here.twins(added.key, added.addedAt(), added, removed) == 0 &&
			m.source().history.twins(added.key, removed.removedAt()-1, added, removed) == 0 {
			return true
		}
	}
	return false
}

// isCommon reports a line that many of the project's files have, such as an import.
func (h *history) isCommon(l *line) bool {
	const few = 5
	others := 0
	for _, name := range h.pathsByKey[l.key] {
		others += count(name != h.path && !slices.Contains(h.formerPaths, name))
	}
	return others > few || isImport(l.text)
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

// twins counts, up to two, the other lines with a key that were there after a step.
func (h *history) twins(key uint64, s step, except ...*line) int {
	twins := 0
	for _, l := range h.withKey(key) {
		// A line that was seen only after another went missing may be that very line.
		same := func(other *line) bool {
			return other == l || other.added.run.history == h && !other.removedAt().isEdit() && l.firstSeen >= other.removedAt()
		}
		if l.addedAt() <= s && s < l.removedAt() && !l.added.run.unplaced && !slices.ContainsFunc(except, same) {
			twins++
		}
		if twins == 2 {
			break
		}
	}
	return twins
}

func (m moveCandidate) above() uint64   { return m.added[0].added.above }
func (m moveCandidate) below() uint64   { return m.added[len(m.added)-1].added.below }
func (m moveCandidate) sameAbove() bool { return m.above() == m.removed[0].removed.above }
func (m moveCandidate) sameBelow() bool {
	return m.below() == m.removed[len(m.removed)-1].removed.below
}

// sameNeighbours counts the ends at which the lines have the neighbour that they had.
func (m moveCandidate) sameNeighbours() int { return count(m.sameAbove()) + count(m.sameBelow()) }

// count is 1 if a condition holds, and otherwise 0.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// besideUniqueLine reports whether the neighbour that stayed occurs only once.
func (m moveCandidate) besideUniqueLine() bool {
	neighbour := m.below()
	if m.sameAbove() {
		neighbour = m.above()
	}
	return m.target().history.twins(neighbour, m.target().step) <= 1
}

// tiesWith reports whether two sources explain the same lines equally well, as when
// one copy of a block replaces several.
func (m moveCandidate) tiesWith(other moveCandidate) bool {
	if m.weight != other.weight || m.sameNeighbours() != other.sameNeighbours() {
		return false
	}
	if m.sameFile() && other.sameFile() {
		return m.source().step == other.source().step
	}
	return !m.sameFile() && !other.sameFile()
}

// isWeak reports a few stock words that were added unrecorded, among other lines,
// and are not plainly back in their place.
func (m moveCandidate) isWeak() bool {
	if m.target().edit() != nil || m.weight >= phraseWeight || m.weight == m.target().weight() {
		return false
	}
	return !m.sameFile() || m.sameNeighbours() < 2
}

// isChangeBack reports a line or two that were replaced, and replace in turn what
// took their place.
func (m moveCandidate) isChangeBack() bool {
	return m.sameFile() && m.target().replacing && m.source().replacing && m.sameNeighbours() > 0 && m.significant < 3
}
