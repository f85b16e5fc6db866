package ingest

import (
	"context"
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

// Forget erases what a selector takes, and returns what that was. Recording and
// questions go on meanwhile.
func (in *Ingester) Forget(ctx context.Context, what event.Forget) (plan forget.Plan, err error) {
	in.erasing.Lock()
	defer in.erasing.Unlock()
	err = in.store.ReadContext(ctx, func(v *store.View) error {
		plan = PlanToForget(v, what)
		return nil
	})
	if err == nil && len(plan.Records) > 0 {
		err = in.recordDeletions(plan.Records, what.Projects)
	}
	if err != nil {
		return plan, err
	}
	return plan, in.erase(ctx)
}

// FinishErasing completes any erasure that a colleague asked for, or that a crash
// or a full disk interrupted.
func (in *Ingester) FinishErasing(ctx context.Context) error {
	in.erasing.Lock()
	defer in.erasing.Unlock()
	return in.erase(ctx)
}

func (in *Ingester) recordDeletions(records []event.Event, projects []string) error {
	in.committing.Lock()
	defer in.committing.Unlock()
	// The state goes first, since a long list of records takes several commits.
	state := map[string][]byte{}
	for _, record := range records {
		state[erasingState+record.ID] = []byte{1}
	}
	if err := in.store.Append(nil, state); err != nil {
		return err
	}
	if err := in.store.Append(records, nil); err != nil {
		return err
	}

	for _, record := range records {
		in.forgotten.Add(record)
	}
	in.places.remove(projects) // work that goes on there is located afresh
	return nil
}

func (in *Ingester) erase(ctx context.Context) error {
	var due []event.Event
	done := map[string][]byte{}
	err := in.store.ReadContext(ctx, func(v *store.View) error {
		for _, id := range v.StateNames(erasingState) {
			done[erasingState+id] = nil
			if record, ok := v.Event(id); ok {
				due = append(due, record.Event)
			}
		}
		return nil
	})
	if err != nil || len(done) == 0 {
		return err
	}

	// These records alone: those that a backup brought never erase anything. A
	// colleague's events leave no traces outside the store.
	own := slices.ContainsFunc(due, func(record event.Event) bool { return record.Author == "" })
	err = in.purge(ctx, forget.NewSet(due).Covers, own)
	if err == nil {
		err = in.store.RemoveAside()
	}
	if own {
		err = errors.Join(err, in.home.EraseTraces())
	}
	if err != nil {
		return fmt.Errorf("the erasure is not complete, and will be tried again: %w", err)
	}
	return in.store.Append(nil, done)
}

// casualties is what an erasure takes from the log.
type casualties struct {
	any bool
	// lastErased is the time of each session's latest erased event.
	lastErased map[string]time.Time
	survives   map[string]bool
	projects   []string
}

func (c *casualties) gone(session string) bool {
	_, erased := c.lastErased[session]
	return erased && !c.survives[session]
}

// purge takes the events that are doomed off the disk. If thorough, it rewrites the
// store even when the log has none, as after a crash that left the old files.
func (in *Ingester) purge(ctx context.Context, doomed func(*event.Event) bool, thorough bool) error {
	c := casualties{lastErased: map[string]time.Time{}, survives: map[string]bool{}}
	err := in.store.ReadContext(ctx, func(v *store.View) error {
		for e := range wholeLog(v) {
			if !doomed(e) {
				c.survives[e.Session] = true
				continue
			}
			c.any = true
			if e.Kind == event.Located {
				c.projects = append(c.projects, e.Project)
			} else if e.Author == "" && !e.At.Before(c.lastErased[e.Session]) { // no state is a colleague's, whatever they call their sessions
				c.lastErased[e.Session] = e.At
			}
		}
		return nil
	})
	if err != nil || !c.any && !thorough {
		return err
	}
	if err := in.release(&c, doomed); err != nil {
		return err
	}
	if in.Erasing != nil {
		in.Erasing(c.gone)
	}
	_, err = in.store.RewriteContext(ctx, func(e *event.Event) bool { return !doomed(e) })
	return err
}

// release drops what is kept beside the log about erased sessions and projects.
func (in *Ingester) release(c *casualties, doomed func(*event.Event) bool) error {
	in.following.Lock()
	defer in.following.Unlock()
	in.draining.Lock()
	defer in.draining.Unlock()
	in.committing.Lock()
	defer in.committing.Unlock()

	for key, session := range in.sessions {
		if last, erased := c.lastErased[key.session]; erased && last.After(session.heldSince.Add(-time.Minute)) {
			in.remove(session.held)
			delete(in.sessions, key)
		}
	}

	state := map[string][]byte{}
	err := in.store.Read(func(v *store.View) error {
		in.places.remove(c.projects)
		for _, sighting := range recordsOfKind(v, event.Located) {
			if !doomed(&sighting) {
				in.places.catalog.Add(sighting)
			}
		}
		for _, name := range v.StateNames("") {
			if in.tellsOf(name, c) {
				state[name] = nil
				delete(in.tails, strings.TrimPrefix(name, tailState))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return in.store.Append(nil, state)
}

// tellsOf reports whether a state is named after a session that is gone, or after
// its transcript, whose path tells of the project.
func (in *Ingester) tellsOf(name string, c *casualties) bool {
	// A transcript whose sessions are unknown may be any one's. The next hook that
	// names it has it followed again.
	t := in.tails[strings.TrimPrefix(name, tailState)]
	if t != nil && (len(t.Sessions) == 0 || slices.ContainsFunc(t.Sessions, c.gone)) {
		return true
	}
	const shortestID = 8
	for session := range c.lastErased {
		if len(session) >= shortestID && strings.Contains(name, session) && c.gone(session) && !strings.HasPrefix(name, erasingState) {
			return true
		}
	}
	return false
}

// remove forgets where projects are.
func (p *places) remove(projects []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.catalog.Remove(projects...)
	p.unlogged = slices.DeleteFunc(p.unlogged, func(sighting event.Event) bool { return slices.Contains(projects, sighting.Project) })
}
