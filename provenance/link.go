package provenance

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// These bound the work on lines that recur: how many equal lines are looked at,
// newest first, and in how many echoes a line is tried.
const (
	maxFormers = 1000
	maxEchoes  = 16
)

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
		return cmp.Or(b.weight-a.weight, b.sharedSides()-a.sharedSides(), b.closeness()-a.closeness(), b.goneAt().Compare(a.goneAt()))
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
			l.from, l.maybeNew, taken[l] = []*line{e.went[i]}, e.isSlight(), e
			if mover := r.edit(); mover != nil && l.movedBy == nil && !e.isChangeBack() {
				l.movedBy, l.cutBy = mover, e.went[i].death.run.edit()
			}
		}
	}
}

// closeness ranks a file's own past above another's, which may be its backup.
func (e echo) closeness() int {
	if e.oneFile() {
		return 1
	}
	return 0
}

// mayDrawOn spares walking a file that cannot be the run's source.
func (r *run) mayDrawOn(name string) bool {
	edit := r.edit()
	if edit == nil {
		return true
	}
	edits := r.trail.editsOf(name)
	if slices.ContainsFunc(edits, func(other event.Event) bool { return other.Session == edit.Session }) {
		return true
	}
	lost := 0
	for _, l := range r.lines {
		if slices.Contains(r.trail.sharers[l.key], name) && r.trail.mayHaveLost(name, l.key) {
			lost += l.weight
		}
	}
	return lost >= blockWeight
}

// mayHaveLost reports whether an edit of a path can have removed a line.
func (tr *tracer) mayHaveLost(name string, key uint64) bool {
	removed, known := tr.removed[name]
	if !known {
		removed = map[uint64]bool{}
		for _, e := range tr.editsOf(name) {
			if e.Edit.Op == event.Delete {
				removed = nil // any line
				break
			}
			for _, hunk := range e.Edit.Hunks {
				for _, text := range hunk.Lines {
					if strings.HasPrefix(text, "-") {
						removed[keyOf(text[1:])] = true
					}
				}
			}
		}
		tr.removed[name] = removed
	}
	return removed == nil || removed[key]
}

// alreadyFollows reports a line of another trail that is this file's own, under a
// former name, and so has been accounted for.
func (t *trail) alreadyFollows(l *line) bool {
	other := l.birth.run.trail
	if other == t || !slices.Contains(t.names, other.path) {
		return false
	}
	witness := other.editAfter(l.born())
	return witness == nil || slices.ContainsFunc(t.edits, func(e *event.Event) bool { return e.ID == witness.ID })
}

// index lists the trail's lines by key: those that are still there, and then those
// that went, the latest first.
func (t *trail) index() map[uint64][]*line {
	if t.byKey == nil {
		t.byKey = make(map[uint64][]*line, len(t.lines))
		for _, l := range t.lines {
			t.byKey[l.key] = append(t.byKey[l.key], l)
		}
		for _, lines := range t.byKey {
			slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(b.died(), a.died()) })
		}
	}
	return t.byKey
}

func (r *run) echoesIn(source *trail) []echo {
	var echoes []echo
	paired := map[[2]*line]bool{}
	heard := map[*line]int{}
	worded := r.weight() > 0
	for _, l := range r.lines {
		if worded && l.weight == 0 {
			continue
		}
		formers := source.index()[l.key]
		formers = formers[sort.Search(len(formers), func(i int) bool { return formers[i].died() != never }):]
		for _, former := range formers[:min(len(formers), maxFormers)] {
			if former == l || paired[[2]*line{l, former}] || r.trail.alreadyFollows(former) {
				continue
			}
			samePlace := former.death.above == l.birth.above && former.death.below == l.birth.below
			if heard[l] >= 2*maxEchoes || heard[l] >= maxEchoes && !samePlace {
				continue
			}
			e := grow(l, former)
			if heard[l]++; paired[[2]*line{e.came[0], e.went[0]}] {
				continue
			}
			for i, came := range e.came {
				paired[[2]*line{came, e.went[i]}] = true
				heard[came]++
			}
			echoes = append(echoes, e)
		}
	}
	return echoes
}

// grow extends a pair of equal lines through their runs, across small changes.
func grow(came, went *line) echo {
	cames, wents := came.birth.run.lines, went.death.run.lines
	seed := anchor{went.death.index, came.birth.index}
	pairs := extend(cames, wents, seed, -1)
	slices.Reverse(pairs)
	pairs = slices.Concat(pairs, []anchor{seed}, extend(cames, wents, seed, 1))
	// The seed may itself be a stray, so the echo is grown again from its best line.
	if best := slices.MaxFunc(pairs, func(a, b anchor) int { return cames[a.new].weight - cames[b.new].weight }); came.weight < min(phraseWeight, cames[best.new].weight) {
		return grow(cames[best.new], wents[best.old])
	}
	var e echo
	for _, pair := range pairs {
		e.came, e.went = append(e.came, cames[pair.new]), append(e.went, wents[pair.old])
		if e.weight += cames[pair.new].weight; cames[pair.new].weight > 0 {
			e.worded++
		}
	}
	return e
}

// extend lists the pairs beyond one. It does not end on a few stock words that it
// had to jump to.
func extend(cames, wents []*line, from anchor, direction int) (pairs []anchor) {
	sure, sinceJump := 0, lineWeight
	for {
		i, j, ok := nextPair(cames, wents, from.new, from.old, direction)
		if !ok {
			return pairs[:sure]
		}
		came, went := (i-from.new)*direction-1, (j-from.old)*direction-1
		revised := came == 1 && went == 1 && (cames[i].weight == 0 || wents[j-direction].revisedTo(cames[i-direction]))
		adjacent := blankBeyond(cames, from.new, came, direction) && blankBeyond(wents, from.old, went, direction)
		if !revised && !adjacent {
			sinceJump = 0
		}
		from = anchor{j, i}
		if pairs, sinceJump = append(pairs, from), sinceJump+cames[i].weight; sinceJump >= lineWeight || cames[i].weight >= phraseWeight {
			sure, sinceJump = len(pairs), lineWeight
		}
	}
}

func (l *line) revisedTo(other *line) bool {
	return l.weight > 0 && other.weight > 0 && isRevision(l.text, other.text)
}

// blankBeyond reports whether some lines next to one are all blank.
func blankBeyond(lines []*line, from, count, direction int) bool {
	for k := 1; k <= count; k++ {
		if !isBlank(lines[from+k*direction].text) {
			return false
		}
	}
	return true
}

// nextPair finds the nearest equal lines beyond a pair. After a real difference
// only a worded line counts, or a bracket that kept its place.
func nextPair(cames, wents []*line, i, j, direction int) (_, _ int, ok bool) {
	for distance := 0; distance <= 2*slack; distance++ {
		for a := max(0, distance-slack); a <= min(distance, slack); a++ {
			b := distance - a
			x, y := i+(a+1)*direction, j+(b+1)*direction
			if x < 0 || y < 0 || x >= len(cames) || y >= len(wents) || cames[x].key != wents[y].key || cames[x] == wents[y] {
				continue
			}
			if cames[x].weight > 0 || distance <= 2 && !isBlank(cames[x].text) || blankBeyond(cames, i, a, direction) && blankBeyond(wents, j, b, direction) {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}
