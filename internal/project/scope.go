package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
)

// Scope is a project as a question sees it.
type Scope struct {
	Project
	// Members are all identities under which the project's events were recorded,
	// its own first, each with the folder that its relative paths start from now.
	// That folder may lie above or below the project's own root.
	Members []Project
}

// IDs lists the identities of the members.
func (s Scope) IDs() []string {
	ids := make([]string, len(s.Members))
	for i, member := range s.Members {
		ids[i] = member.ID
	}
	return ids
}

func (s *Scope) has(id string) bool {
	return slices.ContainsFunc(s.Members, func(member Project) bool { return member.ID == id })
}

func (s *Scope) include(root string, ids ...string) {
	for _, id := range ids {
		if id != "" && !s.has(id) {
			s.Members = append(s.Members, Project{id, root})
		}
	}
}

// Scope finds the project of a folder. It records nothing.
func (c *Catalog) Scope(dir string) Scope {
	place := worktree.Locate(dir)
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scope(place, place.Path)
}

// ScopeOfFile finds the project of a file. Its members also include each folder
// above the file that was recorded without git, since a session there may have
// edited the file under a longer path.
func (c *Catalog) ScopeOfFile(path string) Scope {
	place := worktree.Locate(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	scope := c.scope(place, paths.Parent(place.Path))
	if !slices.ContainsFunc(c.sightings, func(s sighting) bool { return isPlain(s.ID) }) {
		return scope
	}
	for dir := place.Path; dir != paths.Parent(dir); {
		dir = paths.Parent(dir)
		if dir != place.Root {
			scope.include(dir, c.plainIdentities(dir)...)
		}
	}
	return scope
}

func (c *Catalog) scope(place worktree.Place, dir string) Scope {
	scope := c.ownScope(place, dir)
	c.includeJoined(&scope)
	return scope
}

func (c *Catalog) ownScope(place worktree.Place, dir string) Scope {
	if former, ok := c.formerCheckout(place); ok {
		return c.repositoryScope([]sighting{former})
	}
	if place.Root != "" {
		return c.repositoryScope(c.checkouts(place))
	}
	root := c.nearestKnown(dir)
	if root == "" {
		root = dir
	}
	scope := Scope{Project: Project{localName(byFolder, root, paths.Stamp(root)), root}}
	scope.include(root, scope.ID)
	scope.include(root, c.plainIdentities(root)...)
	for _, s := range c.sightings {
		movedAway := s.Root == root && !paths.IsFolder(root)
		if movedAway || s.mark(byFolder) == scope.ID { // or its .git was removed
			scope.include(root, s.ID)
		}
	}
	return scope
}

// checkouts returns the checkout at a place, and then those that it is known to
// stem from although no hook may have fired there since they became repositories.
func (c *Catalog) checkouts(place worktree.Place) []sighting {
	repo := c.repository(place)
	found := []sighting{repo.at(place.Root)}
	if repo.mainRoot != "" && repo.mainRoot != place.Root {
		found = append(found, repo.at(repo.mainRoot))
	}
	if filepath.IsAbs(repo.origin) {
		if source := worktree.Locate(repo.origin); source.Root == repo.origin {
			if cloned := c.repository(source); cloned.id == repo.id {
				found = append(found, cloned.at(source.Root))
			}
		}
	}
	return found
}

// repositoryScope gathers the identities of the repository in the first checkout.
func (c *Catalog) repositoryScope(checkouts []sighting) Scope {
	here := checkouts[0]
	scope := Scope{Project: here.Project}
	scope.include(here.Root, here.ID)
	if twin := c.twinByOrigin(here); twin != "" {
		scope.include(here.Root, twin)
	}

	// Identities that one git folder has had are one project.
	rest := slices.DeleteFunc(slices.Clone(c.sightings), func(s sighting) bool { return isPlain(s.ID) })
	for found := -1; found != len(checkouts); {
		found = len(checkouts)
		rest = slices.DeleteFunc(rest, func(s sighting) bool {
			mark := s.mark(byGitDir)
			if !scope.has(s.ID) && (mark == "" || !slices.ContainsFunc(checkouts, func(o sighting) bool { return o.mark(byGitDir) == mark })) {
				return false
			}
			scope.include(here.Root, s.ID)
			checkouts = append(checkouts, s)
			return true
		})
	}

	for _, s := range c.sightings {
		if isPlain(s.ID) && !scope.has(s.ID) {
			if root, ok := c.adopt(s, checkouts, &scope); ok {
				scope.include(root, s.ID)
			}
		}
	}
	return scope
}

// twinByOrigin ties a shallow clone to a full one of the same remote. Two full
// clones are never tied this way: a remote can be set by mistake.
func (c *Catalog) twinByOrigin(here sighting) string {
	origin := here.mark(byOrigin)
	for _, s := range slices.Backward(c.sightings) {
		if origin == "" || s.mark(byOrigin) != origin {
			continue
		}
		if here.ID == origin && strings.HasPrefix(s.ID, byRootCommit) || here.ID != origin && s.ID == origin {
			return s.ID
		}
	}
	return ""
}

// adopt decides whether a folder that was recorded without git has become one of
// the checkouts or a part of one, and returns where it is in the scope's own.
func (c *Catalog) adopt(plain sighting, checkouts []sighting, scope *Scope) (string, bool) {
	for _, checkout := range checkouts {
		if checkout.mark(byFolder) == plain.ID {
			return scope.Root, true
		}
		rel, ok := paths.Rel(checkout.Root, plain.Root)
		if !ok {
			continue
		}
		now := filepath.Join(scope.Root, rel)
		if isStamped(plain.ID) {
			ok = folderMark(now) == plain.ID || folderMark(plain.Root) == plain.ID && folderMark(checkout.Root) == checkout.mark(byFolder)
		} else {
			first := slices.IndexFunc(c.sightings, func(s sighting) bool { return s.Root == checkout.Root && !isPlain(s.ID) })
			ok = first < 0 || scope.has(c.sightings[first].ID)
		}
		if !ok || rel != "." && paths.Broad(checkout.Root) {
			continue
		}
		switch inner := worktree.Locate(now); {
		case inner.Root == scope.Root:
			return now, true
		case inner.Root != "" && !paths.IsFolder(inner.Root): // a removed worktree
			below, _ := paths.Rel(inner.Root, now)
			return filepath.Join(scope.Root, below), true
		}
	}
	return "", false
}
