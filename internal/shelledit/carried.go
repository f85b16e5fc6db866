package shelledit

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

// otherCheckouts lists those that the command names or enters, besides the site's own.
func (w *watch) otherCheckouts() []worktree.Place {
	var others []worktree.Place
	for _, path := range slices.Concat(w.effects.Elsewhere, w.effects.Dirs, []string{w.dir}) {
		place := worktree.Locate(path)
		isKnown := slices.ContainsFunc(others, func(other worktree.Place) bool { return other.Root == place.Root })
		if place.Root != "" && place.Root != w.site.root && !isKnown {
			others = append(others, place)
		}
	}
	return others
}

// discountCarried takes out what the command only brought over from another
// worktree, whose own edits are in the same file's history. Whatever else it
// carries may have been written by anyone.
func (r *review) discountCarried(c *change) {
	c.uncertain = c.uncertain || r.effects.Carries && c.after.exists
	sources := slices.Concat(r.effects.Copies.Sources(c.path), r.effects.Moves.Sources(c.path))
	rel, _ := paths.Rel(r.site.root, c.path)

	for _, other := range r.others {
		twin := filepath.Join(other.Root, rel)
		content := r.untouched(twin)
		isCopy := content.exists && (content.same(c.after) || slices.Contains(sources, twin))
		if isCopy && c.from == "" && other.GitDir == worktree.Locate(r.site.root).GitDir {
			c.discount(c.before, content)
			return
		}
		c.uncertain = c.uncertain || isCopy || slices.ContainsFunc(sources, func(source string) bool { return worktree.Locate(source).Root == other.Root })
	}
}

// untouched reads a file that was there before the command, and has not changed since.
func (r *review) untouched(path string) side {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > event.MaxFileSize || info.ModTime().After(r.since) {
		return absent()
	}
	data, err := os.ReadFile(path)
	return side{snapshot.ContentOf(data), err == nil}
}
