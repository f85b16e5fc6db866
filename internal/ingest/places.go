package ingest

import (
	"slices"
	"sync"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store/event"
)

// places gives events their projects.
type places struct {
	catalog *project.Catalog
	// roots holds the root of the project that each session was last in, and that
	// of each recent call of mindlog: a subagent may have a worktree of its own.
	roots sync.Map

	mu sync.Mutex
	// unlogged are sightings that wait for their project's first event.
	unlogged []event.Event
}

func (p *places) resolve(place worktree.Place, isDir bool, sessionRoot string) project.Project {
	// Held across Resolve, so that no commit sees the project before its sighting.
	p.mu.Lock()
	defer p.mu.Unlock()
	found, sightings := p.catalog.Resolve(place, isDir, sessionRoot)
	p.unlogged = append(p.unlogged, sightings...)
	return found
}

// sightingsOf lists the unlogged sightings of the given events' projects.
func (p *places) sightingsOf(events []event.Event) []event.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.unlogged), func(sighting event.Event) bool {
		return !slices.ContainsFunc(events, func(e event.Event) bool { return e.Project == sighting.Project })
	})
}

func (p *places) logged(sightings []event.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unlogged = slices.DeleteFunc(p.unlogged, func(sighting event.Event) bool {
		return slices.ContainsFunc(sightings, func(e event.Event) bool { return e.ID == sighting.ID })
	})
}

// WorkingRoot is the root of the checkout in which a hook last saw a tool call or,
// failing that, its session. It is empty if no hook has for a while.
func (in *Ingester) WorkingRoot(call, session string) string {
	for _, key := range []any{callKey(call), session} {
		if root, ok := in.places.roots.Load(key); ok && key != callKey("") && key != "" {
			return root.(string)
		}
	}
	return ""
}

// callKey keeps the ids of calls apart from those of sessions.
type callKey string
