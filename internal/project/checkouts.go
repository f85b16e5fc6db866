package project

import "slices"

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
