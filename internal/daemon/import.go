package daemon

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
)

func (d *daemon) importPaths(ctx context.Context, caller api.Caller, arguments api.ImportArgs, send func(api.Progress) error) (api.Imported, error) {
	if err := d.ingest.CatchUp(ctx); err != nil {
		return api.Imported{}, err
	}
	for _, m := range arguments.Maps {
		if err := d.ingest.Join(m.From, m.To); err != nil {
			return api.Imported{}, err
		}
	}

	var sent time.Time
	progress := func(progress api.Progress) {
		if time.Since(sent) > 100*time.Millisecond {
			sent = time.Now()
			_ = send(progress) // a client that has gone ends ctx
		}
	}
	result, err := d.ingest.Import(ctx, arguments.Paths, progress, arguments.Maps...)
	if err != nil {
		return result, err
	}

	result.Maps = arguments.Maps
	result.Joined, result.Apart, err = d.ingest.JoinProved(ctx, caller.Dir)
	d.askedIn.Clear()
	d.saveAllBlames(ctx)
	return result, err
}

// joinWhereAsked serves a repository that was cloned after the import, or that the import did not find.
func (d *daemon) joinWhereAsked(ctx context.Context, dir string) {
	_, tried := d.askedIn.LoadOrStore(dir, true)
	if tried {
		return
	}
	root := worktree.Locate(dir).Root
	if root != "" {
		d.joinHistory(ctx, []string{root})
	}
}

// joinHistory looks for imported sessions of some repositories.
func (d *daemon) joinHistory(ctx context.Context, roots []string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := d.ingest.JoinToNewRepositories(ctx, roots); err != nil {
		d.log.Warn().Err(err).Msg("join history from elsewhere")
	}
}
