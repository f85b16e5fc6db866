package blame

import (
	"cmp"
	"context"
	"time"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/store/event"
)

// Version is a checkout as it was at some moment, such as a commit.
type Version struct {
	// At is when it was so, to the second. Later edits did not write its lines.
	At time.Time
	// Commit, if it is one, stands in for HEAD where the past is looked up in git.
	Commit string
	// Other reads any file as it was then, which tells a move from a copy, and Has only
	// looks for it. If they are nil, the disk is asked.
	Other func(path string) (content []byte, exists bool)
	Has   func(path string) bool
}

// A VersionTracer gives the provenance of the files of one version, which share what is
// worked out about the others. It is for one goroutine.
type VersionTracer struct {
	Checkout Checkout
	Redactor *redact.Redactor
	Version  Version

	record *record
}

// Trace takes a file's bytes at the version, whether or not the path is on disk. The
// result lasts until the next call, and while the context does, which must be the same in each.
func (t *VersionTracer) Trace(ctx context.Context, path string, content []byte) (*File, error) {
	if t.record == nil || t.record.loaded > maxLoaded {
		t.Close()
		t.record = newRecord(t.Redactor)
		t.record.version = &t.Version
		t.record.enter(ctx, t.Checkout)
		t.record.commits.head = cmp.Or(t.Version.Commit, t.record.commits.head)
	}

	r := t.record
	if r.files[path] == nil {
		r.files[path] = r.fileOf(path, content)
		r.loaded += len(content)
	}
	return r.trace(Place{Checkout: t.Checkout, Path: path})
}

// Close ends any git process.
func (t *VersionTracer) Close() {
	if t.record != nil {
		t.record.leave()
		t.record = nil
	}
}

// precedes reports whether an edit began after the version. A command that commits what
// it wrote ends after the commit.
func (v *Version) precedes(e *event.Event) bool {
	began := e.At
	if !e.Edit.Since.IsZero() {
		began = e.Edit.Since
	}
	return began.Unix() > v.At.Unix()
}
