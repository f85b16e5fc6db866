package shelledit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
)

const (
	// minLikeness is the share of two files that must be the same for one to be
	// the other renamed. It is git's own default.
	minLikeness = 0.5
	// maxComparisons bounds the search for renames with changes.
	maxComparisons = 40_000
)

// pairMoved makes changes of claims, and renames of the files that were moved
// without being written to, which it can tell without reading them.
func (r *review) pairMoved(claims []*claim) []*change {
	gone := map[snapshot.Identity]*claim{}
	for _, c := range claims {
		if c.Old != nil && c.New == nil {
			gone[c.Old.Identity()] = c
		}
	}
	moved := map[*claim]bool{}
	var changes []*change
	for _, c := range claims {
		if c.Old == nil && c.New == nil {
			continue
		}
		next := &change{claim: c, path: r.tree.Abs(c.Path)}
		if c.New != nil {
			if source := gone[c.New.Identity()]; source != nil && !moved[source] && !r.isStandIn(source, c) {
				moved[source] = true
				next.from, c.Old, c.foreign = r.tree.Abs(source.Path), source.Old, nil
			}
		}
		changes = append(changes, next)
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return moved[c.claim] })
}

// isStandIn reports whether a file that was moved over another is a backup or a
// draft of it, by name or by content. The overwritten file's history then goes on.
func (r *review) isStandIn(source, target *claim) bool {
	if target.Old == nil || source.Old == nil {
		return false
	}
	from, to := r.tree.Abs(source.Path), r.tree.Abs(target.Path)
	if len(r.effects.Moves.Destinations(to)) > 0 {
		return false // nothing was overwritten: the target was moved away first
	}
	if name := filepath.Base(from); name != filepath.Base(to) && strings.HasPrefix(name, filepath.Base(to)) {
		return true
	}
	return shared(lineWeights(r.side(from, source.Old).Text), lineWeights(r.side(to, target.Old).Text)) >= minLikeness
}

// pairRenames joins the remaining deletions with the files that they became: as
// the command says, or else by like content.
func (r *review) pairRenames(changes []*change) []*change {
	var deleted, created []*change
	for _, c := range changes {
		switch {
		case !c.after.exists:
			deleted = append(deleted, c)
		case !c.before.exists:
			created = append(created, c)
		}
	}
	joined := map[*change]bool{}
	join := func(source, target *change) {
		if !joined[source] && target.from == "" && target.after.exists {
			joined[source] = true
			target.from, target.before, target.foreign = source.path, source.before, nil
		}
	}
	byPath := map[string]*change{}
	for _, c := range changes {
		byPath[c.path] = c
	}
	for _, source := range deleted {
		for _, path := range r.effects.Moves.Destinations(source.path) {
			if target := byPath[path]; target != nil && !r.isStandIn(source.claim, target.claim) {
				join(source, target)
			}
		}
	}
	for _, c := range created {
		r.followDisplaced(c, byPath)
	}
	deleted = slices.DeleteFunc(deleted, func(c *change) bool { return joined[c] })
	created = slices.DeleteFunc(created, func(c *change) bool { return c.from != "" })
	pairs, complete := likePairs(deleted, created)
	for _, pair := range pairs {
		join(pair.source, pair.target)
	}
	for _, c := range created {
		c.uncertain = c.uncertain || !complete && c.from == ""
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return joined[c] })
}

// followDisplaced makes a rename of a file that the command's mv put out of the
// way of an unrelated one. If the two are alike, it was only a backup.
func (r *review) followDisplaced(moved *change, byPath map[string]*change) {
	for _, path := range r.effects.Moves.Sources(moved.path) {
		successor := byPath[path]
		if successor == nil || !successor.before.exists || !successor.after.exists || moved.from != "" {
			continue
		}
		if successor.from == "" {
			if !successor.before.same(moved.after) || shared(lineWeights(moved.after.Text), lineWeights(successor.after.Text)) >= minLikeness {
				continue
			}
			successor.before = absent()
		} else if !r.isOlder(moved) {
			continue
		}
		moved.from, moved.before, moved.makesWay = path, moved.after, true
	}
}

// findMovedFromGit makes a rename of a created file if git brought it and the
// command's own mv then moved it, so that no snapshot saw its first path.
func (r *review) findMovedFromGit(c *change, repo *gitWork) {
	if c.before.exists {
		return
	}
	for _, from := range r.effects.Moves.Sources(c.path) {
		for _, s := range repo.steps {
			if brought := repo.at(s.to, from, c); brought.exists && !s.unproven {
				c.from, c.before = from, brought
				return
			}
		}
	}
}

// copiedText returns what the file that cp made a new one from held before the
// command. Those lines are not the command's.
func (r *review) copiedText(c *change) (string, bool) {
	for _, from := range r.effects.Copies.Sources(c.path) {
		if source := r.atBegin(from); source.exists && source.Known() {
			return source.Text, true
		}
	}
	return "", false
}

type likePair struct {
	source, target *change
	likeness       float64
}

// likePairs lists the likely renames, likeliest first. They are not complete if
// a deleted file could not be compared with every created one.
func likePairs(deleted, created []*change) (pairs []likePair, complete bool) {
	complete = true
	exhaustive := len(deleted)*len(created) <= maxComparisons
	weights := map[*change]map[string]int{}
	weigh := func(c *change, s side) map[string]int {
		if weights[c] == nil {
			weights[c] = lineWeights(s.Text)
		}
		return weights[c]
	}
	for _, source := range deleted {
		found := len(pairs)
		for _, target := range created {
			namesake := filepath.Base(source.path) == filepath.Base(target.path)
			var likeness float64
			switch {
			case source.before.Sum == target.after.Sum && source.before.Sum != 0:
				if source.before.Text != "" || source.before.Omitted != "" || namesake { // empty files are all alike
					likeness = 1
				}
			case exhaustive || namesake:
				likeness = shared(weigh(source, source.before), weigh(target, target.after))
			}
			if likeness < minLikeness {
				continue
			}
			if namesake {
				likeness += 0.1
			}
			pairs = append(pairs, likePair{source, target, likeness})
		}
		if source.before.Sum == 0 && source.before.Omitted == "" || !exhaustive && found == len(pairs) {
			complete = false
		}
	}
	slices.SortStableFunc(pairs, func(a, b likePair) int { return cmp.Compare(b.likeness, a.likeness) })
	return pairs, complete
}

// lineWeights gives each distinct line the length of all its occurrences.
func lineWeights(text string) map[string]int {
	weights := map[string]int{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		weights[line] += len(line)
	}
	return weights
}

// shared is the share of the longer text that the other has too.
func shared(a, b map[string]int) float64 {
	var common, totalA, totalB int
	for line, weight := range a {
		common, totalA = common+min(weight, b[line]), totalA+weight
	}
	for _, weight := range b {
		totalB += weight
	}
	return float64(common) / float64(max(totalA, totalB, 1))
}
