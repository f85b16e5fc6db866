// Package snapshot keeps track of the files below a folder and of what they
// held, so that one quick pass tells what has changed since the last.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/ignore"
)

const (
	// MaxEntries is how many files and folders a tree may have, besides ignored ones.
	MaxEntries = 100_000
	// maxCopies is how many bytes of compressed content a tree keeps.
	maxCopies = 8 << 20
	// entryWeight is about how many bytes it takes to know of one file.
	entryWeight = 200
	// maxStalls is how often in a row time may run out without any progress. After
	// that, trying again would only delay every command.
	maxStalls = 3
	// fairChance is how long a Refresh must be given for its failure to be the tree's fault.
	fairChance = time.Second
)

// ErrTooLarge means that a tree has been given up.
var ErrTooLarge = fmt.Errorf("it has more than %d files that are not ignored, or its disk is too slow", MaxEntries)

// ErrReplaced means that the root was moved, removed or replaced. The next
// Refresh starts anew.
var ErrReplaced = errors.New("the folder was moved or removed")

// DeniedError means that the root may not be read. macOS can take a daemon's access
// to a folder such as ~/Documents away once the terminal that started it has ended.
type DeniedError struct{ Root string }

func (*DeniedError) Error() string { return "the daemon is denied access to it" }

// Change is a file whose stat differs. Its content may not.
type Change struct {
	// Path is from the root, with forward slashes.
	Path string
	// Old and New are nil where there was or is no file.
	Old, New *Version
}

// Difference is what a Refresh found.
type Difference struct {
	Changes []Change
	// Checkouts are the repositories that have appeared below the root. Later
	// changes in them are left out.
	Checkouts []string
	// Nested are the repositories that were below the root already, ignored or not.
	Nested []string
}

// Files is what a tree may ask about a file, by its absolute path.
type Files struct {
	// Private reports whether nothing about its content may be saved.
	Private func(path string) bool
	// Recall returns some earlier content of it, or nothing.
	Recall func(path string) string
}

// Tree is the last seen state of a folder. It is not safe for concurrent use.
type Tree struct {
	Files
	root  string
	admit func(path string) bool
	stamp string

	top     *dir
	dirs    []*dir // top and all below it; nil when out of date
	entries int

	outer       *ignore.Rules   // the rules that no folder of the tree holds
	outerText   string          // the repository's own part of them
	userText    *string         // the user's part, once read
	tracked     map[string]bool // ignored paths that git tracks, or that lead to such
	index       []git.IndexEntry
	indexLoaded time.Time // modification time of the index when it was last used

	unread   []Change // versions whose content has not been secured yet
	copies   int      // bytes, at most
	stalls   int
	tooLarge bool

	journaled int      // how many entries the journal has, if it is this tree's
	gone      []string // files that have been deleted since the last Save
}

// New returns the tree of a real path, which need not exist. It leaves out
// ignored paths, and the absolute paths that admit refuses. Its first Refresh
// reports no change.
func New(root string, admit func(path string) bool) *Tree {
	unknown := Files{Private: func(string) bool { return false }, Recall: func(string) string { return "" }}
	return &Tree{Files: unknown, root: root, admit: admit, top: &dir{unseen: true}}
}

// Abs turns a path from the root into an absolute one.
func (t *Tree) Abs(path string) string { return filepath.Join(t.root, filepath.FromSlash(path)) }

// Entries is how many files and folders the tree has seen.
func (t *Tree) Entries() int { return t.entries }

// Weight estimates the tree's memory in bytes.
func (t *Tree) Weight() int { return t.entries*entryWeight + t.copies }

// Refresh brings the tree up to date. If ctx ends first, it returns what it has
// found so far with the error, and the next call goes on from there.
func (t *Tree) Refresh(ctx context.Context) (Difference, error) {
	if t.tooLarge {
		return Difference{}, ErrTooLarge
	}
	stamp := paths.Stamp(t.root)
	if t.stamp != "" && stamp != t.stamp || t.entries > 0 && !paths.IsFolder(t.root) {
		*t = Tree{Files: t.Files, root: t.root, admit: t.admit, top: &dir{unseen: true}}
		return Difference{}, ErrReplaced
	}
	t.stamp = stamp

	w := walk{Tree: t, ctx: ctx, began: time.Now()}
	deadline, _ := ctx.Deadline()
	t.loadOuterRules(ctx)
	w.markStale()
	known := t.entries
	err := w.visit(t.top, t.outer)
	switch {
	case !errors.Is(err, context.DeadlineExceeded) || t.entries > known:
		t.stalls = 0
	case deadline.Sub(w.began) >= fairChance:
		t.stalls++
	}
	if errors.Is(err, ErrTooLarge) || t.stalls >= maxStalls {
		*t = Tree{Files: t.Files, root: t.root, tooLarge: true, top: &dir{}}
		return Difference{}, ErrTooLarge
	}
	if err == nil {
		t.secure(ctx)
	}
	t.index = nil

	for _, change := range w.found.Changes {
		if change.New == nil && t.journaled > 0 {
			t.gone = append(t.gone, change.Path)
		}
	}
	return w.found, err
}

// markStale stats every known file and folder, in parallel. This is all the work
// there is when nothing has changed.
func (w *walk) markStale() {
	if w.dirs == nil {
		w.top.each(func(d *dir) { w.dirs = append(w.dirs, d) })
	}
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(w.dirs); i = int(next.Add(1)) - 1 {
			d := w.dirs[i]
			d.stale = d.stale || w.ctx.Err() != nil || !d.unchanged(w.Abs(d.path))
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, 7, w.entries/500) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
