package worktree

import (
	"context"
	"errors"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// Tracker finds what shell commands change.
type Tracker struct{}

// NewTracker returns a tracker that knows no folder yet.
func NewTracker() *Tracker { return &Tracker{} }

// Begin takes the snapshot before a command.
func (t *Tracker) Begin(ctx context.Context, call, dir, command string) error {
	return errors.ErrUnsupported
}

// End reports what the command changed.
func (t *Tracker) End(ctx context.Context, call string) ([]event.Edit, error) { return nil, nil }

// Wrote notes a write by an edit tool.
func (t *Tracker) Wrote(path string, after *event.Blob) {}

// Release drops what has not been used for the given time.
func (t *Tracker) Release(idle time.Duration) {}
