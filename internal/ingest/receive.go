package ingest

import (
	"maps"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// A Parcel is a stretch of what one colleague's machine has shared.
type Parcel struct {
	Machine, Author string
	// Scope is the project here, under whose own identity the events are logged.
	Scope project.Scope
	// Events have passed backup.Check.
	Events []event.Event
	// Forgotten are the ids of events that the machine has erased.
	Forgotten []string
	// State is written if and only if all the rest is.
	State map[string][]byte
}

// Received counts what a parcel changed.
type Received struct {
	store.Totals
	// Doomed events are on the disk until FinishErasing, which is worth calling
	// once for many parcels.
	Doomed int
}

// Receive logs a colleague's events. A parcel can replace or erase only what the
// same machine has shared of the same project. Receiving it again changes nothing.
func (in *Ingester) Receive(p Parcel) (result Received, err error) {
	policy := in.Policy()
	var events []event.Event
	for _, e := range p.Events {
		e.Machine, e.Author, e.Project = p.Machine, p.Author, p.Scope.ID
		if c := (candidate{e, p.Scope.Root}); policy.clean(&c) {
			events = append(events, c.Event)
		}
	}
	if len(events) > 0 { // so that they have a folder here before any work of one's own
		in.places.resolve(worktree.Locate(p.Scope.Root), true, "")
	}

	in.committing.Lock()
	defer in.committing.Unlock()
	var doomed []string
	err = in.store.Read(func(v *store.View) error {
		events, result.Totals = p.admit(v, slices.DeleteFunc(events, func(e event.Event) bool { return in.forgotten.covers(&e) }))
		for _, id := range p.Forgotten {
			if stored, ok := v.Event(id); ok && p.owns(&stored.Event, id) {
				doomed = append(doomed, id)
			}
		}
		return nil
	})
	if err != nil {
		return Received{}, err
	}
	sightings, state := in.places.sightingsOf(events), maps.Clone(p.State)
	var deletion event.Event
	if result.Doomed = len(doomed); result.Doomed > 0 {
		deletion = event.Event{ID: event.NewID(append([]string{"forget", p.Machine}, doomed...)...), Kind: event.Forgot,
			At: time.Now(), Machine: p.Machine, Author: p.Author, Forget: &event.Forget{IDs: doomed}}
		events, state[erasingState+deletion.ID] = append(events, deletion), []byte{1}
	}
	if err := in.store.Append(slices.Concat(sightings, events), state); err != nil {
		return Received{}, err
	}
	in.places.logged(sightings)
	in.forgotten.Add(deletion)
	return result, nil
}

// owns reports whether a stored event, found under an id, is the sender's to change.
func (p *Parcel) owns(stored *event.Event, id string) bool {
	return stored.ID == id && stored.Author != "" && stored.Machine == p.Machine && slices.Contains(p.Scope.IDs(), stored.Project)
}

// admit keeps the events that are new, or later records of the sender's own.
func (p *Parcel) admit(v *store.View, events []event.Event) (admitted []event.Event, added store.Totals) {
	taken, ownSessions := map[string]bool{}, map[string]bool{}
	for _, e := range events {
		if _, known := ownSessions[e.Session]; !known {
			session, found := v.Session(e.Session)
			ownSessions[e.Session] = found && session.Author == ""
		}
		stored, found := v.Event(e.ID)
		if taken[e.ID] || ownSessions[e.Session] || found && (!p.owns(&stored.Event, e.ID) || e.Seq <= stored.Seq) {
			continue
		}
		if e.Alias != "" {
			if other, found := v.Event(e.Alias); taken[e.Alias] || found && other.ID != e.ID {
				e.Alias = ""
			}
		}
		switch taken[e.ID], taken[e.Alias] = true, true; {
		case !found && e.Kind == event.Edited:
			added.Edits++
		case !found && e.Kind.IsEntry():
			added.Entries++
		}
		admitted = append(admitted, e)
	}
	return admitted, added
}
