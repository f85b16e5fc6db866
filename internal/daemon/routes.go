package daemon

import (
	"context"
	"errors"
	"os"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store"
)

func (d *daemon) routes() {
	handle(d, api.Wake, func(context.Context, api.Caller, api.None) (api.None, error) {
		d.wake()
		return api.None{}, nil
	})
	handle(d, api.Shutdown, func(ctx context.Context, _ api.Caller, _ api.None) (api.None, error) {
		defer d.stopListening()
		if d.store.Check() != nil { // events wait in the spool for a store that takes them
			return api.None{}, nil
		}
		return api.None{}, d.ingest.CatchUp(ctx)
	})
	handle(d, api.GetStatus, d.status)
	handle(d, api.Verify, d.verify)
	stream(d, api.Import, d.importPaths)
	for _, question := range api.Questions() {
		d.route(question)
	}
	d.shellRoutes()
	d.privacyRoutes()
	d.followThroughRoutes()
	d.compactionRoutes()
	d.noticeRoutes()
	d.teamRoutes()
}

// chores is called at each tick. Each chore keeps its own time.
func (d *daemon) chores(ctx context.Context) {
	d.inBackground(ctx, d.eraseDue)
	d.syncInBackground(ctx)
}

// status answers even when nothing can be recorded, since that is when it is asked.
func (d *daemon) status(ctx context.Context, _ api.Caller, _ api.None) (api.Status, error) {
	status := api.Status{PID: os.Getpid(), Version: version.Version, Home: string(d.home)}
	catchUpErr := d.ingest.CatchUp(ctx)
	waiting, spoolErr := d.ingest.Waiting()
	damaged, asideErr := d.home.Spool().Aside().List()
	status.Spooled, status.Damaged, status.Bytes = len(waiting), len(damaged), d.store.Size()
	pauses, pauseErr := d.home.Pauses()
	status.PausedSince = pauses.Since()
	for _, problem := range append([]error{catchUpErr, pauseErr, spoolErr, asideErr}, d.ingest.Policy().Mistakes...) {
		if problem != nil {
			status.Problems = append(status.Problems, problem.Error())
		}
	}
	err := d.store.Read(func(v *store.View) error {
		totals := v.Totals()
		status.Entries, status.Edits = totals.Entries, totals.Edits
		if !v.Building(recall.Projection) {
			status.Notices = recall.Open(v).Given()
		}
		if len(v.Losses()) > 0 {
			status.Problems = append(status.Problems, `an erasure found part of the log damaged, and left it out; "mindlog verify" lists it`)
		}
		return nil
	})
	status.Aside = d.store.Aside()
	if errors.Is(err, store.ErrDamaged) { // it is among the problems
		err = nil
	}
	return status, err
}
