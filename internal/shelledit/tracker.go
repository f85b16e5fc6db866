// Package shelledit finds the edits that an agent's shell commands make.
//
// A command has a window, from the snapshot before it to the one after. What
// changed in the window is the command's, less what its text rules out, what an
// edit tool or another command wrote meanwhile, and what git brought in.
package shelledit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// longestCommand is how long a window is taken to have a command that runs, and
	// longestWait how long it waits for its End, as for a person to allow the command.
	longestCommand = 30 * time.Minute
	longestWait    = 24 * time.Hour
	// maxWeight is how many bytes idle folders may take before some are dropped.
	maxWeight = 10 << 20
	// maxToolWrites is how many edit-tool contents one window keeps.
	maxToolWrites = 64
)

// Tracker watches the folders in which commands run. It is safe for concurrent use.
type Tracker struct {
	dataDir string
	catchUp func(since time.Time) error
	// saved is the folder in which open windows outlive the process, if they do.
	saved string
	files snapshot.Files

	// mu guards the maps and the fields of windows and sites that say so. It is
	// taken after a site's turn, and never held while waiting.
	mu      sync.Mutex
	sites   map[string]*site
	windows map[callID]*window
	// large are the nested repositories that are not worth a try.
	large map[string]bool
}

type callID struct{ session, call string }

// NewTracker returns a tracker that never looks into dataDir. Before it credits
// a command with anything it calls catchUp, which must tell Wrote of all that
// edit tools have written since the given time.
func NewTracker(dataDir string, catchUp func(since time.Time) error) *Tracker {
	if dataDir != "" {
		dataDir = paths.Real(dataDir)
	}
	return &Tracker{dataDir: dataDir, catchUp: catchUp, sites: map[string]*site{}, windows: map[callID]*window{}, large: map[string]bool{}}
}

// Begin takes the snapshot before a command that is about to run in dir. If ctx
// ends first, the command's changes go unrecorded, and the work done so far
// helps the next.
func (t *Tracker) Begin(ctx context.Context, session, call, dir, text string) error {
	dir = paths.Real(dir)
	id := callID{session, call}
	w := &window{id: id, dir: dir, effects: command.Read(text, dir), since: time.Now(), toolWrites: map[string][]*event.Blob{}}
	if !w.effects.Writes() || paths.Foreign(dir) {
		return nil
	}

	t.mu.Lock()
	t.setTaskAside(id)
	// A host may be wired twice, and a call without an id of its own may be
	// retried. Either way, the later snapshot is the closer one.
	t.closeWhere(func(old *window) bool { return old.id == id || old.expired() })
	t.windows[id] = w
	t.mu.Unlock()

	var errs []error
	for _, s := range t.sitesFor(dir, w.effects) {
		errs = append(errs, t.open(ctx, w, s))
	}
	return errors.Join(append(errs, t.watchNested(ctx, w, text))...)
}

// open watches a site or, if that is too large, the command's targets in it.
func (t *Tracker) open(ctx context.Context, w *window, s *site) error {
	err := t.watch(ctx, w, s)
	if fallback := t.narrowSite(s, w.effects, err); fallback != nil {
		err = errors.Join(err, t.watch(ctx, w, fallback))
	}
	if err != nil {
		return fmt.Errorf("changes in %s will not be recorded: %w", s.root, err)
	}
	return nil
}

// End returns the edits of a command that has ended, with absolute paths. Edits
// that come with an error are right, but are not all.
func (t *Tracker) End(ctx context.Context, session, call string) ([]event.Edit, error) {
	return t.collect(ctx, callID{session, call}, func(w *window) harvest {
		return harvest{open: len(w.effects.Detached) > 0 && !w.detached}
	})
}

// collect returns a window's edits. Choose is called with Tracker.mu held.
func (t *Tracker) collect(ctx context.Context, id callID, choose func(*window) harvest) ([]event.Edit, error) {
	t.mu.Lock()
	w := t.windows[id]
	if w == nil || w.ending {
		t.mu.Unlock()
		return nil, nil
	}
	h := choose(w)
	w.ending = true
	w.abandoned = false
	watches := w.watches
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		w.ending = false
		w.detached = true
		t.closeWhere(func(open *window) bool { return open == w && !h.open })
		t.saveWindow(w)
	}()

	var edits []event.Edit
	seen := map[string]bool{}
	var errs []error
	for _, watch := range watches {
		found, err := t.finish(ctx, watch, h)
		// One site may lie within another.
		edits = append(edits, slices.DeleteFunc(found, func(e event.Edit) bool { return seen[e.Path] })...)
		for _, e := range edits {
			seen[e.Path] = true
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("changes in %s were not all recorded: %w", watch.site.root, err))
		}
	}
	return edits, errors.Join(errs...)
}

// Wrote tells of a write by an edit tool, so that no running command claims it.
// The path is real. After is the file's new content, or nil if that is unknown,
// and at is when the tool had finished.
func (t *Tracker) Wrote(path string, after *event.Blob, at time.Time) {
	if after != nil {
		after = &event.Blob{Text: after.Text}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.windows {
		if at.Before(w.since) {
			continue
		}
		kept := after
		if w.keptWrites++; w.keptWrites > maxToolWrites {
			kept = nil
		}
		w.toolWrites[path] = append(w.toolWrites[path], kept)
		if len(w.toolWrites[path]) == 1 {
			t.saveWindow(w)
		}
	}
}

// Abandon presumes that the commands which a session began before the given time
// are over. One that was refused or interrupted never gets its End, and would
// cast doubt on every later one. Should it end after all, it keeps the changes
// that no other command could have made.
func (t *Tracker) Abandon(session string, before time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, w := range t.windows {
		if id.session == session && w.since.Before(before) && !w.ending && !w.abandoned && !w.detached {
			w.abandoned = true
			t.saveWindow(w)
		}
	}
}

// Busy reports whether any command is taken to be running.
func (t *Tracker) Busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.windows {
		if !w.yields() {
			return true
		}
	}
	return false
}

// Release drops what has not been used for the given time.
func (t *Tracker) Release(idle time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closeWhere((*window).expired)
	for root, s := range t.sites {
		if len(s.watches) == 0 && time.Since(s.used) >= idle {
			delete(t.sites, root)
		}
	}
	if len(t.sites) == 0 {
		clear(t.large)
	}
	t.sweep(t.sites)
}

// expired reports whether a window's End is no longer worth waiting for.
func (w *window) expired() bool {
	age := time.Since(w.since)
	return age > longestWait || (w.abandoned || w.detached) && age > longestCommand
}

func (t *Tracker) closeWhere(stale func(*window) bool) {
	for id, w := range t.windows {
		if stale(w) {
			delete(t.windows, id)
			t.forgetWindow(w)
			for _, watch := range w.watches {
				watch.leave()
			}
		}
	}
}

// shed drops the idle sites that were used longest ago, until the rest fit.
func (t *Tracker) shed() {
	var idle []*site
	for _, s := range t.sites {
		if len(s.watches) == 0 {
			idle = append(idle, s)
		}
	}
	slices.SortFunc(idle, func(a, b *site) int { return b.used.Compare(a.used) })
	weight := 0
	for i, s := range idle {
		if weight += s.weight; weight > maxWeight && i > 0 {
			delete(t.sites, s.root)
		}
	}
}
