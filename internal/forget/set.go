// Package forget decides which events deletion records cover.
package forget

import (
	"hash/maphash"
	"sync"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// A Set holds deletion records. It is safe for concurrent use.
//
// The user's own records cover any event. A colleague's, which has an Author,
// covers only what was recorded by the machine that made the record.
type Set struct {
	mu   sync.RWMutex
	seed maphash.Seed
	own  *cover
	// byMachine holds colleagues' records.
	byMachine map[string]*cover
}

// A cover is the sum of some records. Its times are the latest that are covered.
type cover struct {
	sessions, projects map[string]time.Time
	before             time.Time
	// ids are hashed, since the daemon holds them for as long as it runs.
	ids map[uint64]struct{}
}

func newCover() *cover {
	return &cover{sessions: map[string]time.Time{}, projects: map[string]time.Time{}, ids: map[uint64]struct{}{}}
}

// NewSet returns the set of the given records.
func NewSet(records []event.Event) *Set {
	s := &Set{seed: maphash.MakeSeed(), own: newCover(), byMachine: map[string]*cover{}}
	for _, record := range records {
		s.Add(record)
	}
	return s
}

// Add takes in a deletion record, and ignores any other event.
func (s *Set) Add(record event.Event) {
	if record.Kind != event.Forgot || record.Forget == nil || record.Author != "" && record.Machine == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.own
	if record.Author != "" {
		c = s.byMachine[record.Machine]
		if c == nil {
			c = newCover()
			s.byMachine[record.Machine] = c
		}
	}
	what := record.Forget
	if what.Session != "" {
		c.sessions[what.Session] = later(c.sessions[what.Session], record.At)
	}
	for _, project := range what.Projects {
		c.projects[project] = later(c.projects[project], record.At)
	}
	// No record reaches past its own time, or it would end all capture.
	if what.Before.After(record.At) {
		c.before = later(c.before, record.At)
	} else {
		c.before = later(c.before, what.Before)
	}
	for _, id := range what.IDs {
		c.ids[maphash.String(s.seed, id)] = struct{}{}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Covers reports whether an event has been forgotten. A deletion record never is.
func (s *Set) Covers(e *event.Event) bool {
	if e.Kind == event.Forgot {
		return false
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	// What is this user's own stays, whichever machine a colleague claims to be.
	return s.own.covers(e, s.seed) || e.Author != "" && s.byMachine[e.Machine].covers(e, s.seed)
}

func (c *cover) covers(e *event.Event, seed maphash.Seed) bool {
	if c == nil {
		return false
	}
	upTo := func(limits map[string]time.Time, key string) bool {
		limit, found := limits[key]
		return found && !e.At.After(limit)
	}
	listed := func(id string) bool {
		_, found := c.ids[maphash.String(seed, id)]
		return found && id != ""
	}
	return upTo(c.sessions, e.Session) || upTo(c.projects, e.Project) || Predates(e, c.before) ||
		len(c.ids) > 0 && (listed(e.ID) || listed(e.Alias))
}

// Predates reports whether erasing by date takes an event. It spares sightings,
// on which later events of the same project depend, and deletion records.
func Predates(e *event.Event, limit time.Time) bool {
	return e.At.Before(limit) && e.Kind != event.Located && e.Kind != event.Forgot
}

// HasSession reports whether the user has forgotten a session.
func (s *Set) HasSession(id string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, found := s.own.sessions[id]
	return found
}
