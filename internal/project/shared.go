package project

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
)

// Shared is what every clone of a repository can work out for itself.
type Shared struct {
	// ID comes from the root commit. It is empty without git or a commit, and in a
	// shallow clone that has no full one beside it.
	ID string
	// Origin is a hash of the remote's address, by which a shallow clone finds the
	// full ones. It is empty without a remote.
	Origin  string
	Shallow bool
}

// Shared says how other machines know the repository that holds a folder.
func (c *Catalog) Shared(dir string) Shared {
	place := worktree.Locate(dir)
	if place.Root == "" {
		return Shared{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	here := c.repository(place).at(place.Root)
	shared := Shared{Origin: here.mark(byOrigin), Shallow: isShallow(place.GitDir)}
	switch {
	case strings.HasPrefix(here.ID, byRootCommit):
		shared.ID = here.ID
	case here.ID == shared.Origin:
		shared.ID = c.twinByOrigin(here)
	}
	return shared
}

// Checkout is a folder in which a repository was seen.
type Checkout struct {
	Root string
	// Origin is as in Shared, when the folder was last seen.
	Origin string
}

// Checkouts lists the folders of this machine in which a scope's repository was seen.
func (c *Catalog) Checkouts(scope Scope) (checkouts []Checkout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	listed := map[[2]string]bool{}
	for _, s := range slices.Backward(c.sightings) {
		if key := [2]string{s.Root, s.mark(byGitDir)}; s.Root != "" && !isPlain(s.ID) && scope.has(s.ID) && !listed[key] {
			listed[key], checkouts = true, append(checkouts, Checkout{s.Root, s.mark(byOrigin)})
		}
	}
	return checkouts
}
