package shelledit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/folder"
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
			if source := gone[c.New.Identity()]; source != nil && !moved[source] {
				moved[source] = true
				next.from, c.Old, c.foreign = r.tree.Abs(source.Path), source.Old, nil
			}
		}
		changes = append(changes, next)
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return moved[c.claim] })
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
		for _, path := range r.destinations(source.path) {
			if target := byPath[path]; target != nil {
				join(source, target)
			}
		}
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

// destinations lists where the command's own mv would put a file.
func (r *review) destinations(path string) []string {
	var found []string
	for _, move := range r.effects.Moves {
		if below, ok := folder.Rel(move.From.Path, path); ok {
			into := filepath.Join(move.To.Path, filepath.Base(move.From.Path))
			found = append(found, filepath.Join(into, below), filepath.Join(move.To.Path, below))
		}
	}
	return found
}

// findMovedFromGit makes a rename of a created file if git brought it and the
// command's own mv then moved it, so that no snapshot saw its first path.
func (r *review) findMovedFromGit(c *change, repo *gitWork) {
	if c.before.exists {
		return
	}
	for _, move := range r.effects.Moves {
		for _, to := range []string{filepath.Join(move.To.Path, filepath.Base(move.From.Path)), move.To.Path} {
			below, ok := folder.Rel(to, c.path)
			if !ok {
				continue
			}
			from := filepath.Join(move.From.Path, below)
			for _, s := range repo.steps {
				if brought := repo.at(s.to, from, c); brought.exists && !s.unproven {
					c.from, c.before = from, brought
					return
				}
			}
		}
	}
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
