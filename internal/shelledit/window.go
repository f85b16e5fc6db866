package shelledit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

// window is one command between Begin and End.
type window struct {
	id      callID
	dir     string
	effects *command.Effects
	since   time.Time

	// Guarded by Tracker.mu.
	watches    []*watch
	toolWrites map[string][]*event.Blob
	keptWrites int
	abandoned  bool
	ending     bool
	// detached means that its call has returned while it runs on, as the host's task if there is one.
	detached bool
	task     string
}

// yields reports whether the window gets only the changes that no other could have
// made, since its command may be over, or may be a server. The caller holds Tracker.mu.
func (w *window) yields() bool {
	age := time.Since(w.since)
	return w.abandoned || age > longestCommand || w.detached && age > patience
}

// watch is a window on one site.
type watch struct {
	*window
	site *site
	git  gitState

	// Guarded by the site's turn.
	claims    map[string]*claim
	checkouts []string
	// firstSeen has the version at Begin of each file that anyone has changed since.
	firstSeen map[string]*snapshot.Version
	// lingers means that the command has ended, but for what it left running with &.
	lingers bool

	// Whether other commands ran meanwhile, watched or not. Guarded by Tracker.mu.
	shared, doubtful bool
	// saved is the watch as it is written to disk. Guarded by Tracker.mu.
	saved []byte
}

// claim is a file that changed while a command could have changed it.
type claim struct {
	snapshot.Change
	// foreign are the changes that others made between the command's own.
	foreign []snapshot.Change
	// contested means that another command is as likely an author.
	contested bool
	// at is when the file last changed.
	at time.Time
}

// leave takes the watch off its site. The caller holds Tracker.mu.
func (w *watch) leave() {
	w.site.watches = slices.DeleteFunc(slices.Clone(w.site.watches), func(other *watch) bool { return other == w })
	w.site.used = time.Now()
}

// watch opens a window on a site.
func (t *Tracker) watch(ctx context.Context, w *window, s *site) error {
	if err := s.lock(ctx); err != nil {
		t.castDoubt(s)
		return err
	}
	defer s.unlock()
	defer t.saveSite(s)
	err := t.refresh(ctx, s, nil)
	if errors.Is(err, snapshot.ErrReplaced) {
		err = t.refresh(ctx, s, nil)
	}
	if err != nil {
		return err
	}
	for _, target := range w.effects.Targets {
		s.tree.Keep(target.Path)
	}
	before, err := readGitState(ctx, s.root, w.effects.Git.Sources)
	if err != nil {
		t.castDoubt(s)
		return err
	}
	opened := &watch{window: w, site: s, git: before, claims: map[string]*claim{}, firstSeen: map[string]*snapshot.Version{}}
	t.mu.Lock()
	if t.windows[w.id] == w { // it has not been closed meanwhile
		for _, other := range s.watches {
			other.shared = true
			opened.shared = opened.shared || !other.yields()
		}
		w.watches = append(w.watches, opened)
		s.watches = append(s.watches, opened)
	}
	t.mu.Unlock()
	return nil
}

// harvest says which of a window's claims become edits, and whether it stays open for more.
type harvest struct {
	takes func(w *watch, c *claim) bool
	open  bool
	// caughtUp means that the caller has told Wrote of every edit tool's write.
	caughtUp bool
}

// finish returns the edits of a window on a site.
func (t *Tracker) finish(ctx context.Context, w *watch, h harvest) ([]event.Edit, error) {
	err := w.site.lock(ctx)
	if err == nil {
		defer w.site.unlock()
		defer t.saveSite(w.site)
		defer func() { w.lingers = w.lingers || h.takes == nil }()
		err = t.refresh(ctx, w.site, w)
	} else {
		t.castDoubt(w.site)
	}
	t.mu.Lock()
	watched := slices.Contains(w.site.watches, w)
	if !h.open {
		w.leave()
		t.shed()
	}
	t.mu.Unlock()
	switch {
	case errors.Is(err, snapshot.ErrReplaced):
		return nil, nil // moving or removing a whole project edits none of its files
	case err != nil || !watched:
		return nil, err
	case len(w.claims) == 0 && (!w.writesItself() || !w.gitMoved()):
		return nil, nil
	}

	var claims []*claim
	for path, c := range w.claims {
		if h.takes == nil || h.takes(w, c) {
			claims = append(claims, c)
			delete(w.claims, path)
		}
	}
	// Without news of the edit tools, only what the command names is sure to be its own.
	if !h.caughtUp && t.catchUp(w.since) != nil {
		for _, c := range claims {
			c.contested = c.contested || !w.effects.Names(w.site.tree.Abs(c.Path))
		}
	}
	t.mu.Lock()
	toolWrites := maps.Clone(w.toolWrites)
	t.mu.Unlock()
	return w.edits(ctx, claims, toolWrites, h.takes == nil)
}

func (t *Tracker) castDoubt(s *site) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range s.watches {
		w.doubtful = true
	}
}

// refresh takes a snapshot and gives each change to one of the commands that ran
// since the last. Ending is the one whose End this is, if any.
func (t *Tracker) refresh(ctx context.Context, s *site, ending *watch) error {
	if err := t.loadSite(s); err != nil {
		return err
	}
	found, err := s.tree.Refresh(ctx)
	t.mu.Lock()
	s.nested = found.Nested
	s.entries = s.tree.Entries()
	if errors.Is(err, snapshot.ErrReplaced) {
		s.watches = nil
	}
	var watches, abandoned []*watch
	for _, w := range s.watches {
		w.checkouts = append(w.checkouts, found.Checkouts...)
		if w.yields() && (w != ending || w.detached) {
			abandoned = append(abandoned, w)
		} else {
			watches = append(watches, w)
		}
	}
	if s.weight = 0; err == nil {
		s.weight = s.tree.Weight()
	}
	t.mu.Unlock()
	if err != nil {
		t.castDoubt(s)
	}
	// Among equals the command that is ending wins, since it is known to have run.
	if i := slices.Index(watches, ending); i > 0 {
		watches[0], watches[i] = watches[i], watches[0]
	}
	all := slices.Concat(watches, abandoned)
	for _, change := range found.Changes {
		for _, w := range all {
			if _, seen := w.firstSeen[change.Path]; !seen {
				w.firstSeen[change.Path] = change.Old
			}
		}
		path := s.tree.Abs(change.Path)
		owner, contested := likeliest(watches, path)
		if owner == nil {
			owner, contested = likeliest(abandoned, path)
		}
		if owner != nil {
			owner.claim(change, contested)
		}
	}
	return err
}

// How likely a command is to have written a file, from not at all.
const (
	cannot = iota
	incidentally
	throughGit
	possibly
	byName
)

func (w *watch) likelihood(path string) int {
	switch {
	case w.lingers && !slices.ContainsFunc(w.effects.Detached, func(t command.Target) bool { return t.Covers(path) }):
		return cannot
	case w.effects.Names(path):
		return byName
	case w.effects.Reach == command.Anything:
		return possibly
	case w.effects.Git.Brings:
		return throughGit
	case w.effects.Reach == command.Incidental:
		return incidentally
	default:
		return cannot
	}
}

// writesItself reports whether the command does more to files than git or a test would.
func (w *window) writesItself() bool {
	return len(w.effects.Targets) > 0 || w.effects.Reach == command.Anything
}

// likeliest chooses who gets a change, so that it is never recorded twice.
func likeliest(watches []*watch, path string) (owner *watch, contested bool) {
	best, second := cannot, cannot
	for _, w := range watches {
		likelihood := w.likelihood(path)
		if likelihood > best {
			owner, best, likelihood = w, likelihood, best
		}
		second = max(second, likelihood)
	}
	if best == throughGit {
		return nil, false
	}
	return owner, second == best || best == possibly && second == throughGit
}

func (w *watch) claim(change snapshot.Change, contested bool) {
	at := time.Now()
	if change.New != nil {
		at = change.New.Modified()
	}

	c := w.claims[change.Path]
	if c == nil {
		w.claims[change.Path] = &claim{Change: change, contested: contested, at: at}
		return
	}
	if c.New != change.Old {
		c.foreign = append(c.foreign, snapshot.Change{Path: change.Path, Old: c.New, New: change.Old})
	}
	c.New = change.New
	c.contested = c.contested || contested
	c.at = at
}
