package snapshot

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store/event"
)

// Version is one state of one file. Its content is in git, in a compressed copy,
// or only on disk for as long as the file stays as it is. One that was loaded from a
// journal has the hashes of its lines in the place of a copy.
type Version struct {
	stat
	blob   string
	copy   []byte
	sum    uint64 // of the content, if it was read
	binary bool
	racy   bool

	lines          []byte
	private, saved bool
}

// stat is what shows a change without reading. Times are in nanoseconds.
type stat struct {
	size, modified, changed int64
	inode                   uint64
}

// unsettled reports whether a write soon after the given moment could leave the
// stat as it is, because the file system's clock has not ticked since.
func (s stat) unsettled(at time.Time) bool {
	tick := 25 * time.Millisecond
	if s.changed%1e7 == 0 { // whole seconds, or FAT's hundredths
		tick = 2 * time.Second
	}
	age := at.Sub(time.Unix(0, s.changed))
	return age < tick && age > -time.Minute
}

// Content is what a version held.
type Content struct {
	Text    string
	Omitted event.Omission
	// Sum tells contents apart. It is 0 where they could not be read.
	Sum uint64
	// Partial means that Text lacks some lines.
	Partial bool
}

// Known reports whether Text is the content.
func (c Content) Known() bool { return c.Sum != 0 && c.Omitted == "" }

// ContentOf describes a file's bytes.
func ContentOf(data []byte) Content {
	text, omitted := event.FileText(data)
	return Content{Text: text, Omitted: omitted, Sum: sumOf(data)}
}

func sumOf(data []byte) uint64 { return xxhash.Sum64(data) | 1 }

// Identity stays the same when a file is moved, and changes when it is written.
type Identity struct {
	Inode          uint64
	Size, Modified int64
}

// Identify returns the identity of a regular file, or the zero value.
func Identify(path string) Identity {
	dir, _, err := openDir(filepath.Dir(path) + string(filepath.Separator) + ".") // the folder may be a link
	if err != nil {
		return Identity{}
	}
	defer dir.close()

	now, ok := dir.file(filepath.Base(path))
	if !ok {
		return Identity{}
	}
	return Identity{now.inode, now.size, now.modified}
}

// Identity identifies the version under any name.
func (v *Version) Identity() Identity { return Identity{v.inode, v.size, v.modified} }

// Modified is when the version was written.
func (v *Version) Modified() time.Time { return time.Unix(0, v.modified) }

// Content loads a version of the file at a path from the tree's root.
func (t *Tree) Content(path string, v *Version, objects *git.Objects) Content {
	switch {
	case v.size > event.MaxFileSize:
		return Content{Omitted: event.Oversized}
	case v.size == 0:
		return ContentOf(nil)
	case v.binary:
		return Content{Omitted: event.Binary, Sum: v.sum}
	case v.copy != nil:
		if data, err := s2.Decode(nil, v.copy); err == nil {
			return ContentOf(data)
		}
	}
	if data, ok := readIfStill(t.Abs(path), v); ok {
		return ContentOf(data)
	}
	if v.blob != "" {
		// Git may have converted line endings, or put the file through a filter.
		data := objects.Blob(v.blob).Content
		if int64(len(data)) != v.size {
			data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
		}
		if int64(len(data)) == v.size {
			return ContentOf(data)
		}
	}
	if len(v.lines) > 0 {
		return t.rebuild(path, v, objects)
	}
	return Content{}
}

// readIfStill reads a file if it is still the given version.
func readIfStill(path string, v *Version) ([]byte, bool) {
	if v.size > event.MaxFileSize {
		return nil, false
	}
	// Without O_NONBLOCK, a pipe that had taken the file's place would hang this.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	dir, _, err := openDir(filepath.Dir(path))
	if err != nil {
		return nil, false
	}
	defer dir.close()
	unchanged := func() bool {
		now, ok := dir.file(filepath.Base(path))
		return ok && now == v.stat
	}
	if !unchanged() {
		return nil, false
	}
	data := make([]byte, v.size)
	_, err = io.ReadFull(file, data)
	return data, err == nil && unchanged()
}
