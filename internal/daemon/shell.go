package daemon

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/spool"
)

// walkLimit is less than a hook's patience, so that the hook hears how it went.
const walkLimit = 1500 * time.Millisecond

// shellWatch finds what shell commands change.
type shellWatch struct {
	tracker *shelledit.Tracker
}

func newShellWatch(d *daemon) *shellWatch {
	// A commit is only worth the agent's wait if some hook has fired meanwhile.
	catchUp := func(since time.Time) error {
		waiting, err := d.ingest.Waiting()
		if err != nil || len(waiting) == 0 || waiting[len(waiting)-1] < spool.NewName(since) {
			return err
		}
		return d.ingest.Drain()
	}
	return &shellWatch{tracker: shelledit.NewTracker(string(d.home), catchUp)}
}

// delivered keeps an edit tool's write from being taken for a running command's,
// and a command of a past turn from being taken to run still.
func (s *shellWatch) delivered(e event.Event, at time.Time) {
	switch {
	case e.Edit != nil && e.Edit.Since.IsZero():
		s.tracker.Wrote(e.Edit.RealPath, e.Edit.After, at)
		if root, ok := strings.CutSuffix(e.Edit.RealPath, filepath.FromSlash(e.Edit.Path)); ok && e.Edit.From != "" {
			s.tracker.Wrote(root+filepath.FromSlash(e.Edit.From), &event.Blob{}, at)
		}
	case e.Agent == "" && (e.Kind == event.Heard || e.Cause == event.TurnEnded || e.Cause == event.SessionEnded):
		s.tracker.Abandon(e.Session, at)
	}
}

func (s *shellWatch) rest() { s.tracker.Release(5 * time.Minute) }

func (d *daemon) shellRoutes() {
	handle(d, api.ShellStarting, func(ctx context.Context, _ api.Caller, shell api.ShellArgs) (api.None, error) {
		ctx, cancel := context.WithTimeout(ctx, walkLimit)
		defer cancel()
		var err error
		if d.shell.tracker.Busy() { // the spool may say that the other command is over
			err = d.ingest.Drain()
		}
		return api.None{}, errors.Join(err, d.shell.tracker.Begin(ctx, shell.Session, shell.Call, shell.Dir, shell.Command))
	})
	handle(d, api.ShellEnded, func(ctx context.Context, caller api.Caller, shell api.ShellArgs) (api.ShellChanges, error) {
		ctx, cancel := context.WithTimeout(ctx, walkLimit)
		defer cancel()
		edits, err := d.shell.tracker.End(ctx, shell.Session, shell.Call)
		if err != nil && len(edits) > 0 { // an error would take the edits' place in the answer
			d.home.NoteFailure(caller.Host, err.Error())
			err = nil
		}
		return api.ShellChanges{Edits: edits}, err
	})
}
