package ingest

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// erasingState names each deletion record whose events may still be on disk. It
// is written before the record and removed last, so a crash only delays an erasure.
const erasingState = "erasing/"

// WasForgotten reports whether the user has forgotten this session.
func (in *Ingester) WasForgotten(session string) bool { return in.forgotten.HasSession(session) }

// PlanToForget works out what a selector would erase, and changes nothing.
func PlanToForget(v *store.View, what event.Forget) forget.Plan {
	return forget.NewPlan(what, wholeLog(v), time.Now())
}

// wholeLog includes results that have not met their calls, which no index lists.
func wholeLog(v *store.View) iter.Seq[*event.Event] {
	return func(yield func(*event.Event) bool) {
		for record := range v.Log(0) {
			if !yield(&record.Event) {
				return
			}
		}
	}
}

// Forget erases what a selector takes, and returns what that was.
func (in *Ingester) Forget(what event.Forget) (plan forget.Plan, err error) {
	defer in.pause()()
	err = in.store.Read(func(v *store.View) error {
		plan = PlanToForget(v, what)
		return nil
	})
	if err != nil {
		return plan, err
	}
	return plan, in.erase(plan.Records)
}

// FinishErasing completes any erasure that a colleague asked for, or that a crash
// or a full disk interrupted.
func (in *Ingester) FinishErasing() error {
	defer in.pause()()
	return in.erase(nil)
}

// pause keeps every other writer out until resume is called.
func (in *Ingester) pause() (resume func()) {
	in.following.Lock()
	in.draining.Lock()
	in.committing.Lock()
	return func() {
		in.committing.Unlock()
		in.draining.Unlock()
		in.following.Unlock()
	}
}

func (in *Ingester) erase(records []event.Event) error {
	// The state goes first, since a long list of records takes several commits.
	state := map[string][]byte{}
	for _, record := range records {
		state[erasingState+record.ID] = []byte{1}
	}
	if len(records) > 0 {
		if err := in.store.Append(nil, state); err != nil {
			return err
		}
		if err := in.store.Append(records, nil); err != nil {
			return err
		}
	}
	for _, record := range records {
		in.forgotten.Add(record)
	}

	var due []event.Event
	err := in.store.Read(func(v *store.View) error {
		for _, id := range v.StateNames(erasingState) {
			state[erasingState+id] = nil
			if record, ok := v.Event(id); ok {
				due = append(due, record.Event)
			}
		}
		return nil
	})
	if err != nil || len(state) == 0 {
		return err
	}
	// These records alone: those that a backup brought never erase anything.
	err = in.purge(forget.NewSet(due).Covers)
	// A colleague's events leave no traces outside the store.
	if slices.ContainsFunc(due, func(record event.Event) bool { return record.Author == "" }) {
		err = errors.Join(err, in.home.EraseTraces())
	}
	if err != nil {
		return fmt.Errorf("the erasure is not complete, and will be tried again: %w", err)
	}
	return in.store.Append(nil, state)
}

// purge takes the events that are doomed off the disk.
func (in *Ingester) purge(doomed func(*event.Event) bool) error {
	var (
		// lastErased is the time of each session's latest erased event.
		lastErased = map[string]time.Time{}
		survives   = map[string]bool{}
		projects   []string
		colleagues bool
		state      = map[string][]byte{}
	)
	err := in.store.Read(func(v *store.View) error {
		for e := range wholeLog(v) {
			switch {
			case !doomed(e):
				survives[e.Session] = true
			case e.Kind == event.Located:
				projects = append(projects, e.Project)
			case e.Author != "": // no state is theirs, whatever they call their sessions
				colleagues = true
			case !e.At.Before(lastErased[e.Session]):
				lastErased[e.Session] = e.At
			}
		}
		// State is named after sessions, or after transcripts, whose paths tell of the project.
		const shortestID = 8
		for _, name := range v.StateNames("") {
			t := in.tails[strings.TrimPrefix(name, tailState)]
			for session := range lastErased {
				named := len(session) >= shortestID && strings.Contains(name, session) && !strings.HasPrefix(name, erasingState)
				if !survives[session] && (named || t != nil && slices.Contains(t.Sessions, session)) {
					state[name] = nil
				}
			}
		}
		return nil
	})
	if err != nil || len(lastErased)+len(projects) == 0 && !colleagues {
		return err
	}
	for key, session := range in.sessions {
		if last, erased := lastErased[key.session]; erased && last.After(session.heldSince.Add(-time.Minute)) {
			in.remove(session.held)
			delete(in.sessions, key)
		}
	}
	for name := range state {
		delete(in.tails, strings.TrimPrefix(name, tailState))
	}
	if err := in.store.Append(nil, state); err != nil {
		return err
	}
	if _, err := in.store.Rewrite(func(e *event.Event) bool { return !doomed(e) }); err != nil {
		return err
	}
	in.places.remove(projects)
	return nil
}

// remove forgets where projects are.
func (p *places) remove(projects []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.catalog.Remove(projects...)
	p.unlogged = slices.DeleteFunc(p.unlogged, func(sighting event.Event) bool { return slices.Contains(projects, sighting.Project) })
}
