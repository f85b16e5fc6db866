package provenance

import (
	"cmp"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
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

// largeBlock is how many significant lines are a move even amid many others.
const largeBlock = 5

// isLarge takes stock lines for evidence only if just they were removed and just they added.
func (m moveCandidate) isLarge() bool {
	return m.significant >= largeBlock && m.weight >= 3*blockWeight && (m.isEntire() || m.hasRareWeight(blockWeight))
}

func (m moveCandidate) isBlock() bool {
	return m.significant >= 2 && m.weight >= blockWeight && m.hasRareWeight(lineWeight)
}

func (m moveCandidate) isEntire() bool {
	return m.weight == m.target().weight() && m.weight == m.source().weight()
}

func (m moveCandidate) isMostOfARun() bool {
	return 5*m.weight >= 3*min(m.target().weight(), m.source().weight())
}

// hasRareWeight weighs the lines by how rare they are in the project. One that has a
// twin or is stock counts for nothing, and any other is shared among the files that
// have shown it besides the two of a move.
func (m moveCandidate) hasRareWeight(least int) bool {
	here := m.target().history
	for i, l := range m.added {
		if least > 0 && l.weight > 0 && !m.hasTwin(i) && !here.isStock(l.text, l.key) {
			least -= l.weight / max(1, here.otherFiles(l.text, l.key)-1)
		}
	}
	return least <= 0
}

// hasRareLine reports whether some line has no twin and, between files, is not stock.
func (m moveCandidate) hasRareLine() bool {
	for i, l := range m.added {
		if l.weight > 0 && !m.hasTwin(i) && (m.sameFile() || !m.target().history.isStock(l.text, l.key)) {
			return true
		}
	}
	return false
}

// hasTwin reports whether a line had one where it was added, or where it was removed.
func (m moveCandidate) hasTwin(i int) bool {
	added := m.added[i]
	removed := m.removed[i]
	return m.target().history.twins(added.key, added.addedAt(), added, removed) > 0 ||
		m.source().history.twins(added.key, removed.removedAt()-1, added, removed) > 0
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
	return m.sameFile() && m.target().opposite != nil && m.source().opposite != nil && m.sameNeighbours() > 0 && m.significant < 3
}

// accepted reports whether the added lines are the removed ones.
func (m moveCandidate) accepted() bool {
	switch {
	case m.target().edit() != nil && m.movedByAgent() && !m.sourceMayBeBackup():
		return true
	case m.target().isRecorded():
		return false
	case m.sameFile():
		return m.restored()
	default:
		return m.movedUnrecorded()
	}
}

// movedByAgent judges lines that an edit added. An agent that writes again what
// went some other way is its author; only a recorded removal makes a move.
func (m moveCandidate) movedByAgent() bool {
	paste := m.target().edit()
	cut := m.source().edit()
	if cut == nil || !m.sourceIsOlder() || !m.targetOutlived(cut) {
		return false
	}
	if cut.Session != paste.Session {
		return m.movedAcrossSessions()
	}

	oneTurn := m.target().history.sameTurn(cut, paste)
	if m.isChangeBack() {
		// Within a turn that is a trial undone, and later a decision of its own.
		return oneTurn && m.target().step != m.source().step && m.sameNeighbours() == 2
	}

	entire := m.isEntire()
	least := longLineWeight
	switch {
	case !oneTurn:
		return m.isLarge() || m.isBlock() && m.isMostOfARun()
	case m.isLarge() || m.isBlock():
		return true
	case entire && m.significant >= 2 && m.weight >= blockWeight+lineWeight:
		return true // twins do not matter where just this was removed and just this added
	case entire && m.sameFile():
		least = wordWeight
	case entire || m.sameFile():
		least = lineWeight
	}
	return m.weight >= least && m.hasRareLine()
}

// movedAcrossSessions judges lines that one session removed and another added. Nothing
// but the content connects the two, and a block that is back in its place was written
// again, perhaps on another branch.
func (m moveCandidate) movedAcrossSessions() bool {
	if !m.isBlock() || !m.isMostOfARun() {
		return false
	}
	if m.sameFile() {
		return m.sameNeighbours() == 0 && !m.target().unplaced && !m.source().unplaced && !m.source().wholeFile
	}
	return m.leftSourceForGood()
}

// sourceIsOlder tells the original from the copy while both were there.
func (m moveCandidate) sourceIsOlder() bool {
	return !slices.ContainsFunc(m.removed, func(l *line) bool {
		if m.sameFile() {
			return l.addedAt() >= m.target().step
		}
		return !m.source().history.earliest(l.addedAt()).Before(m.target().history.latest(m.target().step))
	})
}

// targetOutlived reports whether any of the added lines were still there at an edit.
func (m moveCandidate) targetOutlived(cut *event.Event) bool {
	return slices.ContainsFunc(m.added, func(l *line) bool {
		return l.weight > 0 && !m.target().history.latest(l.removedAt()).Before(cut.At)
	})
}

// sourceMayBeBackup reports lines that were first seen, in another file, only after
// an edit added them here. Deleting a backup must not make that edit a move.
func (m moveCandidate) sourceMayBeBackup() bool {
	there := m.source().history
	paste := m.target().edit()
	cut := m.source().edit()
	heaviest := slices.MaxFunc(m.removed, func(a, b *line) int { return a.weight - b.weight })
	if m.sameFile() || there.latest(heaviest.firstSeen).Before(paste.At) || there.sameTurn(paste, cut) {
		return false
	}

	amidSameLines := m.sameAbove() && m.above() != fileEdge || m.sameBelow() && m.below() != fileEdge
	if cut.Session == paste.Session && !amidSameLines && m.sameNeighbours() < 2 {
		return false
	}
	return !there.heldBefore(heaviest.key, paste)
}

// restored judges lines that were added, unrecorded, to a file which once had them.
func (m moveCandidate) restored() bool {
	coexisted := false
	for i, l := range m.added {
		if m.removed[i].addedAt() >= l.firstSeen {
			return false
		}
		coexisted = coexisted || l.firstSeen < m.removed[i].removedAt()
	}

	switch {
	case coexisted:
		return m.sourceIsOlder() && (m.isLarge() || m.isBlock())
	case m.isLarge() || m.isBlock():
		return true
	case m.source().wholeFile && !m.target().unplaced:
		return false // a new file of the same name begins as any other does
	case m.sameNeighbours() == 2:
		return true
	case m.sameNeighbours() == 1 && m.weight > 0 && m.besideUniqueLine():
		return true
	case m.target().unplaced || m.sameNeighbours() == 1:
		return m.hasRareLine()
	default:
		return m.hasRareWeight(lineWeight)
	}
}

// movedUnrecorded judges lines that were added unrecorded, and removed from another file.
func (m moveCandidate) movedUnrecorded() bool {
	here := m.target().history
	inPlace := m.sameNeighbours() == 2 || m.sameNeighbours() == 1 && m.weight >= lineWeight
	enough := m.isLarge() || m.isBlock() && m.isMostOfARun() || inPlace && m.hasRareLine() && here.isRenamed(m.source().history.path)
	if !enough || !m.leftSourceForGood() {
		return false
	}

	seen := slices.MinFunc(m.added, func(a, b *line) int { return cmp.Compare(a.firstSeen, b.firstSeen) }).firstSeen
	seenBy := here.latest(seen)
	if m.target().step == beginning {
		cut := m.source().edit()
		witness := here.editAfter(seen)
		if !m.removedTime().Before(seenBy) || cut != nil && witness != nil && here.sameTurn(cut, witness) {
			return false // both were there from the first, for all that is known
		}
	}

	for i, l := range m.removed {
		author := l.resolve().Edit
		if author != nil && l.weight > 0 {
			seenWithout := !here.earliest(m.target().step).Before(author.At)
			return !author.At.After(seenBy) && (seenWithout || !here.heldBefore(m.added[i].key, author))
		}
	}
	return false
}

// leftSourceForGood reports whether most of the removed lines that are not stock have
// stayed away from the other file. A visit to another branch removes lines only for a while.
func (m moveCandidate) leftSourceForGood() bool {
	var left, stayed int
	for i, l := range m.removed {
		switch {
		case m.target().history.isStock(m.added[i].text, m.added[i].key):
		case m.source().history.withKey(l.key)[0].removedAt() != never:
			left += l.weight
		case !m.hasTwin(i):
			stayed += l.weight
		}
	}
	return left >= phraseWeight && left > stayed
}

// isRenamed reports whether two files are one under two names, as they are when a
// branch edits a file that another renames.
func (h *history) isRenamed(other string) bool {
	return memo(h.renamed, other, func() bool {
		return !h.pathExists(other) && (slices.Contains(h.formerPaths, other) || h.similarityTo(h.last, h.editsOf(other)) > 0)
	})
}
