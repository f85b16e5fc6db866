package daemon

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/spool"
)

const (
	// walkLimit is less than a hook's patience, so that the hook hears how it went.
	walkLimit = 1500 * time.Millisecond
	// drainLimit is how much of that the log may take.
	drainLimit = 600 * time.Millisecond
)

// shellWatch finds what shell commands change.
type shellWatch struct {
	tracker *shelledit.Tracker

	// collecting is held from a job's last snapshot until its edits are in the log.
	collecting sync.Mutex
	mu         sync.Mutex
	// due are the background commands of which the log has had news.
	due map[shelledit.Job]shelledit.State
}

func newShellWatch(d *daemon) *shellWatch {
	tracker := shelledit.NewTracker(string(d.home), d.drainSince)
	if err := tracker.Resume(d.home.Commands(), snapshot.Files{Private: d.isPrivate, Recall: d.lastContent}); err != nil {
		d.log.Warn().Err(err).Msg("resume")
	}
	return &shellWatch{tracker: tracker, due: map[shelledit.Job]shelledit.State{}}
}

// drainSince records the spool if some hook has fired since the given time, as
// far as that is worth the agent's wait.
func (d *daemon) drainSince(since time.Time) error {
	done := make(chan error, 1)
	d.connections.Go(func() {
		waiting, err := d.ingest.Waiting()
		if err == nil && len(waiting) > 0 && waiting[len(waiting)-1] >= spool.NewName(since) {
			err = d.ingest.Drain()
		}
		done <- err
	})

	select {
	case err := <-done:
		return err
	case <-time.After(drainLimit):
		return errors.New("the log is busy")
	}
}

// isPrivate reports whether the log would keep nothing of a file's content.
func (d *daemon) isPrivate(path string) bool {
	policy := d.ingest.Policy()
	probe := event.Event{Kind: event.Edited, Edit: &event.Edit{Path: path, RealPath: path, After: &event.Blob{}}}
	policy.Redactor.Event(&probe)
	return probe.Edit.Omitted != "" || !policy.Settings.Exclude.Empty() && policy.Settings.ExcludesPath(path, worktree.Locate(path).Root)
}

// lastContent is a file as the log last saw it whole, or nothing.
func (d *daemon) lastContent(path string) (content string) {
	var lines []store.Line
	for _, member := range d.ingest.Catalog().ScopeOfFile(path).Members {
		if rel, ok := member.Rel(path); ok {
			lines = append(lines, store.FileLine(member.ID, rel))
		}
	}
	_ = d.store.Read(func(v *store.View) error { // it is one source of several
		for last := range v.Events(store.Range{Lines: lines, Backward: true}) {
			v.Load(&last.Event)
			if last.Edit != nil && last.Edit.After != nil {
				content = last.Edit.After.Text
			}
			break
		}
		return nil
	})
	return content
}

// delivered keeps an edit tool's write from being taken for a running command's,
// and a command of a past turn from being taken to run still.
func (s *shellWatch) delivered(e event.Event, at time.Time) {
	s.noteJobs(&e, at)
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
		if d.shell.tracker.Busy() {
			_ = d.drainSince(time.Unix(0, 0)) // the spool may say that the other command is over; if not, it only casts doubt
		}

		err := d.shell.tracker.Begin(ctx, shell.Session, shell.Call, shell.Dir, shell.Command)
		if denied, ok := errors.AsType[*snapshot.DeniedError](err); ok && paths.Holds(denied.Root, paths.Real(shell.Dir)) {
			err = api.Errorf(api.Denied, "%v", err)
		}
		return api.None{}, err
	})
	handle(d, api.ShellEnded, func(ctx context.Context, caller api.Caller, shell api.ShellArgs) (api.ShellChanges, error) {
		if shell.Task != "" {
			d.shell.tracker.Detach(shell.Session, shell.Call, shell.Task)
			return api.ShellChanges{}, nil
		}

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

// workingDir follows an agent into a worktree. Its MCP server stays in the folder
// where the host started it, and only its hooks move.
func (d *daemon) workingDir(caller api.Caller) string {
	root := d.ingest.WorkingRoot(caller.Call, cmp.Or(caller.Session, caller.LikelySession))
	if root == "" || caller.Budget == 0 { // a command runs where it is asked
		return caller.Dir
	}

	started := worktree.Locate(caller.Dir)
	now := worktree.Locate(root)
	if now.GitDir == "" || now.GitDir != started.GitDir || now.Root == started.Root || !paths.IsFolder(now.Root) {
		return caller.Dir
	}
	return now.Root
}
