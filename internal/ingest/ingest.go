// Package ingest is the one way into the log. It turns hooks' deliveries and
// hosts' transcripts into events, makes them safe to keep, and merges the two
// views of each.
package ingest

import (
	"errors"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Watcher hears of each event that a hook reports, with the hook's time. The
// event has its project and real path, and is not redacted yet.
type Watcher func(e event.Event, at time.Time)

// Ingester writes to one store. It is safe for concurrent use.
type Ingester struct {
	store    *store.Store
	home     home.Home
	log      zerolog.Logger
	policies policies
	places   *places
	watcher  Watcher

	// following guards the live sources: sessions and tails.
	following sync.Mutex
	sessions  map[sessionKey]*liveSession
	tails     map[string]*tail

	// committing makes reading an event's earlier record and writing the merged
	// one a single step. It is taken after following.
	committing sync.Mutex
	forgotten  forgotten
}

// New returns an ingester that goes on where the store's last one left off.
func New(s *store.Store, h home.Home, log zerolog.Logger, watcher Watcher) (*Ingester, error) {
	in := &Ingester{store: s, home: h, log: log, watcher: watcher, sessions: map[sessionKey]*liveSession{}}
	in.policies = policies{home: h, log: log}
	err := s.Read(func(v *store.View) error {
		in.places = newPlaces(project.NewCatalog(recordsOfKind(v, event.Located)))
		in.forgotten = newForgotten(recordsOfKind(v, event.Forgot))
		in.tails = loadTails(v)
		return nil
	})
	return in, err
}

func recordsOfKind(v *store.View, kind event.Kind) []event.Event {
	var events []event.Event
	for record := range v.Events(store.Range{Lines: []store.Line{store.KindLine(kind)}}) {
		events = append(events, record.Event)
	}
	return events
}

// Catalog knows where the log's projects are.
func (in *Ingester) Catalog() *project.Catalog { return in.places.catalog }

// Policy is the user's settings as they are now.
func (in *Ingester) Policy() *Policy { return in.policies.current() }

// CatchUp records all that waits in the spool and in live transcripts. After it
// the log reflects every hook that had returned before it.
func (in *Ingester) CatchUp() error {
	in.following.Lock()
	defer in.following.Unlock()
	if err := in.drain(); err != nil {
		return err
	}
	var errs []error
	for _, t := range in.tails {
		errs = append(errs, in.readOn(t))
	}
	return errors.Join(errs...)
}

// Record adds events that mindlog itself observes, such as notes and nudges. One
// with a Dir and no Project goes to that folder's project.
func (in *Ingester) Record(observations ...capture.Observation) error {
	return in.commit(in.prepare(source{}, observations), nil)
}

// Rest lets go of what only a busy ingester needs.
func (in *Ingester) Rest() error {
	in.following.Lock()
	defer in.following.Unlock()
	in.places.rest()
	in.releaseSessions()
	return errors.Join(in.releaseTails(), in.home.Spool().Sweep(time.Now().Add(-keepDamaged)))
}
