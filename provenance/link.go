package provenance

import (
	"cmp"
	"slices"
)

// maxSeeds is how many of a line's former lives are tried, newest first.
const maxSeeds = 16

// echo is a stretch of a run that came, which repeats a stretch of a run that went.
type echo struct {
	came, went []*line
	// worded counts the lines that have any weight.
	weight, worded int
}

// link finds, for the lines that one change brought, the lines that they
// continue: content that moved here, or came back.
func (r *run) link() {
	if r.linked {
		return
	}
	r.linked = true
	echoes := r.echoesIn(r.trail)
	for _, name := range r.trail.suspects(r.lines) {
		if r.mayDrawOn(name) {
			echoes = append(echoes, r.echoesIn(r.trail.trailOf(name))...)
		}
	}
	echoes = slices.DeleteFunc(echoes, func(e echo) bool { return !e.credible() })
	slices.SortStableFunc(echoes, func(a, b echo) int {
		return cmp.Or(b.weight-a.weight, b.sharedSides()-a.sharedSides(), b.goneAt().Compare(a.goneAt()))
	})
	taken := map[*line]echo{}
	for _, e := range echoes {
		for i, l := range e.came {
			if rival, ok := taken[l]; ok && e.rivals(rival) {
				l.from = append(l.from, e.went[i])
			}
			if l.from != nil {
				continue
			}
			l.from, taken[l] = []*line{e.went[i]}, e
			if mover := r.edit(); mover != nil && l.movedBy == nil {
				l.movedBy, l.cutBy = mover, e.went[i].death.run.edit()
			}
		}
	}
}

// mayDrawOn spares walking a file that cannot be the run's source.
func (r *run) mayDrawOn(name string) bool {
	edit := r.edit()
	if edit == nil {
		return true
	}
	for _, other := range r.trail.editsOf(name) {
		if other.Session == edit.Session {
			return true
		}
	}
	return false
}

// index lists the trail's lines by key, those that went last first.
func (t *trail) index() map[uint64][]*line {
	if t.byKey == nil {
		t.byKey = make(map[uint64][]*line, len(t.lines))
		for _, l := range t.lines {
			t.byKey[l.key] = append(t.byKey[l.key], l)
		}
	}
	return t.byKey
}

func (r *run) echoesIn(source *trail) []echo {
	var echoes []echo
	covered := map[[2]*line]bool{}
	worded := r.weight() > 0
	for _, l := range r.lines {
		if worded && l.weight == 0 {
			continue
		}
		seeds := 0
		for _, former := range source.index()[l.key] {
			if former.death.run == nil || former == l {
				continue
			}
			// A former life in the same place is tried however many others there are.
			samePlace := former.death.above == l.birth.above && former.death.below == l.birth.below
			if seeds++; seeds > 4*maxSeeds*maxSeeds || seeds > maxSeeds && samePlace && covered[[2]*line{l}] {
				break
			}
			if seeds > maxSeeds && !samePlace || covered[[2]*line{l, former}] || covered[[2]*line{l}] && len(echoes) > maxSeeds*maxSeeds {
				continue
			}
			e := grow(l, former)
			for i := range e.came {
				covered[[2]*line{e.came[i], e.went[i]}], covered[[2]*line{e.came[i]}] = true, true
			}
			echoes = append(echoes, e)
		}
	}
	return echoes
}

// grow extends a pair of equal lines through their runs, across small changes.
func grow(came, went *line) echo {
	var e echo
	cames, wents := came.birth.run.lines, went.death.run.lines
	add := func(i, j int) {
		e.came, e.went = append(e.came, cames[i]), append(e.went, wents[j])
		if e.weight += cames[i].weight; cames[i].weight > 0 {
			e.worded++
		}
	}
	extend := func(direction int) {
		for i, j, ok := came.birth.index, went.death.index, true; ; add(i, j) {
			if i, j, ok = nextPair(cames, wents, i, j, direction); !ok {
				return
			}
		}
	}
	extend(-1)
	slices.Reverse(e.came)
	slices.Reverse(e.went)
	add(came.birth.index, went.death.index)
	extend(1)
	return e
}

// nextPair finds the nearest equal lines beyond a pair. After a real difference
// only a worded line counts, or a bracket that kept its place.
func nextPair(cames, wents []*line, i, j, direction int) (_, _ int, ok bool) {
	blankBetween := func(lines []*line, from, count int) bool {
		for k := 1; k <= count; k++ {
			if !isBlank(lines[from+k*direction].text) {
				return false
			}
		}
		return true
	}
	for distance := 0; distance <= 2*slack; distance++ {
		for a := max(0, distance-slack); a <= min(distance, slack); a++ {
			b := distance - a
			x, y := i+(a+1)*direction, j+(b+1)*direction
			if x < 0 || y < 0 || x >= len(cames) || y >= len(wents) || cames[x].key != wents[y].key || cames[x] == wents[y] {
				continue
			}
			if cames[x].weight > 0 || distance <= 2 && !isBlank(cames[x].text) || blankBetween(cames, i, a) && blankBetween(wents, j, b) {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}
