package daemon

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

// walkLimit is less than a hook's patience, so that the hook hears how it went.
const walkLimit = 1500 * time.Millisecond

// shellWatch finds what shell commands change.
type shellWatch struct {
	tracker *worktree.Tracker
}

func newShellWatch(*daemon) *shellWatch { return &shellWatch{tracker: worktree.NewTracker()} }

// delivered keeps an edit tool's write from being taken for a running command's.
func (s *shellWatch) delivered(e event.Event, _ time.Time) {
	if e.Edit != nil && e.Edit.Since.IsZero() {
		s.tracker.Wrote(e.Edit.RealPath, e.Edit.After)
	}
}

func (s *shellWatch) rest() { s.tracker.Release(5 * time.Minute) }

func (d *daemon) shellRoutes() {
	handle(d, api.ShellStarting, func(ctx context.Context, _ api.Caller, shell api.ShellArgs) (api.None, error) {
		ctx, cancel := context.WithTimeout(ctx, walkLimit)
		defer cancel()
		return api.None{}, d.shell.tracker.Begin(ctx, shell.Call, shell.Dir, shell.Command)
	})
	handle(d, api.ShellEnded, func(ctx context.Context, _ api.Caller, shell api.ShellArgs) (api.ShellChanges, error) {
		ctx, cancel := context.WithTimeout(ctx, walkLimit)
		defer cancel()
		if err := d.ingest.CatchUp(); err != nil {
			return api.ShellChanges{}, err
		}
		edits, err := d.shell.tracker.End(ctx, shell.Call)
		return api.ShellChanges{Edits: edits}, err
	})
}
