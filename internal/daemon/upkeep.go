package daemon

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
)

// quickToRewrite is the size of a store whose rewrite nobody would notice.
const quickToRewrite = 2 << 20

// upkeep is the state of the work that rewrites the store unasked.
type upkeep struct {
	// running is held by the one goroutine that may use nextErasure.
	running atomic.Bool
	// nextErasure is when to look for events that are due to be erased.
	nextErasure time.Time
	// mended is set once a rebuild has changed a damaged log, of which this daemon
	// may remember too much or too little.
	mended atomic.Bool
}

// inBackground starts a task of upkeep, unless one is running. The daemon cancels
// and awaits it when told to stop.
func (d *daemon) inBackground(ctx context.Context, task func(context.Context)) (started bool) {
	if d.store.Err() != nil || d.upkeep.running.Swap(true) {
		return false
	}
	d.connections.Go(func() {
		defer d.upkeep.running.Store(false)
		task(ctx)
	})
	return true
}

// eraseAtStart spares the first question what an interrupted "mindlog forget" has
// left, if that keeps no hook waiting. Otherwise the first tick erases it.
func (d *daemon) eraseAtStart(ctx context.Context) {
	if d.store.Err() == nil && d.store.Size() < quickToRewrite {
		d.eraseDue(ctx)
	}
}

// eraseDue erases old events, and those that are forgotten but still on the disk.
func (d *daemon) eraseDue(ctx context.Context) {
	if time.Now().Before(d.upkeep.nextErasure) {
		return
	}
	d.upkeep.nextErasure = time.Now().Add(time.Minute)
	err := d.ingest.FinishErasing(ctx)
	if err == nil && d.store.Size() < quickToRewrite { // a larger store waits for tidy
		err = d.ingest.ApplyRetention(ctx)
	}
	if err != nil && ctx.Err() == nil {
		d.log.Error().Err(err).Msg("cannot erase")
		d.upkeep.nextErasure = time.Now().Add(time.Hour)
	}
}

// tidy takes a processor for as long as an import would, so it is for when nobody
// is about.
func (d *daemon) tidy(ctx context.Context) {
	if err := errors.Join(d.ingest.ApplyRetention(ctx), d.store.TidyContext(ctx)); err != nil && ctx.Err() == nil {
		d.log.Error().Err(err).Msg("cannot tidy the store")
	}
}

// outlived reports whether a new daemon would do better with the store. With a
// damaged one this one stays, to say so and to rebuild it.
func (d *daemon) outlived() bool {
	err := d.store.Err()
	return d.upkeep.mended.Load() || err != nil && !errors.Is(err, store.ErrDamaged)
}

func (d *daemon) verify(ctx context.Context, _ api.Caller, arguments api.VerifyArgs) (result api.Verified, err error) {
	// A damaged store may refuse new events, and must still be checked and rebuilt.
	if err := d.ingest.CatchUp(ctx); errors.Is(err, store.ErrDiskFull) && arguments.Rebuild {
		return result, err
	}
	if arguments.Rebuild {
		rebuilt, err := d.store.RewriteContext(ctx, nil)
		if rebuilt.Aside != "" || rebuilt.Cause != "" {
			defer d.stopListening()
			defer d.upkeep.mended.Store(true)
		}
		if err != nil {
			return result, err
		}
		result = api.Verified{Rebuilt: true, Cause: rebuilt.Cause, Dropped: len(rebuilt.Lost), Lost: rebuilt.Lost, Uncounted: rebuilt.Uncounted}
	}

	report, err := d.store.VerifyContext(ctx)
	result.Records = report.Records
	result.Blobs = report.Blobs
	result.Damage = report.Damage
	result.IndexFaults = report.IndexFaults
	result.Aside = d.store.Aside()
	result.OK = len(report.Damage)+len(report.IndexFaults) == 0
	return result, err
}
