// Package ingest is the one way into the log. It turns hooks' deliveries and
// hosts' transcripts into events, makes them safe to keep, and merges the two
// views of each.
package ingest

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Watcher hears of each event that a hook reports, with the hook's time, and of any
// other that ends a task. The event has its project and real path, and is not redacted yet.
type Watcher func(e event.Event, at time.Time)

// Ingester writes to one store. It is safe for concurrent use.
type Ingester struct {
	// Erasing, if set before any other use, is told which sessions an erasure takes whole.
	Erasing func(gone func(session string) bool)

	store    *store.Store
	home     home.Home
	log      zerolog.Logger
	hosts    []capture.Host
	policies policies
	places   *places
	watcher  Watcher
	steps    steps
	// unopened is why the store could not be read at the start. Not knowing what
	// was forgotten, this ingester must never record, even once the store is mended.
	unopened error

	// The locks are taken in this order. The spool has its own, so that a hook
	// never waits for a long transcript.

	// erasing admits one erasure at a time.
	erasing sync.Mutex
	// following guards each tail's open transcript.
	following sync.Mutex
	// draining guards the spool, sessions, which tails there are, and their cursors.
	draining sync.Mutex
	sessions map[sessionKey]*liveSession
	tails    map[string]*tail

	// committing makes reading an event's earlier record and writing the merged
	// one a single step.
	committing sync.Mutex
	// forgotten knows what must never be recorded again.
	forgotten *forget.Set

	// unknown holds the kinds of record that have been noted for doctor.
	unknown sync.Map
}

// New returns an ingester that goes on where the store's last one left off.
func New(s *store.Store, h home.Home, log zerolog.Logger, watcher Watcher) *Ingester {
	in := &Ingester{store: s, home: h, log: log, hosts: hosts.All(), watcher: watcher, sessions: map[sessionKey]*liveSession{}}
	in.policies = policies{home: h, log: log}
	h.Spool().Salvage(time.Now().Add(-time.Minute))
	var located, deletions []event.Event
	err := s.Read(func(v *store.View) error {
		located = recordsOfKind(v, event.Located)
		deletions = recordsOfKind(v, event.Forgot)
		in.tails = loadTails(v)
		return nil
	})
	if err != nil { // the daemon must still start, or nothing could verify and mend the store
		log.Error().Err(err).Msg("cannot read the store")
	}
	in.unopened = s.Err()
	in.places = &places{catalog: project.NewCatalog(located)}
	in.forgotten = forget.NewSet(deletions)
	return in
}

func recordsOfKind(v *store.View, kind event.Kind) []event.Event {
	var events []event.Event
	for key := range v.Keys(store.Range{Lines: []store.Line{store.KindLine(kind)}}) {
		if record, ok := v.Record(key.Position()); ok {
			events = append(events, record.Event)
		}
	}
	return events
}

// Catalog knows where the log's projects are.
func (in *Ingester) Catalog() *project.Catalog { return in.places.catalog }

// Policy is the user's settings as they are now.
func (in *Ingester) Policy() *Policy { return in.policies.current() }

// CatchUp records all that waits in the spool and in live transcripts. After it
// the log reflects every hook that had returned before it.
func (in *Ingester) CatchUp(ctx context.Context) error {
	if err := in.Drain(); err != nil {
		return err
	}
	in.following.Lock()
	defer in.following.Unlock()
	in.draining.Lock()
	cursors := make(map[*tail]capture.Cursor, len(in.tails))
	for _, t := range in.tails {
		cursors[t] = t.Cursor
	}
	in.draining.Unlock()

	var errs []error
	for t, cursor := range cursors {
		errs = append(errs, in.readOn(ctx, t, cursor))
	}
	return errors.Join(errs...)
}

// Record adds events that mindlog itself observes, such as notes and nudges. One
// with a Dir and no Project goes to that folder's project.
func (in *Ingester) Record(observations ...capture.Observation) error {
	pauses, _ := in.home.Pauses() // status reports a line that cannot be read
	if !pauses.Since().IsZero() {
		return ErrPaused
	}
	in.keepLiveOrder(observations, time.Now())
	return in.commit(in.prepare(origin{}, observations), nil)
}

// Rest lets go of what only a busy ingester needs.
func (in *Ingester) Rest() error {
	in.following.Lock()
	defer in.following.Unlock()
	in.draining.Lock()
	defer in.draining.Unlock()
	in.places.roots.Clear()
	in.releaseSessions()
	old := time.Now().Add(-keepDamaged)
	return errors.Join(in.releaseTails(), in.home.Spool().Sweep(old), in.home.Outpost().Spool().Sweep(old))
}
