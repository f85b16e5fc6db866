package shelledit

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
)

const (
	// maxSites is how many folders that a command names it is watched in, and
	// maxNested how many repositories below those.
	maxSites  = 8
	maxNested = 32
	// A nested repository that the command does not mention is watched if it has at
	// most nestedEntries, and all such can be walked in nestedLimit.
	nestedEntries = 10_000
	nestedLimit   = 500 * time.Millisecond
)

// site is a watched folder.
type site struct {
	root string
	// targets are all that it sees, if there are any.
	targets []command.Target
	// journal names the file in which the tree is saved.
	journal string
	// turn is held while tree is in use. It is a lock that can be given up on.
	turn chan struct{}
	tree *snapshot.Tree
	// unloaded means that the tree is still in the journal of an earlier daemon.
	unloaded bool

	// Guarded by Tracker.mu.
	watches         []*watch
	used            time.Time
	weight, entries int
	nested          []string
}

// newSite returns a site that sees only the given targets, or without any the whole folder.
func (t *Tracker) newSite(root string, targets []command.Target) *site {
	tree := snapshot.New(root, func(path string) bool {
		return path != t.dataDir && (len(targets) == 0 || slices.ContainsFunc(targets, func(target command.Target) bool {
			isGlob := strings.ContainsAny(target.Path, "*?[")
			return paths.Holds(path, target.Path) || paths.Holds(target.Path, path) || isGlob && target.Covers(path)
		}))
	})
	if t.saved != "" {
		tree.Files = t.files
	}
	return &site{root: root, targets: targets, journal: rand.Text(), turn: make(chan struct{}, 1), tree: tree, used: time.Now()}
}

func (s *site) lock(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *site) unlock() { <-s.turn }

// sitesFor chooses where to watch a command: each checkout or plain folder in
// which it works or writes. Where there is no project to walk, as in a home
// folder, only the paths that it names are watched.
func (t *Tracker) sitesFor(dir string, effects *command.Effects) []*site {
	var sites []*site
	add := func(root string) {
		if s := t.siteAt(root); !slices.Contains(sites, s) {
			sites = append(sites, s)
		}
	}
	covered := func(path string) bool {
		return slices.ContainsFunc(sites, func(s *site) bool { return paths.Holds(s.root, path) })
	}
	for _, at := range append([]string{dir}, effects.Dirs...) {
		root := worktree.Locate(at).Root
		switch {
		case root != "" && !paths.Broad(root):
			add(root)
		case root == "" && !covered(at) && !paths.Broad(at) && !paths.Holds(t.dataDir, at):
			add(t.plainRoot(at))
		}
	}
	loose := map[string][]command.Target{}
	for _, target := range effects.Targets {
		root := worktree.Locate(target.Path).Root
		switch {
		case root != "" && !paths.Broad(root):
			add(root)
		case !covered(target.Path) && isNear(target.Path, dir):
			top := nearestFolder(filepath.Dir(target.Path))
			loose[top] = append(loose[top], target)
		}
	}
	for top, targets := range loose {
		sites = append(sites, t.newSite(top, targets))
	}
	return sites[:min(len(sites), maxSites)]
}

// isNear reports whether a path outside any project is worth recording: it is in
// the working folder or beside it, which /tmp/out.log or /etc/hosts seldom are.
func isNear(path, dir string) bool {
	if !paths.Broad(dir) {
		dir = filepath.Dir(dir)
	}
	return paths.Holds(dir, path) && dir != filepath.Dir(dir)
}

func nearestFolder(dir string) string {
	for !paths.IsFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// plainRoot returns the outermost watched folder that holds dir, which is
// outside git, so that two commands in one project see each other.
func (t *Tracker) plainRoot(dir string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for root, s := range t.sites {
		// A site without weight is too large, or has not been walked in time.
		if s.weight > 0 && paths.Holds(root, dir) {
			dir = root
		}
	}
	return dir
}

func (t *Tracker) siteAt(root string) *site {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sites[root]
	if s == nil {
		s = t.newSite(root, nil)
		t.sites[root] = s
	}
	if s.weight > 0 { // one that was given up gets another try once it is released
		s.used = time.Now()
	}
	return s
}

// narrowSite returns a stand-in for a site that is too large to walk, if the
// command names what it writes.
func (t *Tracker) narrowSite(s *site, effects *command.Effects, failure error) *site {
	if !errors.Is(failure, snapshot.ErrTooLarge) || len(effects.Targets) == 0 {
		return nil
	}
	return t.newSite(s.root, effects.Targets)
}

// watchNested also watches the submodules and other repositories below the window's
// sites, if the command may reach them. A worktree is for its own agent to change.
func (t *Tracker) watchNested(ctx context.Context, w *window, text string) error {
	hasGlob := slices.ContainsFunc(w.effects.Targets, func(target command.Target) bool { return strings.ContainsAny(target.Path, "*?[") })
	if w.effects.Reach != command.Anything && !hasGlob {
		return nil
	}
	briefly, cancel := context.WithTimeout(ctx, nestedLimit)
	defer cancel()

	var errs []error
	tried := map[string]bool{}
	for len(tried) < maxNested {
		root, outer := t.nextNested(w, tried, text)
		if root == "" {
			break
		}
		tried[root] = true

		switch {
		case mentions(text, root):
			errs = append(errs, t.open(ctx, w, t.siteAt(root)))
		case briefly.Err() == nil && worktree.Locate(root).GitDir != worktree.Locate(outer).GitDir:
			s := t.siteAt(root)
			_ = t.watch(briefly, w, s) // it was only worth a try
			t.noteSize(s)
		}
	}
	return errors.Join(errs...)
}

func mentions(text, folder string) bool { return strings.Contains(text, filepath.Base(folder)) }

// nextNested chooses a repository that is not watched yet, those that the command mentions first.
func (t *Tracker) nextNested(w *window, tried map[string]bool, text string) (root, outer string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, open := range w.watches {
		for _, nested := range open.site.nested {
			path := filepath.Join(open.site.root, nested)
			switch {
			case tried[path] || slices.ContainsFunc(w.watches, func(other *watch) bool { return other.site.root == path }):
			case mentions(text, path):
				return path, open.site.root
			case root == "" && !t.large[path]:
				root = path
				outer = open.site.root
			}
		}
	}
	return root, outer
}

func (t *Tracker) noteSize(s *site) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.large[s.root] = s.entries > nestedEntries
}
