package provenance

import (
	"cmp"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

func (e echo) arrival() *run   { return e.came[0].birth.run }
func (e echo) departure() *run { return e.went[0].death.run }
func (e echo) oneFile() bool   { return e.arrival().trail == e.departure().trail }

func (e echo) goneAt() time.Time { return e.departure().trail.earliest(e.departure().step) }

// credible reports whether the lines that came are the lines that went.
func (e echo) credible() bool {
	switch {
	case e.arrival().edit() != nil:
		return e.movedByAgent() && !e.wentMayBeCopy()
	case e.oneFile():
		return e.returned()
	default:
		return e.movedByOthers()
	}
}

// movedByAgent judges lines that an edit added. An agent that writes again what
// went some other way is its author; only a recorded removal makes a move.
func (e echo) movedByAgent() bool {
	paste, cut := e.arrival().edit(), e.departure().edit()
	if cut == nil || !e.wentWasOlder() || !e.cameOutlived(cut) {
		return false
	}
	if cut.Session != paste.Session {
		return e.handedOver()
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
	case entire && e.worded >= 2 && e.weight >= blockWeight+lineWeight:
		return true // twins do not matter where just this went and just this came
	case entire && e.oneFile():
		least = wordWeight
	case entire || e.oneFile():
		least = lineWeight
	}
	return e.weight >= least && e.isRare()
}

// handedOver judges lines that one session removed and another added. Nothing but
// the content connects the two, and a block that is back in its place was written
// again, perhaps on another branch.
func (e echo) handedOver() bool {
	if !e.isBlock() || !e.isMostOfARun() {
		return false
	}
	if e.oneFile() {
		return e.sharedSides() == 0 && !e.arrival().adrift && !e.departure().adrift && !e.departure().wholeFile
	}
	return e.leftForGood()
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
	switch {
	case e.isLarge(), e.isBlock() && e.isMostOfARun():
	case e.isRare() && (e.sharedSides() == 2 || e.sharedSides() == 1 && e.weight >= lineWeight) && here.isKin(e.departure().trail):
	default:
		return false
	}
	if !e.leftForGood() {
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
			text, known := here.record.Earlier(here.path, author)
			return !known || !slices.Contains(here.side(Lines(text)).keys, e.came[i].key)
		}
	}
	return false
}

// leftForGood reports whether most of what went was the other file's own, and has
// stayed away from it. A visit to another branch takes lines only for a while.
func (e echo) leftForGood() bool {
	here, there, own := e.arrival().trail, e.departure().trail, 0
	for i, went := range e.went {
		if there.index()[went.key][0].died() != never && !here.isCommon(e.came[i]) {
			own += went.weight
		}
	}
	return own >= phraseWeight && 2*own > e.weight
}

// isKin reports whether two files are one under two names, as they are when
// a branch edits a file that another renames.
func (t *trail) isKin(other *trail) bool {
	return other != t && !other.exists && (slices.Contains(t.names, other.path) || t.resemblance(t.last, t.editsOf(other.path)) > 0)
}
