package shelledit

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

// The folder of saved windows has a file for each, and a journal for each site. None
// holds a command's text or a file's, since neither has been redacted. A failure
// to save is not reported: it costs something only if the daemon then ends too.
const (
	windowSuffix  = ".window"
	journalSuffix = ".tree"
)

type savedWindow struct {
	Session, Call, Dir, Task string
	Effects                  *command.Effects
	Since                    time.Time
	Abandoned, Detached      bool
	// Written are the files that edit tools wrote.
	Written []string
	// Watches are each a savedWatch.
	Watches [][]byte
}

type savedWatch struct {
	Root, Journal    string
	Targets          []command.Target
	Git              gitState
	Claims           []savedClaim
	FirstSeen        []snapshot.Change
	Checkouts        []string
	Shared, Doubtful bool
}

type savedClaim struct {
	Change    snapshot.Change
	Foreign   []snapshot.Change
	Contested bool
	At        time.Time
}

// Resume has the tracker keep its open windows in a folder, and takes up those
// that an earlier one left there. Call it before anything else.
func (t *Tracker) Resume(dir string, files snapshot.Files) error {
	t.saved = dir
	t.files = files
	left, _ := os.ReadDir(dir) // there may be no folder yet

	var errs []error
	journals := map[string]*site{}
	for _, file := range left {
		if filepath.Ext(file.Name()) != windowSuffix {
			continue
		}
		if err := t.resumeWindow(filepath.Join(dir, file.Name()), journals); err != nil {
			errs = append(errs, fmt.Errorf("take up a command that began before the daemon: %w", err))
		}
	}
	t.Release(0)
	return errors.Join(errs...)
}

func (t *Tracker) resumeWindow(file string, journals map[string]*site) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	saved := savedWindow{Effects: &command.Effects{}}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&saved); err != nil {
		return err
	}

	w := &window{
		id: callID{saved.Session, saved.Call}, dir: saved.Dir, effects: saved.Effects, since: saved.Since,
		abandoned: saved.Abandoned, detached: saved.Detached, task: saved.Task, toolWrites: map[string][]*event.Blob{},
	}
	t.windows[w.id] = w
	for _, path := range saved.Written {
		w.toolWrites[path] = []*event.Blob{nil}
	}
	for _, encoded := range saved.Watches {
		if err := t.resumeWatch(w, encoded, journals); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracker) resumeWatch(w *window, encoded []byte, journals map[string]*site) error {
	var saved savedWatch
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&saved); err != nil {
		return err
	}

	s := journals[saved.Journal]
	if s == nil {
		s = t.newSite(saved.Root, saved.Targets)
		s.journal = saved.Journal
		s.unloaded = true
		journals[s.journal] = s
	}
	if len(s.targets) == 0 {
		t.sites[s.root] = s
	}

	resumed := &watch{
		window: w, site: s, git: saved.Git, checkouts: saved.Checkouts, shared: saved.Shared, doubtful: saved.Doubtful, saved: encoded, lingers: w.detached && w.task == "",
		claims: map[string]*claim{}, firstSeen: map[string]*snapshot.Version{},
	}
	for _, c := range saved.Claims {
		resumed.claims[c.Change.Path] = &claim{c.Change, c.Foreign, c.Contested, c.At}
	}
	for _, change := range saved.FirstSeen {
		resumed.firstSeen[change.Path] = change.Old
	}
	w.watches = append(w.watches, resumed)
	s.watches = append(s.watches, resumed)
	return nil
}

// loadSite reads an earlier daemon's tree at the first need. The caller has the site's turn.
func (t *Tracker) loadSite(s *site) error {
	if !s.unloaded {
		return nil
	}
	s.unloaded = false
	err := s.tree.Load(t.journalFile(s))
	if err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		s.watches = nil
	}
	return err
}

// saveSite saves a site's tree and then its watches, so that a crash between the two
// loses a claim rather than making it twice. The caller has the site's turn.
func (t *Tracker) saveSite(s *site) {
	t.mu.Lock()
	watches := s.watches
	t.mu.Unlock()
	if t.saved == "" || len(watches) == 0 || os.MkdirAll(t.saved, 0o700) != nil || s.tree.Save(t.journalFile(s)) != nil {
		return
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range watches {
		saved := savedWatch{Root: s.root, Journal: s.journal, Targets: s.targets, Git: w.git, Checkouts: w.checkouts, Shared: w.shared, Doubtful: w.doubtful}
		for _, c := range w.claims {
			saved.Claims = append(saved.Claims, savedClaim{c.Change, c.foreign, c.contested, c.at})
		}
		for path, version := range w.firstSeen {
			saved.FirstSeen = append(saved.FirstSeen, snapshot.Change{Path: path, Old: version})
		}
		w.saved = encode(saved)
		t.saveWindow(w.window)
	}
}

// saveWindow writes a window that is still open. The caller holds Tracker.mu.
func (t *Tracker) saveWindow(w *window) {
	if t.saved == "" || t.windows[w.id] != w {
		return
	}
	saved := savedWindow{
		Session: w.id.session, Call: w.id.call, Dir: w.dir, Task: w.task, Effects: w.effects, Since: w.since,
		Abandoned: w.abandoned, Detached: w.detached, Written: slices.Collect(maps.Keys(w.toolWrites)),
	}
	for _, open := range w.watches {
		if open.saved != nil && slices.Contains(open.site.watches, open) {
			saved.Watches = append(saved.Watches, open.saved)
		}
	}
	_ = disk.WriteUnsynced(t.windowFile(w), encode(saved))
}

func encode(value any) []byte {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(value) // only a type can be wrong
	return encoded.Bytes()
}

func (t *Tracker) forgetWindow(w *window) {
	if t.saved != "" {
		_ = os.Remove(t.windowFile(w)) // sweep tries again
	}
}

// Forget closes the windows of some sessions, and leaves on disk only what the rest need.
func (t *Tracker) Forget(gone func(session string) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closeWhere(func(w *window) bool { return gone(w.id.session) })
	t.sweep(nil)
}

// sweep removes the files that neither an open window nor a spared site needs. The
// caller holds Tracker.mu.
func (t *Tracker) sweep(spared map[string]*site) {
	if t.saved == "" {
		return
	}
	needed := map[string]bool{}
	for _, s := range spared {
		needed[t.journalFile(s)] = true
	}
	for _, w := range t.windows {
		needed[t.windowFile(w)] = true
		for _, open := range w.watches {
			needed[t.journalFile(open.site)] = true
		}
	}

	files, _ := os.ReadDir(t.saved)
	for _, file := range files {
		path := filepath.Join(t.saved, file.Name())
		if !needed[path] {
			_ = os.Remove(path)
		}
	}
}

func (t *Tracker) windowFile(w *window) string {
	return filepath.Join(t.saved, event.NewID(w.id.session, w.id.call)+windowSuffix)
}

func (t *Tracker) journalFile(s *site) string { return filepath.Join(t.saved, s.journal+journalSuffix) }
