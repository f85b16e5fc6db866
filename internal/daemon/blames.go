package daemon

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
)

const (
	// blamesAfterImport is how long an import waits for blames. The rest are saved at rest.
	blamesAfterImport = 30 * time.Second
	// blamesInView is how many are saved from one view, which holds up an erasure.
	blamesInView = 200
)

// blameSaver is the state of the work that keeps files' saved blames up to date.
type blameSaver struct {
	saving sync.Mutex
	// through is the position of the log up to which edited files have been queued.
	through atomic.Uint64
}

// saveAllBlames follows an import, whose edits may lie anywhere in any file's past.
func (d *daemon) saveAllBlames(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, blamesAfterImport)
	defer cancel()
	d.saveBlames(ctx, func(q *query.Query) []string { return q.TracedFiles(ctx) })
}

// saveNewBlames sees to the files that were edited, or that a question had to trace.
func (d *daemon) saveNewBlames(ctx context.Context) {
	d.saveBlames(ctx, func(q *query.Query) []string { return q.FilesEditedAfter(d.blames.through.Load()) })
}

func (d *daemon) saveBlames(ctx context.Context, list func(*query.Query) []string) {
	queue := d.queries.Outdated()
	d.forBlames(ctx, func(q *query.Query) error {
		queue.Add(list(q)...)
		d.blames.through.Store(q.View.Head())
		return nil
	})

	if !d.blames.saving.TryLock() {
		return // they wait for the next rest
	}
	defer d.blames.saving.Unlock()

	files := queue.Take()
	for len(files) > 0 && ctx.Err() == nil {
		batch := files[:min(len(files), blamesInView)]
		d.forBlames(ctx, func(q *query.Query) error { return q.SaveBlames(ctx, batch) })
		if ctx.Err() == nil {
			files = files[len(batch):]
		}
	}
	queue.Add(files...)
}

// forBlames only logs a failure: without its saved blame a file is traced.
func (d *daemon) forBlames(ctx context.Context, run func(*query.Query) error) {
	var err error
	defer d.recoverInto(&err, "save blames")
	if err = d.ask(ctx, api.Caller{}, run); err != nil && ctx.Err() == nil {
		d.log.Warn().Err(err).Msg("save blames")
	}
}
