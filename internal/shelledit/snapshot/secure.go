package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// fewFiles are quicker to copy than git is to ask.
	fewFiles = 200
	// maxRead is how many bytes one Refresh reads for copies.
	maxRead = 64 << 20
)

// secure makes sure that new versions can still be read once they have been
// overwritten: from git if it has them, otherwise from a copy. The files that
// changed last are the likeliest to change again, so they get the room.
func (t *Tree) secure(ctx context.Context) {
	if len(t.unread) == 0 {
		return
	}
	if len(t.unread) > fewFiles || t.copies > maxCopies || t.index != nil {
		t.leanOnGit(ctx)
	}
	slices.SortFunc(t.unread, func(a, b Change) int { return cmp.Compare(b.New.changed, a.New.changed) })
	var copied, read int64
	for ; len(t.unread) > 0 && ctx.Err() == nil; t.unread = t.unread[1:] {
		if v := t.unread[0].New; v.blob == "" && v.size <= event.MaxFileSize && copied <= maxCopies && read <= maxRead {
			t.copy(t.unread[0].Path, v)
			copied, read = copied+int64(len(v.copy)), read+v.size
		}
	}
	if len(t.unread) == 0 {
		t.unread = nil
	}
	if t.copies > maxCopies {
		t.trimCopies()
	}
}

func (t *Tree) copy(path string, v *Version) {
	data, ok := readIfStill(t.Abs(path), v)
	if !ok {
		return
	}
	content := ContentOf(data)
	v.sum = content.Sum
	v.binary = !content.Known()
	v.private = t.Private(t.Abs(path))
	v.saved = false
	if !v.binary {
		v.copy = bytes.Clone(s2.Encode(nil, data))
		t.copies += len(v.copy)
	}
}

// leanOnGit notes the blob of every file that is as git's index has it.
func (t *Tree) leanOnGit(ctx context.Context) {
	index := t.loadIndex(ctx)
	t.top.each(func(d *dir) {
		for _, f := range d.files {
			i, ok := find(index, path.Join(d.path, f.name))
			// A file as young as the index may have changed after git looked at it.
			if !ok || f.racy || f.changed >= t.indexLoaded.UnixNano() {
				continue
			}
			if entry := index[i]; entry.Blob != "" && entry.Size == f.size && entry.Modified == f.modified {
				f.saved = f.saved && f.blob != ""
				f.blob = strings.Clone(entry.Blob)
				f.copy = nil
			}
		}
	})
}

// trimCopies counts the copies of current versions, and drops the oldest of
// those that pass the limit.
func (t *Tree) trimCopies() {
	var copied []*Version
	t.top.each(func(d *dir) {
		for _, f := range d.files {
			if f.copy != nil {
				copied = append(copied, f.Version)
			}
		}
	})
	slices.SortFunc(copied, func(a, b *Version) int { return cmp.Compare(b.changed, a.changed) })
	t.copies = 0
	for _, v := range copied {
		if t.copies+len(v.copy) > maxCopies {
			v.copy = nil
		}
		t.copies += len(v.copy)
	}
}

// Keep copies a file that is about to be written, even if the tree had no room
// for it. The path is absolute.
func (t *Tree) Keep(abs string) {
	if v := t.Current(abs); v != nil && v.copy == nil && !v.binary {
		rel, _ := paths.Rel(t.root, abs)
		t.copy(rel, v)
	}
}

// Current returns the last seen version of the file at an absolute path, if any.
func (t *Tree) Current(abs string) *Version {
	rel, ok := paths.Rel(t.root, abs)
	if !ok {
		return nil
	}
	d := t.top
	for i := range len(rel) {
		if rel[i] == '/' {
			if d = d.subdir(rel[:i]); d == nil {
				return nil
			}
		}
	}
	return d.file(path.Base(rel))
}
