package provenance

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// These bound the work on lines that recur: how many equal removed lines are looked
// at, newest first, and in how many candidates a line is tried.
const (
	maxEqualLines     = 1000
	maxMoveCandidates = 16
)

// link finds, for the lines that one change added, the lines that they continue:
// content that moved here, or came back.
func (r *run) link() {
	if r.linked || r.isOriginal() {
		return
	}
	r.linked = true
	r.history.linking++
	defer func() { r.history.linking-- }()

	moves := r.moveCandidates(r.history)
	related, _ := r.history.relatedPaths(r.lines)
	for _, other := range related {
		if r.mayComeFrom(other) {
			moves = append(moves, r.moveCandidates(r.history.historyOf(other.name))...)
		}
	}
	rejected := func(m moveCandidate) bool { return len(m.added) == 0 || !m.accepted() }
	moves = slices.DeleteFunc(moves, rejected)
	for i, m := range moves {
		moves[i] = m.withoutRehomed()
	}
	moves = slices.DeleteFunc(moves, rejected)
	slices.SortStableFunc(moves, compareMoves)

	chosen := map[*line]moveCandidate{}
	for _, m := range moves {
		for i, l := range m.added {
			if first, ok := chosen[l]; ok && m.tiesWith(first) {
				l.sources = append(l.sources, m.removed[i])
			}
			if l.sources != nil {
				continue
			}
			chosen[l] = m
			l.sources = []*line{m.removed[i]}
			l.maybeNew = m.isWeak()
			if r.edit() != nil && l.movedBy == nil && !m.isChangeBack() {
				l.movedBy = r.edit()
				l.cutBy = m.removed[i].removed.run.edit()
			}
		}
	}
}

// compareMoves puts the best evidence first. A file's own past ranks above another's,
// which may be its backup.
func compareMoves(a, b moveCandidate) int {
	own := func(m moveCandidate) int { return count(m.sameFile()) }
	return cmp.Or(b.weight-a.weight, b.sameNeighbours()-a.sameNeighbours(), own(b)-own(a), b.removedTime().Compare(a.removedTime()))
}

// alreadyFollows reports a line of another history that is this file's own, under a
// former name, and so has been accounted for.
func (h *history) alreadyFollows(l *line) bool {
	other := l.added.run.history
	if other == h || !slices.Contains(h.formerPaths, other.path) {
		return false
	}
	witness := other.editAfter(l.addedAt())
	return witness == nil || h.hasEdit(witness)
}

// moveCandidates lists the passages of the run that repeat what a file has lost.
func (r *run) moveCandidates(source *history) []moveCandidate {
	var moves []moveCandidate
	paired := map[[2]*line]bool{}
	tries := map[*line]int{}
	significant := r.weight() > 0
	for _, l := range r.lines {
		if significant && l.weight == 0 {
			continue
		}
		equal := source.withKey(l.key)
		equal = equal[sort.Search(len(equal), func(i int) bool { return equal[i].removedAt() != never }):]
		for _, old := range equal[:min(len(equal), maxEqualLines)] {
			if tries[l] >= 2*maxMoveCandidates {
				break
			}
			samePlace := old.removed.above == l.added.above && old.removed.below == l.added.below
			if tries[l] >= maxMoveCandidates && !samePlace || old == l || paired[[2]*line{l, old}] || r.history.alreadyFollows(old) {
				continue
			}

			tries[l]++
			m := growMove(l, old)
			if paired[[2]*line{m.added[0], m.removed[0]}] {
				continue
			}
			for i, added := range m.added {
				paired[[2]*line{added, m.removed[i]}] = true
				tries[added]++
			}
			moves = append(moves, m)
		}
	}
	return moves
}

// runPair is a run that was added and one that was removed.
type runPair struct{ news, olds []*line }

// growMove extends a pair of equal lines through their runs, across small changes.
func growMove(added, removed *line) moveCandidate {
	runs := runPair{added.added.run.lines, removed.removed.run.lines}
	seed := linediff.Pair{Old: removed.removed.index, New: added.added.index}
	pairs := runs.extend(seed, -1)
	slices.Reverse(pairs)
	pairs = slices.Concat(pairs, []linediff.Pair{seed}, runs.extend(seed, 1))

	// The seed may itself be an accident, so the move is grown again from its best line.
	best := slices.MaxFunc(pairs, func(a, b linediff.Pair) int { return runs.news[a.New].weight - runs.news[b.New].weight })
	if added.weight < min(phraseWeight, runs.news[best.New].weight) {
		return growMove(runs.news[best.New], runs.olds[best.Old])
	}

	return runs.move(pairs)
}

func (r runPair) move(pairs []linediff.Pair) (m moveCandidate) {
	for _, pair := range pairs {
		l := r.news[pair.New]
		m.added = append(m.added, l)
		m.removed = append(m.removed, r.olds[pair.Old])
		m.weight += l.weight
		m.significant += count(l.weight > 0)
	}
	return m
}

// withoutRehomed drops the lines that may well have been written under their new header.
// What an agent cuts and pastes within a turn, as when it extracts a function, stays.
func (m moveCandidate) withoutRehomed() moveCandidate {
	h := m.target().history
	cut := m.source().edit()
	inPlace := m.sameNeighbours() == 2 || m.sameAbove() && m.besideUniqueLine() ||
		m.sameBelow() && !m.sameFile() && h.isRenamed(m.source().history.path)
	if inPlace || m.weight == m.target().weight() || m.target().isRecorded() && (cut == nil || h.sameTurn(cut, m.target().edit())) {
		return m
	}

	runs := runPair{m.target().lines, m.source().lines}
	c := comparison{Alignment: linediff.Unmatched(textOf(runs.olds), textOf(runs.news))}
	for i, l := range m.added {
		c.Pair(m.removed[i].removed.index, l.added.index)
	}
	c.unpairRehomed(true, h.isStock)

	var pairs []linediff.Pair
	for _, l := range m.added {
		if c.ToOld[l.added.index] != none {
			pairs = append(pairs, linediff.Pair{Old: c.ToOld[l.added.index], New: l.added.index})
		}
	}
	return runs.move(pairs)
}

// extend lists the pairs beyond one. It does not end on a few stock words that it
// had to jump to.
func (r runPair) extend(from linediff.Pair, direction int) (pairs []linediff.Pair) {
	sure := 0
	sinceJump := lineWeight
	for {
		next, ok := r.nextPair(from, direction)
		if !ok {
			return pairs[:sure]
		}

		weight := r.news[next.New].weight
		revised := distance(next.New, from.New) == 2 && distance(next.Old, from.Old) == 2 &&
			(weight == 0 || isSignificantRevision(r.olds[next.Old-direction].text, r.news[next.New-direction].text))
		if !revised && !r.blankBetween(from, next) {
			sinceJump = 0
		}
		sinceJump += weight
		pairs = append(pairs, next)
		if sinceJump >= lineWeight || weight >= phraseWeight {
			sure = len(pairs)
			sinceJump = lineWeight
		}
		from = next
	}
}

// nextPair finds the nearest equal lines beyond a pair. After a real difference
// only a significant line counts, or a bracket that kept its place.
func (r runPair) nextPair(from linediff.Pair, direction int) (linediff.Pair, bool) {
	for skipped := 0; skipped <= 2*slack; skipped++ {
		for a := max(0, skipped-slack); a <= min(skipped, slack); a++ {
			next := linediff.Pair{Old: from.Old + (skipped-a+1)*direction, New: from.New + (a+1)*direction}
			if next.New < 0 || next.Old < 0 || next.New >= len(r.news) || next.Old >= len(r.olds) {
				continue
			}
			l := r.news[next.New]
			if l.key != r.olds[next.Old].key || l == r.olds[next.Old] {
				continue
			}
			if l.weight > 0 || skipped <= 2 && !linediff.IsBlank(l.text) || r.blankBetween(from, next) {
				return next, true
			}
		}
	}
	return from, false
}

// blankBetween reports whether only blank lines lie between two pairs.
func (r runPair) blankBetween(a, b linediff.Pair) bool {
	blank := func(lines []*line, i, j int) bool {
		return !slices.ContainsFunc(lines[min(i, j)+1:max(i, j)], func(l *line) bool { return !linediff.IsBlank(l.text) })
	}
	return blank(r.news, a.New, b.New) && blank(r.olds, a.Old, b.Old)
}
