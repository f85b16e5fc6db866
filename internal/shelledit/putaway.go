package shelledit

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
)

// putAway lists the commits and stashes that the command made and then took off
// the disk, as in `sed ... && git commit -a && git checkout main`. No snapshot
// sees their edits.
func putAway(moves []headMove, w *window, stashesBefore, stashesAfter []string) []step {
	var made []step
	left := 0
	for _, move := range moves {
		if !move.recordsFiles(w.since) {
			left = len(made)
		} else if !strings.HasPrefix(move.message, "commit (merge)") && move.from != "" {
			made = append(made, step{from: move.from, to: move.to})
		}
	}
	made = made[:left]
	for _, stash := range stashesAfter {
		if !slices.Contains(stashesBefore, stash) {
			made = append(made, step{from: stash + "^", to: stash}, step{from: nothing, to: stash + "^3"})
		}
	}
	return made
}

// gitMoved reports whether HEAD or the stash has moved during the window.
func (w *watch) gitMoved() bool {
	now := currentGitState(w.site.root)
	return now.written(w.git, reflogFile) || !slices.Equal(now.Stashes, w.git.Stashes)
}

// findPutAway returns the changes that are only in git, for the files that have no edit yet.
func (r *review) findPutAway(done []*change) []*change {
	repo := r.repos[0]
	seen := map[string]bool{}
	for _, c := range done {
		seen[c.path] = true
	}
	var found []*change
	for _, s := range slices.Backward(repo.putAway) {
		for _, file := range git.Changed(r.ctx, repo.root, s.from, s.to) {
			c := &change{claim: &claim{Change: snapshot.Change{Path: file.Path}}, path: r.tree.Abs(file.Path)}
			if seen[c.path] || r.likelihood(c.path) < possibly || len(seen) >= maxEdits {
				continue
			}
			seen[c.path] = true
			c.before, c.after = r.atBegin(c.path), repo.at(s.to, c.path, c)
			if !c.before.exists && file.From != "" {
				c.from = r.tree.Abs(file.From)
				c.before = r.atBegin(c.from)
			}
			if !c.before.exists { // it is on another branch, or ignored
				c.before = repo.at(s.from, r.tree.Abs(file.Origin()), c)
			}
			c.contested = r.shared && !r.effects.Names(c.path)
			if c.before.Known() && c.after.Known() && r.keepOwn(c) && repo.objects.Err() == nil {
				found = append(found, c)
			}
		}
	}
	return found
}
