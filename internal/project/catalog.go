// Package project says which project a path belongs to, and under which
// identities that project's events were recorded.
//
// An event keeps the identity that its folder had at the time. A folder's
// identity changes when it gets a repository, a first commit or a rewritten
// one, so each sighting is logged with marks that recognise the folder later,
// and a question gathers the identities that the marks tie together.
package project

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Project is an identity, with the folder that its relative paths start from.
type Project struct{ ID, Root string }

// Rel gives a real path as the project's edits record it, if the project holds it.
func (p Project) Rel(path string) (string, bool) { return paths.Rel(p.Root, path) }

// sighting is a Located record. Root is empty for a colleague's, whose paths
// mean nothing here.
type sighting struct {
	Project
	marks []string
}

func (s sighting) mark(kind string) string {
	for _, mark := range s.marks {
		if strings.HasPrefix(mark, kind) {
			return mark
		}
	}
	return ""
}

// Catalog knows where projects have been seen. It is safe for concurrent use.
type Catalog struct {
	mu        sync.Mutex
	sightings []sighting // oldest first
	recorded  map[string]bool
	repos     map[gitFolder]*repository

	// Answers that took a look at the disk are kept for a moment, since an import
	// or a listing asks the same thing for every event.
	resolved map[question]Project
	roots    map[string]string
	expires  time.Time
}

type question struct {
	place       worktree.Place
	sessionRoot string
}

const answersLast = time.Second

// NewCatalog returns a catalog of the log's Located records, given oldest first.
func NewCatalog(located []event.Event) *Catalog {
	c := &Catalog{recorded: map[string]bool{}, repos: map[gitFolder]*repository{}}
	for _, e := range located {
		c.add(e)
	}
	return c
}

// Add takes in a Located record that arrived by restore or sync.
func (c *Catalog) Add(located event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(located)
}

func (c *Catalog) add(e event.Event) bool {
	if e.Checkout == nil || e.Project == "" || c.recorded[e.ID] {
		return false
	}
	seen := sighting{Project{e.Project, e.Checkout.Root}, e.Checkout.Marks}
	if e.Author != "" {
		seen.Root = ""
	}
	c.recorded[e.ID] = true
	c.sightings = append(c.sightings, seen)
	c.expires = time.Time{}
	return true
}

// Remove drops the sightings of forgotten projects, so that new work in their
// folders is located afresh.
func (c *Catalog) Remove(ids ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sightings = slices.DeleteFunc(c.sightings, func(s sighting) bool { return slices.Contains(ids, s.ID) })
	clear(c.recorded)
	for _, s := range c.sightings {
		c.recorded[s.record().ID] = true
	}
	c.expires = time.Time{}
}

func (s sighting) record() event.Event {
	return event.Event{
		ID:       event.NewID(append([]string{string(event.Located), s.ID, s.Root}, s.marks...)...),
		Kind:     event.Located,
		At:       time.Now().UTC().Truncate(time.Millisecond),
		Project:  s.ID,
		Checkout: &event.Checkout{Root: s.Root, Marks: s.marks},
	}
}

func (c *Catalog) dropOldAnswers() {
	if now := time.Now(); now.After(c.expires) {
		c.resolved, c.roots, c.expires = map[question]Project{}, map[string]string{}, now.Add(answersLast)
	}
}

// Resolve names the project of a folder or file. SessionRoot is the root of the
// session's project so far, or empty: outside git, what lies below it stays in
// that project. Any records returned are new sightings, for the log.
func (c *Catalog) Resolve(place worktree.Place, isDir bool, sessionRoot string) (Project, []event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropOldAnswers()
	asked := question{place, sessionRoot}
	if known, ok := c.resolved[asked]; ok {
		return known, nil
	}
	seen, present := c.sight(place, isDir, sessionRoot)
	var records []event.Event
	if record := seen.record(); present && c.add(record) {
		records = append(records, record)
	}
	// Outside git, a folder and a missing file may be made at any moment.
	if place.Stamp != "" || paths.Foreign(place.Path) {
		c.resolved[asked] = seen.Project
	}
	return seen.Project, records
}

// sight identifies a place. The sighting is not news if it was taken from an
// earlier one.
func (c *Catalog) sight(place worktree.Place, isDir bool, sessionRoot string) (seen sighting, news bool) {
	if former, ok := c.formerCheckout(place); ok {
		return former, false
	}
	if place.Root != "" {
		return c.repository(place).at(place.Root), true
	}
	root := c.plainRoot(place.Path, isDir, sessionRoot)
	stamp := place.Stamp
	if root != place.Path {
		stamp = paths.Stamp(root)
	}
	if stamp == "" && !paths.IsFolder(root) { // it has moved since it was last seen
		for _, s := range slices.Backward(c.sightings) {
			if s.Root == root && isStamped(s.ID) {
				return s, false
			}
		}
	}
	return sighting{Project: Project{localName(byFolder, root, stamp), root}}, true
}

// formerCheckout finds the repository that was last seen in a folder that held the
// place and is gone: a removed worktree, or a checkout that has moved.
func (c *Catalog) formerCheckout(place worktree.Place) (found sighting, ok bool) {
	if place.Root == "" && place.Stamp != "" {
		return found, false
	}
	for _, s := range c.sightings {
		if len(s.Root) <= len(place.Root) || len(s.Root) < len(found.Root) || isPlain(s.ID) {
			continue
		}
		if paths.Holds(s.Root, place.Path) && !paths.IsFolder(s.Root) {
			found, ok = s, true
		}
	}
	return found, ok
}

// Root says where a project is, for display: the latest of its folders that
// still exists, a main checkout before a worktree, or else where it was last
// seen. It is empty for a project that only colleagues have.
func (c *Catalog) Root(id string) string {
	if id == "" {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropOldAnswers()
	root, ok := c.roots[id]
	if !ok {
		root = cmp.Or(c.joinedRoot(id), c.ownRoot(id))
		c.roots[id] = root
	}
	return root
}

func (c *Catalog) ownRoot(id string) (root string) {
	best := 0
	for _, s := range c.sightings {
		if s.Root == "" || s.ID != id && s.mark(byFolder) != id && s.mark(byGitDir) != id {
			continue
		}
		if rank := rankRoot(s.Root); rank >= best {
			root, best = s.Root, rank
		}
	}
	return root
}

func rankRoot(root string) int {
	switch {
	case paths.IsFolder(root + "/.git"):
		return 2
	case paths.IsFolder(root):
		return 1
	default:
		return 0
	}
}
