package daemon

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/team"
)

// teamSync is the daemon's side of sharing projects.
type teamSync struct {
	*team.Service
	running atomic.Bool
	// started is when the last background sync began.
	started time.Time
}

func (d *daemon) teamRoutes() {
	// pgx would read these, but they are those of whoever started the daemon.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name) // the name is one that is set
		}
	}
	d.team.Service = team.NewService(d.home, d.store, d.ingest, d.log)
	handle(d, api.PreviewSync, d.team.Preview)
	handle(d, api.PrepareDatabase, team.Prepare)
	stream(d, api.Sync, d.sync)
	handle(d, api.ListShares, func(context.Context, api.Caller, api.None) (api.Shares, error) { return d.team.List() })
	handle(d, api.StopSharing, func(ctx context.Context, caller api.Caller, _ api.None) (api.SharedProject, error) {
		return d.team.Stop(ctx, caller.Dir)
	})
}

func (d *daemon) sync(ctx context.Context, caller api.Caller, arguments api.SyncArgs, send func(api.SyncProgress) error) (api.Synced, error) {
	result, err := d.team.Sync(ctx, caller.Dir, arguments, func(progress api.SyncProgress) {
		_ = send(progress) // a client that has gone ends ctx
	})
	for _, project := range result.Projects {
		if project.Erased > 0 {
			d.queries.Rest()
		}
	}
	return result, err
}

// syncInBackground starts a sync of every shared project if one is due. The daemon
// is not idle while it runs, and cancels and awaits it when told to stop.
func (d *daemon) syncInBackground(ctx context.Context) {
	settings := d.ingest.Policy().Settings.Sync
	if !settings.Background || time.Since(d.team.started) < settings.Interval || d.team.running.Swap(true) {
		return
	}
	d.team.started = time.Now()
	d.busy.Add(1)
	d.connections.Go(func() {
		defer d.team.running.Store(false)
		defer d.busy.Add(-1)
		request := rpc.Request{Method: string(api.Sync), Arguments: []byte(`{"all":true}`)}
		if _, err := d.answer(ctx, request, func(any) error { return nil }); err != nil && ctx.Err() == nil {
			d.log.Warn().Err(err).Msg("cannot sync")
		}
	})
}
