package ingest

import (
	"maps"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// A paused hook delivers nothing. What is left to do here is to keep the same events
// out when a transcript tells of them.

const (
	// pausedState begins the name under which the store remembers the id of an event
	// that happened in a pause, and the hashed id of its session.
	pausedState = "paused/"
	// pausedKind is that of a candidate which is only such an id.
	pausedKind event.Kind = "paused"
)

// ErrPaused is why nothing is recorded during a pause.
var ErrPaused = api.Errorf(api.Invalid, `recording is paused, so nothing was written down; "mindlog resume" ends the pause`)

// pauseFilter takes out of one reading of a transcript what happened in a pause.
type pauseFilter struct {
	pauses home.Pauses
	// An observation without a time happened between from and to.
	from, to time.Time
}

func (in *Ingester) newPauseFilter(t *transcript) *pauseFilter {
	pauses, _ := in.home.Pauses() // status reports a line that cannot be read
	if len(pauses) == 0 {
		return &pauseFilter{}
	}

	f := &pauseFilter{pauses: pauses, from: t.lastRead, to: modified(t.path)}
	if f.from.IsZero() {
		f.from = paths.Born(t.path)
	}
	if f.from.IsZero() || f.from.After(f.to) {
		f.from = f.to
	}
	return f
}

// apply parts a record's observations into those that may be kept and the ids of the rest.
func (f *pauseFilter) apply(observations []capture.Observation) (kept []capture.Observation, ids []candidate) {
	if len(f.pauses) == 0 {
		return observations, nil
	}
	for _, o := range observations {
		if isPlausible(o.At) {
			f.from = o.At
			f.to = o.At
		}
		switch {
		case !f.pauses.Overlap(f.from, f.to):
			kept = append(kept, o)
		case !o.LacksCall(): // a call that began before the pause loses only its result
			ids = append(ids, candidate{Event: event.Event{ID: o.ID, Kind: pausedKind, Session: o.Session}})
		}
	}
	return kept, ids
}

// withoutPaused drops what would bring back an event of a pause at a later time: a
// fork's copy of it, its result, a summary of its session, or what a shell command
// changed at some time between two snapshots. It adds new ids to state.
func (in *Ingester) withoutPaused(candidates []candidate, state map[string][]byte) ([]candidate, map[string][]byte, error) {
	isID := func(c candidate) bool { return c.Kind == pausedKind }
	pauses, _ := in.home.Pauses()
	if len(pauses) == 0 && !slices.ContainsFunc(candidates, isID) {
		return candidates, state, nil
	}

	added := map[string][]byte{}
	var kept []candidate
	err := in.store.Read(func(v *store.View) error {
		wasPaused := func(id string) bool {
			return id != "" && (added[pausedState+id] != nil || v.State(pausedState+id) != nil)
		}
		remember := func(id string) {
			if id != "" && len(id) <= maxName && !wasPaused(id) {
				added[pausedState+id] = []byte{1}
			}
		}
		for _, c := range candidates {
			switch {
			case isID(c):
				remember(c.ID)
				remember(event.NewID("session", c.Session))
			case wasPaused(c.ID), c.Edit != nil && wasPaused(c.Edit.Did):
			case c.Edit != nil && !c.Edit.Since.IsZero() && pauses.Overlap(c.Edit.Since, c.At):
			default:
				if !c.Summary.Empty() && wasPaused(event.NewID("session", c.Session)) {
					c.Summary = event.Blob{}
				}
				kept = append(kept, c)
			}
		}
		return nil
	})
	maps.Copy(added, state)
	return kept, added, err
}
