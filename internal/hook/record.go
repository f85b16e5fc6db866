package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/rpc"
)

// record spools the delivery, and asks the daemon only what cannot wait.
func (c *call) record() (capture.Reply, error) {
	d := c.delivery
	c.settings, _ = config.Load(string(c.client.Home)) // the daemon reports mistakes
	if c.settings.ExcludesProject(d.Signal.Dir) || slices.ContainsFunc(d.Signal.Roots, c.settings.ExcludesProject) {
		return capture.Reply{}, nil
	}
	c.client.Caller = api.Caller{Dir: d.Signal.Dir, Host: d.Host, Session: d.Signal.Session}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()

	shell := api.ShellArgs{Session: d.Signal.Session, Call: d.Signal.Call, Dir: d.Signal.Dir, Command: d.Signal.Command, Task: d.Signal.Task, Delivery: d.ID}
	snapshot := make(chan error, 1)
	switch d.Signal.Phase {
	case capture.ShellStarting: // the walk and the write to the spool need not wait for each other
		go func() {
			_, err := api.ShellStarting.Call(ctx, c.client, shell)
			snapshot <- err
		}()
	case capture.ShellEnded:
		changes, err := api.ShellEnded.Call(ctx, c.client, shell)
		d.Changes = changes.Edits
		snapshot <- err
	default:
		snapshot <- nil
	}

	awaitNotice := c.askForNotice(ctx)
	if d.Signal.Snapshot {
		// The daemon needs the files as they were, which leave the spool once this delivery is in it.
		_, _ = awaitNotice()
	}
	sandboxed, err := c.client.Home.Write(func(in home.Home) error { return d.Save(in.Spool()) })
	if err != nil {
		return capture.Reply{}, fmt.Errorf("%s was not recorded: %w", d.Signal.Event, err)
	}
	snapshotErr := <-snapshot
	if !sandboxed { // from a sandbox no new daemon could be started
		snapshotErr = c.regainAccess(ctx, shell, snapshotErr)
	}
	if snapshotErr != nil {
		snapshotErr = fmt.Errorf("a shell command's file changes were not recorded: %w", snapshotErr)
	}

	var reply capture.Reply
	var replyErr error
	if d.Signal.Phase == capture.Stopping {
		reply.Hold, replyErr = c.hold(ctx)
	} else if d.Signal.Brief != "" {
		reply.Context, replyErr = c.brief(ctx)
	}
	wakeErr := c.wake()

	notice, noticeErr := awaitNotice()
	if notice != "" {
		reply.Context = strings.TrimSpace(reply.Context + "\n\n" + notice)
	}
	return reply, errors.Join(snapshotErr, replyErr, wakeErr, noticeErr)
}

// wake has not failed in a sandbox: the delivery waits for the next daemon.
func (c *call) wake() error {
	if err := c.client.Wake(); !errors.Is(err, rpc.ErrSandboxed) {
		return err
	}
	return nil
}
