package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/shelledit/ignore"
)

// dir is one folder as last listed. Its lists are sorted by name.
type dir struct {
	path    string // from the root, where it is empty
	stat    stat
	files   []file
	subdirs []*dir
	// skipped are the names that were there but left out. If one is taken in
	// later, nobody has created it.
	skipped []string
	// repos are the paths of the ignored repositories in it.
	repos []string

	outer, rules *ignore.Rules
	ignoreText   string
	ignored      bool // entered only for the sake of tracked files

	unseen   bool // its files, when listed, are not new
	stale    bool // it must be listed again
	checkout bool // it has become a repository of its own

	// saved means that the journal has it, with savedUnseen.
	saved, savedUnseen bool
}

type file struct {
	name string
	*Version
}

func (d *dir) each(visit func(*dir)) {
	visit(d)
	for _, sub := range d.subdirs {
		sub.each(visit)
	}
}

func (d *dir) file(name string) *Version {
	i, ok := slices.BinarySearchFunc(d.files, name, func(f file, name string) int { return strings.Compare(f.name, name) })
	if !ok {
		return nil
	}
	return d.files[i].Version
}

func (d *dir) subdir(path string) *dir {
	i, ok := slices.BinarySearchFunc(d.subdirs, path, func(d *dir, path string) int { return strings.Compare(d.path, path) })
	if !ok {
		return nil
	}
	return d.subdirs[i]
}

func (d *dir) unchanged(abs string) bool {
	h, now, err := openDir(abs)
	if err != nil {
		return false
	}
	defer h.close()
	return now == d.stat && !slices.ContainsFunc(d.files, func(f file) bool {
		now, ok := h.file(f.name)
		return !ok || now != f.stat || f.racy
	})
}

// walk is one Refresh.
type walk struct {
	*Tree
	ctx   context.Context
	began time.Time
	found Difference
}

func (w *walk) visit(d *dir, outer *ignore.Rules) error {
	if d.stale || d.outer != outer || d.stat == (stat{}) {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		if err := w.list(d, outer); err != nil {
			return err
		}
	}
	w.found.Nested = append(w.found.Nested, d.repos...)
	for _, sub := range d.subdirs {
		if err := w.visit(sub, d.rules); err != nil {
			return err
		}
	}
	return nil
}

// list compares one folder with what was known of it.
func (w *walk) list(d *dir, outer *ignore.Rules) error {
	abs := w.Abs(d.path)
	h, now, err := openDir(abs)
	var entries []fs.DirEntry
	if err == nil {
		defer h.close()
		entries, err = os.ReadDir(abs)
	}
	w.dirs = nil
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		w.drop(d, true)
		return nil
	case d == w.top && errors.Is(err, fs.ErrPermission):
		w.drop(d, false)
		return &DeniedError{w.root}
	case err != nil: // what cannot be read has not been deleted
		w.drop(d, false)
		return nil
	case d != w.top && w.isApart(d, entries):
		w.drop(d, false)
		return nil
	case w.entries+len(entries) > 2*MaxEntries:
		return ErrTooLarge
	}
	w.loadRules(d, outer)

	fresh := dir{path: d.path}
	for _, entry := range entries {
		w.take(d, &fresh, h, entry)
	}
	for _, f := range d.files {
		if fresh.file(f.name) == nil && (!fresh.skips(f.name) || !isRegular(h, f.name)) {
			w.found.Changes = append(w.found.Changes, Change{Path: path.Join(d.path, f.name), Old: f.Version})
		}
	}
	for _, sub := range d.subdirs {
		if fresh.subdir(sub.path) == nil {
			w.drop(sub, !fresh.skips(path.Base(sub.path)))
		}
	}
	w.entries += len(fresh.files) + len(fresh.subdirs) - len(d.files) - len(d.subdirs)
	d.files = fresh.files
	d.subdirs = fresh.subdirs
	d.skipped = fresh.skipped
	d.repos = fresh.repos
	d.stat, d.stale, d.unseen = now, d.checkout || now.unsettled(w.began), false
	if w.entries > MaxEntries {
		return ErrTooLarge
	}
	return nil
}

func (d *dir) skips(name string) bool {
	_, found := slices.BinarySearch(d.skipped, name)
	return found
}

func isRegular(h handle, name string) bool {
	_, ok := h.file(name)
	return ok
}

// take puts one entry of the folder d into its fresh listing.
func (w *walk) take(d, fresh *dir, h handle, entry fs.DirEntry) {
	name := entry.Name()
	rel := path.Join(d.path, name)
	ignored := d.ignored || d.rules.Ignores(rel, entry.IsDir())
	if name == ".git" || !w.admit(w.Abs(rel)) || ignored && !w.isTracked(w.ctx, rel, !d.skips(name)) {
		fresh.skipped = append(fresh.skipped, name)
		if ignored && entry.IsDir() && w.admit(w.Abs(rel)) {
			fresh.repos = append(fresh.repos, w.reposAt(rel)...)
		}
		return
	}
	wasThere := d.unseen || d.skips(name)
	if entry.IsDir() {
		sub := d.subdir(rel)
		if sub == nil {
			sub = &dir{path: rel, unseen: wasThere}
		}
		sub.stale = sub.stale || sub.ignored != ignored
		sub.ignored = ignored
		fresh.subdirs = append(fresh.subdirs, sub)
		return
	}
	now, ok := h.file(name)
	if !ok {
		fresh.skipped = append(fresh.skipped, name)
		return
	}
	old := d.file(name)
	version := old
	if old == nil || old.stat != now || old.racy && w.rewritten(rel, old) {
		version = &Version{stat: now}
		w.unread = append(w.unread, Change{Path: rel, New: version})
		if old != nil || !wasThere {
			w.found.Changes = append(w.found.Changes, Change{rel, old, version})
		}
	}
	version.racy = now.unsettled(w.began)
	fresh.files = append(fresh.files, file{name, version})
}

// reposAt lists an ignored folder if it is a repository, or else those directly in it.
// A crowded or hidden one holds dependencies, or agents' worktrees.
func (w *walk) reposAt(rel string) (repos []string) {
	const crowd = 100
	if git.Dir(w.Abs(rel)) != "" {
		return []string{rel}
	}
	if strings.HasPrefix(path.Base(rel), ".") {
		return nil
	}

	folder, err := os.Open(w.Abs(rel))
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(crowd) // what cannot be read is passed over
	for _, entry := range entries {
		inner := path.Join(rel, entry.Name())
		if len(entries) < crowd && entry.IsDir() && w.admit(w.Abs(inner)) && git.Dir(w.Abs(inner)) != "" {
			repos = append(repos, inner)
		}
	}
	return repos
}

// rewritten reads a file whose stat cannot be trusted.
func (w *walk) rewritten(path string, v *Version) bool {
	if v.sum == 0 {
		return false
	}
	data, ok := readIfStill(w.Abs(path), v)
	return ok && sumOf(data) != v.sum
}

// isApart reports whether a folder is a repository of its own, or declares
// itself a cache or a virtual environment. A repository that has just been made
// is entered once, for the files that came with it.
func (w *walk) isApart(d *dir, entries []fs.DirEntry) bool {
	for _, entry := range entries {
		switch entry.Name() {
		case "CACHEDIR.TAG", "pyvenv.cfg":
			return true
		case ".git", ".jj":
			if git.Dir(w.Abs(d.path)) == "" {
				continue
			}
			if d.unseen || d.checkout {
				w.found.Nested = append(w.found.Nested, d.path)
				return true
			}
			d.checkout = true
			w.found.Checkouts = append(w.found.Checkouts, d.path)
			return false
		}
	}
	return false
}

// drop empties a folder, whose files were either deleted or are out of sight.
func (w *walk) drop(top *dir, deleted bool) {
	top.each(func(d *dir) {
		w.entries -= len(d.files) + len(d.subdirs)
		for _, f := range d.files {
			if deleted {
				w.found.Changes = append(w.found.Changes, Change{Path: path.Join(d.path, f.name), Old: f.Version})
			}
		}
	})
	*top = dir{path: top.path, unseen: !deleted, saved: top.saved, savedUnseen: top.savedUnseen}
}
