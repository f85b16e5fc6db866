package provenance

import (
	"slices"
	"strings"
)

// largeBlock is how many worded lines are no coincidence even if each recurs.
const largeBlock = 5

func (e echo) isLarge() bool { return e.worded >= largeBlock && e.weight >= 3*blockWeight }

func (e echo) isBlock() bool { return e.worded >= 2 && e.weight >= blockWeight && e.isRare() }

func (e echo) isMostOfARun() bool {
	return 5*e.weight >= 3*min(e.arrival().weight(), e.departure().weight())
}

// isRare reports whether some line had no twin, where it came or where it went.
func (e echo) isRare() bool {
	for i, came := range e.came {
		went := e.went[i]
		if came.weight > 0 && (e.oneFile() || !e.arrival().trail.isCommon(came)) &&
			e.arrival().trail.twins(came.key, came.born(), came, went) == 0 &&
			e.departure().trail.twins(came.key, went.died()-1, came, went) == 0 {
			return true
		}
	}
	return false
}

// isCommon reports a line that many of the project's files have, such as an import.
func (t *trail) isCommon(l *line) bool {
	const few = 5
	others := 0
	for _, name := range t.sharers[l.key] {
		if name != t.path && !slices.Contains(t.names, name) {
			others++
		}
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
