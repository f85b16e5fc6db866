package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// A join says that what was recorded in a folder from elsewhere belongs to a project.
// Events keep their identity; the project's scope takes it in.
type join struct {
	from Project
	// to is the project's identity, and rel the folder's place in it.
	to, rel string
}

// joins lists them, oldest first.
func (c *Catalog) joins() (joins []join) {
	for _, s := range c.sightings {
		parts := strings.SplitN(s.mark(joinedTo), " ", 3)
		if len(parts) == 3 && s.Root != "" {
			joins = append(joins, join{s.Project, parts[1], parts[2]})
		}
	}
	return joins
}

// placeOf finds the nearest join above a recorded folder, and the folder's path from
// the root of that project. Of two joins of one folder the later stands.
func placeOf(s sighting, joins []join) (to, rel string) {
	var nearest join
	for _, j := range joins {
		applies := j.from.ID == s.ID || strings.HasPrefix(s.ID, byPath) && paths.Holds(j.from.Root, s.Root)
		if applies && len(j.from.Root) >= len(nearest.from.Root) {
			nearest = j
		}
	}
	below, ok := paths.Rel(nearest.from.Root, s.Root)
	if nearest.to == "" || !ok {
		return "", ""
	}

	rel = filepath.ToSlash(filepath.Join(nearest.rel, below))
	if top, _ := git.AgentWorktree(rel); top != "" {
		rel, _ = paths.Rel(top, rel)
	}
	return nearest.to, rel
}

func (c *Catalog) includeJoined(scope *Scope) {
	joins := c.joins()
	if len(joins) == 0 {
		return
	}
	own := slices.Clone(scope.Members)
	for _, s := range c.sightings {
		to, rel := placeOf(s, joins)
		if i := slices.IndexFunc(own, func(member Project) bool { return member.ID == to }); i >= 0 {
			scope.include(filepath.Join(own[i].Root, rel), s.ID)
		}
	}
}

// joinedRoot is the root of the project that an identity was joined to, if it was.
func (c *Catalog) joinedRoot(id string) string {
	i := slices.IndexFunc(c.sightings, func(s sighting) bool { return s.ID == id })
	if i < 0 {
		return ""
	}
	to, _ := placeOf(c.sightings[i], c.joins())
	if to == "" {
		return ""
	}
	return c.ownRoot(to)
}

// Strays lists the recorded folders that do not exist here and belong to no project that does.
func (c *Catalog) Strays() (strays []Project) {
	c.mu.Lock()
	defer c.mu.Unlock()
	joins := c.joins()
	for _, s := range c.sightings {
		to, _ := placeOf(s, joins)
		if strings.HasPrefix(s.ID, byPath) && s.Root != "" && to == "" && !paths.IsFolder(s.Root) && !slices.Contains(strays, s.Project) {
			strays = append(strays, s.Project)
		}
	}
	return strays
}

// Repositories lists the checkouts that have been seen and still exist.
func (c *Catalog) Repositories() (roots []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sightings {
		if s.Root != "" && !isPlain(s.ID) && !slices.Contains(roots, s.Root) && git.Dir(s.Root) != "" {
			roots = append(roots, s.Root)
		}
	}
	return roots
}

// Join has what was recorded at or below the real path from count as recorded at the
// same place below to. It returns the records for the log. A repository that is
// still at its path stays a project of its own.
func (c *Catalog) Join(from, to string) (records []event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var folders []Project
	if !paths.IsFolder(from) && !paths.Broad(to) {
		folders = append(folders, Project{localName(byFolder, from, ""), from}) // for later imports
	}
	for _, s := range c.sightings {
		isAway := isPlain(s.ID) || !paths.IsFolder(c.ownRoot(s.ID))
		if s.Root != "" && paths.Holds(from, s.Root) && isAway && !slices.Contains(folders, s.Project) {
			folders = append(folders, s.Project)
		}
	}

	for _, folder := range folders {
		below, _ := paths.Rel(from, folder.Root)
		place := worktree.Locate(filepath.Join(to, below))
		if place.Root == "" && !paths.IsFolder(place.Path) {
			continue
		}
		target, _ := c.sight(place, true, "")
		rel, _ := target.Rel(place.Path)
		joinedID, joinedRel := placeOf(sighting{Project: folder}, c.joins())
		if target.ID == folder.ID || joinedID == target.ID && joinedRel == rel {
			continue
		}

		// The serial number makes a record of a join that returns to an earlier one.
		joined := sighting{folder, []string{fmt.Sprintf("%s%d %s %s", joinedTo, len(c.sightings), target.ID, rel)}}
		c.add(target.record())
		c.add(joined.record())
		if !slices.ContainsFunc(records, func(e event.Event) bool { return e.ID == target.record().ID }) {
			records = append(records, target.record())
		}
		records = append(records, joined.record())
	}
	return records
}
