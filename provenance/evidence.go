package provenance

import (
	"cmp"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// largeBlock is how many worded lines are no coincidence even if each recurs.
const largeBlock = 5

func (e echo) arrival() *run   { return e.came[0].birth.run }
func (e echo) departure() *run { return e.went[0].death.run }
func (e echo) oneFile() bool   { return e.arrival().trail == e.departure().trail }

func (e echo) goneAt() time.Time { return e.departure().trail.earliest(e.departure().step) }

// credible reports whether the lines that came are the lines that went.
func (e echo) credible() bool {
	switch {
	case e.arrival().edit() != nil:
		return e.movedByAgent()
	case e.oneFile():
		return e.returned()
	default:
		return e.movedByOthers()
	}
}

// movedByAgent judges lines that an edit added. An agent that writes again what
// went some other way is its author; only a session's own removal makes a move.
func (e echo) movedByAgent() bool {
	paste, cut := e.arrival().edit(), e.departure().edit()
	if cut == nil || cut.Session != paste.Session || !e.wentWasOlder() || !e.cameOutlived(cut) {
		return false
	}
	oneTurn := e.arrival().trail.sameTurn(cut, paste)
	if e.isChangeBack() {
		// Within a turn that is a trial undone, and later a decision of its own.
		return oneTurn && e.arrival().step != e.departure().step && e.sharedSides() == 2
	}
	entire := e.weight == e.arrival().weight() && e.weight == e.departure().weight()
	least := longLineWeight
	switch {
	case !oneTurn:
		return e.isLarge() || e.isBlock() && e.isMostOfARun()
	case e.isLarge() || e.isBlock():
		return true
	case entire && e.oneFile():
		least = wordWeight
	case entire || e.oneFile():
		least = lineWeight
	}
	return e.weight >= least && e.isRare()
}

// isChangeBack reports a line or two that were replaced, and replace in turn what
// took their place.
func (e echo) isChangeBack() bool {
	return e.oneFile() && e.arrival().replacing && e.departure().replacing && e.sharedSides() > 0 && e.worded < 3
}

// wentWasOlder tells the original from the copy while both were there.
func (e echo) wentWasOlder() bool {
	here, there := e.arrival().trail, e.departure().trail
	return !slices.ContainsFunc(e.went, func(went *line) bool {
		if e.oneFile() {
			return went.born() >= e.arrival().step
		}
		return !there.earliest(went.born()).Before(here.latest(e.arrival().step))
	})
}

// cameOutlived reports whether any of the lines that came were still there at an edit.
func (e echo) cameOutlived(cut *event.Event) bool {
	return slices.ContainsFunc(e.came, func(came *line) bool {
		return came.weight > 0 && !e.arrival().trail.latest(came.died()).Before(cut.At)
	})
}

// returned judges lines that came unrecorded to a file which once had them.
func (e echo) returned() bool {
	together := false
	for i, came := range e.came {
		if e.went[i].born() >= came.seen {
			return false
		}
		together = together || came.seen < e.went[i].died()
	}
	switch {
	case together:
		return e.wentWasOlder() && (e.isLarge() || e.isBlock())
	case e.isLarge() || e.isBlock():
		return true
	case e.departure().wholeFile && !e.arrival().adrift:
		return false // a new file of the same name begins as any other does
	case e.sharedSides() == 2:
		return true
	case e.sharedSides() == 1 && e.weight > 0 && e.besideLandmark():
		return true
	case e.arrival().adrift || e.sharedSides() == 1:
		return e.isRare()
	default:
		return e.weight >= lineWeight && e.isRare()
	}
}

// movedByOthers judges lines that came unrecorded and went from another file.
func (e echo) movedByOthers() bool {
	here := e.arrival().trail
	entire := e.weight == e.arrival().weight() && e.weight == e.departure().weight()
	switch {
	case e.isLarge(), e.isBlock() && e.isMostOfARun():
	case entire && e.weight >= lineWeight && e.isRare():
	case e.isRare() && (e.sharedSides() == 2 || e.sharedSides() == 1 && e.weight >= lineWeight) && here.isKin(e.departure().trail):
	default:
		return false
	}
	seen := slices.MinFunc(e.came, func(a, b *line) int { return cmp.Compare(a.seen, b.seen) }).seen
	firstSeen := here.latest(seen)
	if e.arrival().step == beginning {
		cut, witness := e.departure().edit(), here.editAfter(seen)
		if !e.goneAt().Before(firstSeen) || cut != nil && witness != nil && here.sameTurn(cut, witness) {
			return false // both were there from the first, for all that is known
		}
	}
	for i, went := range e.went {
		if author := went.resolve().Edit; author != nil && went.weight > 0 {
			if author.At.After(firstSeen) {
				return false
			}
			text, known := here.heldBefore(here.path, author)
			return !known || !slices.Contains(here.side(Lines(text)).keys, e.came[i].key)
		}
	}
	return false
}

// isKin reports whether two files are one under two names, as they are when
// a branch edits a file that another renames.
func (t *trail) isKin(other *trail) bool {
	return other != t && !other.exists && (slices.Contains(t.names, other.path) || t.resemblance(t.last, t.editsOf(other.path)) > 0)
}

func (e echo) isLarge() bool { return e.worded >= largeBlock && e.weight >= 3*blockWeight }

func (e echo) isBlock() bool { return e.worded >= 2 && e.weight >= blockWeight && e.isRare() }

func (e echo) isMostOfARun() bool {
	return 5*e.weight >= 3*min(e.arrival().weight(), e.departure().weight())
}

// isRare reports whether some line had no twin, where it came or where it went.
func (e echo) isRare() bool {
	for i, came := range e.came {
		went := e.went[i]
		if came.weight > 0 &&
			e.arrival().trail.twins(came.key, came.born(), came, went) == 0 &&
			e.departure().trail.twins(came.key, went.died()-1, came, went) == 0 {
			return true
		}
	}
	return false
}

// twins counts, up to two, the other lines with a key that were there after a step.
func (t *trail) twins(key uint64, s step, except ...*line) int {
	count := 0
	for _, l := range t.index()[key] {
		// A line that was seen only after another went missing may be that very line.
		same := func(other *line) bool {
			return other == l || other.birth.run.trail == t && !other.died().isEdit() && l.seen >= other.died()
		}
		if l.born() <= s && s < l.died() && !l.birth.run.adrift && !slices.ContainsFunc(except, same) {
			if count++; count == 2 {
				break
			}
		}
	}
	return count
}

func (e echo) sameAbove() bool { return e.came[0].birth.above == e.went[0].death.above }

func (e echo) sameBelow() bool {
	last := len(e.came) - 1
	return e.came[last].birth.below == e.went[last].death.below
}

// sharedSides counts the ends at which the lines have the neighbour they had.
func (e echo) sharedSides() int {
	sides := 0
	if e.sameAbove() {
		sides++
	}
	if e.sameBelow() {
		sides++
	}
	return sides
}

// besideLandmark reports whether the neighbour that stayed occurs only once.
func (e echo) besideLandmark() bool {
	neighbour := e.came[len(e.came)-1].birth.below
	if e.sameAbove() {
		neighbour = e.came[0].birth.above
	}
	return e.arrival().trail.twins(neighbour, e.arrival().step) <= 1
}

// rivals reports whether two sources explain the same lines equally well, as when
// one copy of a block replaces several.
func (e echo) rivals(other echo) bool {
	if e.weight != other.weight || e.sharedSides() != other.sharedSides() {
		return false
	}
	if e.oneFile() && other.oneFile() {
		return e.departure().step == other.departure().step
	}
	return !e.oneFile() && !other.oneFile()
}
