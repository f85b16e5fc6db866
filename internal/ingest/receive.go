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
	// Identity is the project's, as all machines know it.
	Identity string
	// Copies are the machines that share the sender's role and began as its data folder.
	Copies []string
	// Mine means that the sender has this user's role and name.
	Mine bool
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
	// Refused events were not logged.
	Refused []Refusal
	// Apart are sessions that another machine holds. The sender's part is one of its own.
	Apart []string
	// Redated events were from the future, and have the time of their arrival.
	Redated int
}

// A Refusal says why an event was not logged.
type Refusal struct {
	ID     string
	Reason error
}

// Receive logs a colleague's events. A parcel can replace or erase only what the
// same machine has shared of the same project. Receiving it again changes nothing.
func (in *Ingester) Receive(p Parcel) (result Received, err error) {
	policy := in.Policy()
	var events []event.Event
	now := time.Now()
	for _, e := range p.Events {
		if e.At.After(now) && !isPlausible(e.At) {
			e.At = now
			result.Redated++
		}
		if e.Edit != nil && e.Edit.Since.After(now) && !isPlausible(e.Edit.Since) {
			e.Edit.Since = e.At
		}
		e.Machine = p.Machine
		e.Author = p.Author
		e.Project = p.Scope.ID
		if err := makeValid(&e); err != nil {
			result.Refused = append(result.Refused, Refusal{e.ID, err})
			continue
		}
		c := candidate{Event: e, root: p.Scope.Root}
		if policy.clean(&c) {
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
		events = p.admit(v, events, in.forgotten, &result)
		for _, named := range p.Forgotten {
			for _, id := range []string{named, p.qualified(named)} {
				if stored, ok := v.Event(id); ok && p.owns(&stored.Event, id) {
					doomed = append(doomed, id)
				}
			}
		}
		return nil
	})
	if err != nil {
		return Received{}, err
	}
	sightings := in.places.sightingsOf(events)
	state := maps.Clone(p.State)
	var deletion event.Event
	result.Doomed = len(doomed)
	if result.Doomed > 0 {
		deletion = event.Event{ID: event.NewID(append([]string{"forget", p.Machine}, doomed...)...), Kind: event.Forgot,
			At: time.Now(), Machine: p.Machine, Author: p.Author, Forget: &event.Forget{IDs: doomed}}
		events = append(events, deletion)
		state[erasingState+deletion.ID] = []byte{1}
	}
	if err := in.store.Append(slices.Concat(sightings, events), state); err != nil {
		return Received{}, err
	}
	in.places.logged(sightings)
	in.forgotten.Add(deletion)
	return result, nil
}
