// Package blame gives package provenance what a trace reads, from the log, the disk
// and git, and keeps the traces that later questions may want.
//
// Start with [Cache.With], or with a [VersionTracer] for files as they once were. Both read
// the [Projection]. A trace costs as much as the file's past is long, so [Cache.Save]
// works it out beforehand, and a question then costs the file's difference from that.
package blame

import (
	"context"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// Place is a path of a checkout.
type Place struct {
	Checkout
	Path string
}

// File is a file's provenance.
type File struct {
	*provenance.File
	Place
	// Omitted says why the file's content is never recorded, if that is so.
	Omitted event.Omission

	record *record
	// cache is nil if no saved blame may answer.
	cache *Cache
}

// AllSpans covers the whole file, unless its content is never recorded.
func (f *File) AllSpans() ([]provenance.Span, error) {
	if f.Omitted != "" {
		return nil, nil
	}
	return f.Spans(1, len(f.Lines()))
}

// IsShownIn reports whether another project's edits of the same path show a third of
// the file's lines, or a good many.
func (f *File) IsShownIn(other project.Project) bool {
	const many = 8
	there := Checkout{Scope: project.Scope{Project: other, Members: []project.Project{other}}, View: f.View}
	if !there.Edited(f.Path) {
		return false
	}

	search := there.searchLines()
	shown := 0
	for _, line := range f.Lines() {
		if slices.Contains(search.pathsShowing(line), f.Path) {
			shown++
		}
	}
	return shown >= min(many, max(len(f.Lines())/3, 1))
}

// Cache keeps the latest traces in memory, and saved blames in a folder. It is safe for
// concurrent use.
type Cache struct {
	// Outdated gets each file for which no saved blame could answer.
	Outdated Queue

	dir   string
	files *lru.Cache[cacheKey, *cached]
}

type cacheKey struct{ scope, path string }

// cached is a trace, and what it was worked out from.
type cached struct {
	// inUse admits one question at a time: a trace goes on reading as it is asked.
	// So questions that come together trace the file once.
	inUse  *semaphore.Weighted
	file   *File
	record *record
	edits  editsVersion
}

// NewCache returns a cache that saves blames in dir.
func NewCache(dir string) *Cache {
	const keptFiles = 8
	files, _ := lru.New[cacheKey, *cached](keptFiles) // it fails only for a size below 1
	return &Cache{dir: dir, files: files}
}

// Purge drops every trace.
func (c *Cache) Purge() { c.files.Purge() }

// With calls use with the trace of a file, which it must not keep. The redactor makes
// what is on disk comparable with what the log holds. The work ends when ctx does.
func (c *Cache) With(ctx context.Context, place Place, redactor *redact.Redactor, use func(*File) error) error {
	key := cacheKey{fmt.Sprint(place.Scope), place.Path}
	entry := &cached{inUse: semaphore.NewWeighted(1)}
	if existing, ok, _ := c.files.PeekOrAdd(key, entry); ok {
		entry = existing
		c.files.Get(key) // marks it as used
	}
	if err := entry.inUse.Acquire(ctx, 1); err != nil {
		return err
	}
	defer entry.inUse.Release(1)

	// A trace whose use fails or is cancelled may be half made, and is not put back.
	file := entry.file
	entry.file = nil
	defer func() { entry.record.leave() }()
	if file != nil {
		entry.record.enter(ctx, place.Checkout)
	}
	if file == nil || entry.edits != entry.record.editsVersion() || entry.record.redactor != redactor || !entry.record.diskUnchanged() {
		if file != nil {
			entry.record.leave()
		}
		entry.record = newRecord(redactor)
		entry.record.enter(ctx, place.Checkout)
		entry.edits = entry.record.editsVersion()

		var err error
		if file, err = entry.record.trace(place); err != nil {
			return err
		}
	}
	file.Place = place
	file.cache = c
	if err := use(file); err != nil {
		return err
	}
	if ctx.Err() == nil {
		entry.file = file
	}
	return ctx.Err()
}

// TraceEach calls use with the trace of each of a checkout's paths in turn. A file that
// is the source of another's lines is traced once for both, as far as memory allows.
func (c *Cache) TraceEach(ctx context.Context, checkout Checkout, paths []string, redactor *redact.Redactor, use func(*File) error) error {
	for len(paths) > 0 {
		r := newRecord(redactor)
		r.enter(ctx, checkout)
		var err error
		for err == nil && len(paths) > 0 && r.loaded < maxLoaded {
			var file *File
			if file, err = r.trace(Place{checkout, paths[0]}); err == nil {
				file.cache = c
				err = use(file)
			}
			paths = paths[1:]
		}
		r.leave()
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// maxLoaded is the bytes of files and edits that traces may share. They take about ten
// times as much in memory.
const maxLoaded = 8 << 20
