// Package daemon is the one process that has the store open. A kernel lock
// elects it, clients start it on demand, and it ends when it has been idle.
package daemon

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store"
)

const (
	idleExit = 10 * time.Minute
	// restAfter is how long the daemon is idle before it gives memory back.
	restAfter = 10 * time.Second
	// settle lets a burst of hooks share one commit, and a lagging transcript catch up.
	settle = 200 * time.Millisecond
	tick   = 2 * time.Second
	// grace is how long a daemon that is going waits for its clients. No successor
	// can start until it has gone.
	grace = 3 * time.Second
)

// daemon holds what the handlers share.
type daemon struct {
	home    home.Home
	log     zerolog.Logger
	store   *store.Store
	ingest  *ingest.Ingester
	queries *query.Service
	shell   *shellWatch
	team    teamSync
	upkeep  upkeep
	blames  blameSaver
	// askedIn holds the folders from which a question has come since the last import.
	askedIn sync.Map

	handlers map[string]handler
	listener net.Listener
	// retire ends the daemon. Requests that it has accepted are still answered.
	retire      context.CancelFunc
	woken       chan struct{}
	connections sync.WaitGroup
	busy        atomic.Int64
	lastActive  atomic.Int64
	// lastFailure keeps a lasting failure, such as a full disk, to one line of the log.
	lastFailure string
}

// Run serves until ctx ends, the daemon is told to stop, or it has been idle. If
// locked, standard input is the lock, taken by the client that started it.
// Otherwise Run takes the lock, and does nothing if another daemon has it.
func Run(ctx context.Context, h home.Home, locked bool) error {
	if err := h.Create(); err != nil {
		return err
	}
	if !locked {
		lock, err := h.TryLock()
		if lock == nil {
			return err
		}
		defer lock.Close()
	}
	limitHeap()

	d := &daemon{home: h, log: openLog(h), woken: make(chan struct{}, 1), handlers: map[string]handler{}}
	ctx, d.retire = context.WithCancel(ctx)
	defer d.retire()
	if err := d.open(ctx); err != nil {
		d.log.Error().Err(err).Msg("cannot start")
		return errors.Join(err, os.WriteFile(h.StartError(), []byte(err.Error()), 0o600))
	}
	_ = os.Remove(h.StartError()) // there is seldom one
	d.log.Info().Int("pid", os.Getpid()).Str("version", version.Version).Msg("started")

	serving, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		d.accept(serving)
	}()
	d.work(ctx)
	_ = d.listener.Close() // a shutdown request has closed it already
	<-accepting
	time.AfterFunc(grace, hangUp)
	d.connections.Wait()
	d.catchUp(context.WithoutCancel(ctx))
	d.log.Info().Msg("stopped")
	return d.closeStore()
}

// closeStore gives up in the end, since Badger retries for ever a flush that
// cannot succeed, as when its folder has been deleted. Ending without closing
// loses no more than a crash does: nothing.
func (d *daemon) closeStore() error {
	closed := make(chan error, 1)
	go func() { closed <- d.store.Close() }()
	select {
	case err := <-closed:
		return err
	case <-time.After(time.Minute):
		return errors.New("the store did not close")
	}
}

func (d *daemon) open(ctx context.Context) (err error) {
	if d.store, err = store.OpenWith(d.home.Store(), d.log, projections...); err != nil {
		return err
	}
	d.shell = newShellWatch(d)
	d.ingest = ingest.New(d.store, d.home, d.log, d.shell.delivered)
	d.ingest.Erasing = d.shell.tracker.Forget
	d.queries = query.NewService(d.ingest.Catalog(), d.store.Machine(), d.home.Blames())
	_ = d.store.Read(func(v *store.View) error { // a store that cannot be read says so when it is asked
		d.blames.through.Store(v.Head())
		return nil
	})
	d.routes()
	d.eraseAtStart(ctx)
	if d.listener, err = listen(d.home); err != nil {
		return errors.Join(err, d.store.Close())
	}
	return nil
}

// work records what hooks deliver, until it is time to go.
func (d *daemon) work(ctx context.Context) {
	d.touch()
	d.wake()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var settled <-chan time.Time
	var restedAt, savedAt, tidiedAt int64
	for !d.outlived() {
		select {
		case <-ctx.Done():
			return
		case <-d.woken:
			if settled == nil {
				settled = time.After(settle)
			}
		case <-settled:
			settled = nil
			d.catchUp(ctx)
		case <-ticker.C:
			limitHeap()
			d.catchUp(ctx)
			active := d.lastActive.Load()
			idle := time.Since(time.Unix(0, active))
			switch {
			case d.busy.Load() > 0:
			case idle > idleExit && !d.upkeep.running.Load() || !reachable(d.home):
				return
			case idle > idleExit/2 && tidiedAt != active && d.inBackground(ctx, d.tidy):
				tidiedAt = active
			case idle > restAfter-tick && savedAt != active && d.inBackground(ctx, d.saveNewBlames):
				savedAt = active
			case idle > restAfter && (restedAt != active || idle%time.Minute < tick):
				restedAt = active
				d.rest()
			}
			d.chores(ctx)
		}
	}
}

func (d *daemon) touch() { d.lastActive.Store(time.Now().UnixNano()) }

func (d *daemon) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

func (d *daemon) catchUp(ctx context.Context) {
	failure := ""
	if err := d.record(ctx); err != nil && ctx.Err() == nil {
		if failure = err.Error(); errors.Is(err, store.ErrDiskFull) {
			failure = store.ErrDiskFull.Error()
		}
		if failure != d.lastFailure {
			d.log.Error().Err(err).Msg("cannot record")
		}
	}
	d.lastFailure = failure
}

func (d *daemon) rest() {
	if err := d.ingest.Rest(); err != nil {
		d.log.Warn().Err(err).Msg("tidy up")
	}
	d.shell.rest()
	d.joinHistory(context.Background(), d.ingest.Catalog().Repositories())
	d.queries.Rest()
	d.store.Rest()
	runtime.GC() // a pool lets go of its contents only at the second collection
	debug.FreeOSMemory()
}
