package blame

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/store/event"
)

// Version is a file as it was at some moment, such as a commit.
type Version struct {
	// Content is the file's bytes.
	Content []byte
	// At is when it had them, to the second. Later edits did not write them.
	At time.Time
	// Other reads another file as it was then, which tells a move from a copy. If it
	// is nil, the others are read from the disk.
	Other func(path string) (content []byte, exists bool)
}

// TraceVersion gives the provenance of a version of a file, whether or not the path is
// on disk. The result lasts as long as the context and the place's view.
func TraceVersion(ctx context.Context, place Place, redactor *redact.Redactor, version Version) (*File, error) {
	r := newRecord(redactor)
	r.enter(ctx, place.Checkout)
	r.version = &version
	r.files[place.Path] = r.fileOf(place.Path, version.Content)
	return r.trace(place)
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
