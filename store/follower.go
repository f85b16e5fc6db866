package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mindlog/mindlog/store/projection"
)

const (
	// maxQueued bounds the bytes of fresh records that wait in memory for a follower.
	maxQueued = 24 << 20
	// saveEvery bounds the records that are read again after a crash.
	saveEvery = 20_000
	// farBehind is how many records take a follower longer than a hook should wait.
	farBehind = 5000
	// restPatience is how long a rest or a close waits for a follower that is behind.
	restPatience = time.Second
)

// A follower keeps one projection up with the committed log. It is no part of
// any append, so a hook never waits for it, and a crash costs only the work of
// catching up again.
type follower struct {
	projection.Projection
	db   *database
	wake chan struct{}

	// turn guards the fields up to the queue. It is a lock that a context can give up on.
	turn *semaphore.Weighted
	keys keyspace
	// index is nil while the follower rests.
	index projection.Index
	// position is that of the last record that the index has had, and saved that of
	// the last that the stored keys reflect.
	position, saved uint64

	// building is set while the index is far behind the log.
	building atomic.Bool

	// queue spares the follower from reading back what has just been written.
	queueing sync.Mutex
	queue    []freshBatch
	queued   int
}

// A freshBatch holds the records, blobs loaded, that follow a position.
type freshBatch struct {
	after   uint64
	records []projection.Record
	size    int
}

func newFollower(db *database, p projection.Projection) *follower {
	keys := keyspace{prefix: keyspacePrefix(p.Name())}
	return &follower{Projection: p, db: db, wake: make(chan struct{}, 1), turn: semaphore.NewWeighted(1), keys: keys}
}

// run follows the log until ctx ends.
func (f *follower) run(ctx context.Context) {
	// Badger panics at some damage to a table. Questions still catch the index up themselves.
	defer func() {
		if cause := recover(); cause != nil {
			f.db.log.Error().Str("index", f.Name()).Type("panic", cause).Bytes("stack", debug.Stack()).Msg("stopped following the log")
		}
	}()

	for {
		_ = f.use(ctx, nil) // the next question meets the same error, and reports it
		select {
		case <-f.wake:
		case <-ctx.Done():
			return
		}
	}
}

// offer tells the follower of a batch that has been committed.
func (f *follower) offer(batch freshBatch) {
	f.queueing.Lock()
	defer f.queueing.Unlock()
	if f.queued+batch.size <= maxQueued {
		f.queue = append(f.queue, batch)
		f.queued += batch.size
	}
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// take empties the queue of the batches that begin by a position, and returns
// the records that come next for the follower if they were among them.
func (f *follower) take(upTo uint64) (records []projection.Record) {
	f.queueing.Lock()
	defer f.queueing.Unlock()
	for len(f.queue) > 0 && f.queue[0].after < upTo {
		if f.queue[0].after == f.position {
			records = f.queue[0].records
		}
		f.queued -= f.queue[0].size
		f.queue[0] = freshBatch{}
		f.queue = f.queue[1:]
	}
	return records
}

// use waits for its turn, and calls do, if any, with a view that the index has
// caught up with. If ctx ends first, what has been indexed is kept.
func (f *follower) use(ctx context.Context, do func(*View) error) error {
	if err := f.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.turn.Release(1)
	f.keys.view = f.db.newView(context.Background())
	defer func() { f.keys.view.close() }()

	err := f.attempt(ctx, do)
	if errors.Is(err, projection.ErrDamaged) {
		f.index = nil
		if err = f.keys.erase(); err == nil {
			err = f.attempt(ctx, do)
		}
	}
	return err
}

func (f *follower) attempt(ctx context.Context, do func(*View) error) error {
	return f.db.read(context.WithoutCancel(ctx), func(v *View) error {
		err := f.catchUp(ctx, v)
		if f.keys.view.err != nil {
			err = errors.Join(projection.ErrDamaged, f.keys.view.err)
		}
		if err != nil {
			f.index = nil // it may have had half a record
			return fmt.Errorf("update the index %q: %w", f.Name(), err)
		}
		v.err = nil // Verify reports damage; the rest of the log is still indexed
		if do == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		return do(v)
	})
}

// catchUp gives the index the rest of the view's log, or as much as ctx allows.
func (f *follower) catchUp(ctx context.Context, v *View) (err error) {
	if f.index == nil {
		if f.saved, err = f.keys.open(f.Version()); err != nil {
			return err
		}
		f.position = f.saved
		if f.index, err = f.Open(&f.keys); err != nil {
			return err
		}
	}

	f.building.Store(v.Head() > f.position+farBehind)
	defer f.building.Store(false)

	writable := true // with a full disk the index stays in memory, and still answers
	for item := range v.scan([]byte{recordPagePrefix}, numberKey(recordPagePrefix, f.position+1)) {
		if ctx.Err() != nil { // a long build goes on from here after a restart
			return f.save()
		}
		last := number(item.Key()[1:])
		if last <= f.position {
			continue
		}
		records := f.take(f.position + 1)
		if records == nil {
			records = readRecords(item)
		}
		for i := range records {
			if err := f.add(v, &records[i]); err != nil {
				return err
			}
		}
		f.position = max(f.position, last)

		if writable && f.full() {
			err := f.save()
			writable = err == nil
			if err != nil && !errors.Is(err, ErrDiskFull) {
				return err
			}
		}
	}
	f.take(f.position) // a batch can be offered after it has been read
	return nil
}

func (f *follower) add(v *View, record *projection.Record) error {
	defer func() {
		if cause := recover(); cause != nil { // its text could be the record's
			f.db.log.Error().Str("index", f.Name()).Uint64("record", record.Position).Type("panic", cause).Bytes("stack", debug.Stack()).Msg("skipped a record")
		}
	}()
	f.position = record.Position
	return f.index.Add(logReader{v}, record)
}

func (f *follower) full() bool {
	if buffer, ok := f.index.(projection.Buffer); ok {
		return buffer.Full() || f.keys.full()
	}
	return f.keys.full() || f.position-f.saved >= saveEvery
}

func (f *follower) flush() error {
	if buffer, ok := f.index.(projection.Buffer); ok {
		return buffer.Flush()
	}
	return nil
}

func (f *follower) save() error {
	if f.position == f.saved {
		return nil
	}
	if err := f.flush(); err != nil {
		return err
	}
	if err := f.keys.commit(f.Version(), f.position); err != nil {
		return err
	}
	f.saved = f.position
	return nil
}

// rest stores the index and drops what is held in memory. What it cannot store
// is still in the log.
func (f *follower) rest() {
	ctx, cancel := context.WithTimeout(context.Background(), restPatience)
	defer cancel()
	_ = f.use(ctx, func(*View) error {
		err := f.save()
		f.index = nil
		f.keys.discard()
		return err
	})
}
