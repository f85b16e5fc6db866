package blame

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/capture/redact"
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
