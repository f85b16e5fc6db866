package shelledit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// maxEdits and maxText, in bytes, bound what is recorded of one command in one folder.
	maxEdits = 2000
	maxText  = 32 << 20
	// patience is the longest window in which nobody else is taken to have saved a
	// file. It includes the time that a person takes to allow the command.
	patience = 30 * time.Second
)

// ErrTooMany means that a command changed more than is recorded of one.
var ErrTooMany = fmt.Errorf("more than %d files or %d MB of text changed", maxEdits, maxText>>20)

// review turns the claims of a finished window into edits.
type review struct {
	*watch
	ctx   context.Context
	tree  *snapshot.Tree
	repos []*gitWork // the site's own, then those that the command made below it
	ended time.Time
	// written is the window's toolWrites, which may still grow.
	written map[string][]*event.Blob
	// others are the other checkouts that the command names.
	others []worktree.Place
}

// edits reviews some of the watch's claims. Whole means that the command is over.
func (w *watch) edits(ctx context.Context, claims []*claim, toolWrites map[string][]*event.Blob, whole bool) ([]event.Edit, error) {
	r := review{watch: w, written: toolWrites, ctx: ctx, tree: w.site.tree, ended: time.Now(), others: w.otherCheckouts()}
	r.repos = append(r.repos, w.gitWork(ctx, w.site.root, w.git))
	for _, checkout := range w.checkouts {
		r.repos = append(r.repos, w.gitWork(ctx, r.tree.Abs(checkout), gitState{}))
	}
	defer func() {
		for _, repo := range r.repos {
			repo.objects.Close()
		}
	}()

	changes, err := r.load(claims)
	changes = slices.DeleteFunc(r.pairRenames(changes), func(c *change) bool {
		if !r.keepOwn(c) {
			return true
		}
		// Git's part can only be taken out if git could be asked in full.
		if repo := r.repoOf(c.path); len(repo.steps) > 0 && repo.objects.Err() != nil {
			err = cmp.Or(err, repo.objects.Err())
			return true
		}
		return false
	})
	if err == nil && whole && w.writesItself() {
		changes = append(changes, r.findPutAway(changes)...)
	}
	slices.SortFunc(changes, func(a, b *change) int { return strings.Compare(a.path, b.path) })
	var first, edits []event.Edit
	for _, c := range changes {
		if c.makesWay {
			first = append(first, r.edit(c))
		} else {
			edits = append(edits, r.edit(c))
		}
	}
	return append(first, edits...), err
}

func (r *review) repoOf(path string) *gitWork {
	for _, repo := range slices.Backward(r.repos) {
		if paths.Holds(repo.root, path) {
			return repo
		}
	}
	return r.repos[0]
}

// load reads the claimed files, as many as the limits allow. Creations come last:
// one is only known to be no rename once all deletions have been seen.
func (r *review) load(claims []*claim) ([]*change, error) {
	changes := r.pairMoved(claims)
	rank := func(c *change) int {
		switch {
		case c.Old == nil:
			return 2
		case c.New == nil || c.from != "":
			return 1
		default:
			return 0
		}
	}
	slices.SortFunc(changes, func(a, b *change) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.path, b.path)) })

	var loaded []*change
	size := 0
	for _, c := range changes {
		if len(loaded) == maxEdits || size > maxText {
			return loaded, ErrTooMany
		}
		if err := r.ctx.Err(); err != nil {
			return loaded, errors.Join(errors.New("out of time"), err)
		}
		c.before, c.after = r.side(cmp.Or(c.from, c.path), c.Old), r.side(c.path, c.New)
		if c.from != "" && (c.before.Sum == 0 || c.before.Partial) {
			c.before = c.after // it was moved untouched
		}
		if c.from == "" && (c.before.same(c.after) || isTouch(c) || r.repoOf(c.path).broughtWhole(c)) {
			continue
		}
		// A line that is missing from before may be one that the command only reshaped.
		c.uncertain = c.before.Partial && c.after.exists || c.after.Partial
		loaded = append(loaded, c)
		size += len(c.before.Text) + len(c.after.Text)
	}
	return loaded, nil
}

// isTouch reports whether only a file's mode, owner or links changed.
func isTouch(c *change) bool {
	return c.Old != nil && c.New != nil && c.Old.Identity() == c.New.Identity() && (c.before.Sum == 0 || c.before.Partial)
}

func (r *review) side(path string, v *snapshot.Version) side {
	if v == nil {
		return absent()
	}
	rel, _ := paths.Rel(r.site.root, path)
	return side{r.tree.Content(rel, v, r.repos[0].objects), true}
}

// atBegin returns a file as it was before the command.
func (r *review) atBegin(path string) side {
	rel, _ := paths.Rel(r.site.root, path)
	if version, changed := r.firstSeen[rel]; changed {
		return r.side(path, version)
	}
	return r.side(path, r.tree.Current(path))
}

// keepOwn moves a change's before past all that others did, and reports whether
// anything is left for the command.
func (r *review) keepOwn(c *change) bool {
	for _, foreign := range c.foreign {
		c.discount(r.side(c.path, foreign.Old), r.side(c.path, foreign.New))
	}
	if !r.discountTools(c) {
		return false
	}
	r.discountCarried(c)
	repo := r.repoOf(c.path)
	r.findMovedFromGit(c, repo)
	if c.from == "" && r.isOlder(c) && !r.effects.Spells(c.path) {
		return false
	}
	if c.after.exists || !r.effects.Names(c.path) { // rm needs no help from git
		repo.discount(c)
	}
	c.uncertain = c.uncertain || repo.untraceable && (r.effects.Git.Brings || !r.effects.Names(c.path))
	return c.from != "" || !c.settled && !c.before.same(c.after)
}

// discountTools takes out what edit tools wrote, and reports whether the rest
// may be the command's.
func (r *review) discountTools(c *change) bool {
	for _, written := range r.written[c.path] {
		switch {
		case written != nil && written.Text == "" && !c.after.exists: // a patch deleted it
			return false
		case written != nil && c.after.Known() && (c.before.Known() || written.Text == c.after.Text):
			c.discount(c.before, textSide(written.Text))
		case r.effects.Names(c.path):
			c.uncertain = true
		default:
			return false
		}
	}
	return true
}

func (r *review) edit(c *change) event.Edit {
	edit := event.Edit{Op: event.Modify, Path: c.path, From: c.from, Since: r.since.UTC().Truncate(time.Millisecond)}
	switch {
	case c.from != "":
		edit.Op = event.Rename
	case !c.after.exists:
		edit.Op = event.Delete
	case !c.before.exists:
		edit.Op = event.Create
		if text, copied := r.copiedText(c); copied {
			c.before = textSide(text)
		}
	}
	if edit.Omitted = c.after.Omitted; !c.after.exists {
		edit.Omitted = c.before.Omitted
	}
	if edit.Omitted == "" {
		edit.Before, edit.After = c.before.blob(), c.after.blob()
	}
	edit.Uncertain = c.uncertain || c.contested || r.isDoubtful(c, edit)
	return edit
}

// isDoubtful reports whether the lines of an edit may be someone else's.
func (r *review) isDoubtful(c *change, edit event.Edit) bool {
	switch {
	case edit.Before == nil && edit.Omitted == "" && c.after.exists:
		return true // its new lines cannot be told from its old ones
	case edit.Op == event.Create && c.before.Text == "" && r.isOlder(c):
		return true
	case r.effects.Names(c.path):
		return false
	case r.doubtful || r.effects.Reach != command.Anything:
		return true
	case r.effects.Mentions(c.path):
		return false
	default:
		// Some ways of getting a file out of git leave no trace.
		return r.ended.Sub(r.since) > patience || c.from == "" && r.repoOf(c.path).alreadyHad(c.after.Text)
	}
}

// isOlder reports whether a new file was written before the command, which has
// only moved or unpacked it. A file server's clock may be behind.
func (r *review) isOlder(c *change) bool {
	slack := 2 * time.Second
	if len(r.effects.Moves) > 0 {
		slack = clockTick
	}
	return c.Old == nil && c.New != nil && c.New.Modified().Before(r.since.Add(-slack))
}
