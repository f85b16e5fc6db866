package shelledit

import (
	"context"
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

// maxSites is how many folders one command is watched in.
const maxSites = 8

// site is a watched folder.
type site struct {
	root string
	// turn is held while tree is in use. It is a lock that can be given up on.
	turn chan struct{}
	tree *snapshot.Tree

	// Guarded by Tracker.mu.
	watches []*watch
	used    time.Time
	weight  int
}

func newSite(root string, admit func(path string) bool) *site {
	return &site{root: root, turn: make(chan struct{}, 1), tree: snapshot.New(root, admit), used: time.Now()}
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
		sites = append(sites, t.siteOf(top, targets))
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
	for !paths.Exists(dir) && dir != filepath.Dir(dir) {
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
		s = newSite(root, func(path string) bool { return path != t.dataDir })
		t.sites[root] = s
	}
	if s.weight > 0 { // one that was given up gets another try once it is released
		s.used = time.Now()
	}
	return s
}

// siteOf returns a site for one command, which sees only the given targets.
func (t *Tracker) siteOf(root string, targets []command.Target) *site {
	return newSite(root, func(path string) bool {
		return path != t.dataDir && slices.ContainsFunc(targets, func(target command.Target) bool {
			isGlob := strings.ContainsAny(target.Path, "*?[")
			return paths.Holds(path, target.Path) || paths.Holds(target.Path, path) || isGlob && target.Covers(path)
		})
	})
}

// narrowSite returns a stand-in for a site that is too large to walk, if the
// command names what it writes.
func (t *Tracker) narrowSite(s *site, effects *command.Effects, failure error) *site {
	if !errors.Is(failure, snapshot.ErrTooLarge) || len(effects.Targets) == 0 {
		return nil
	}
	return t.siteOf(s.root, effects.Targets)
}
