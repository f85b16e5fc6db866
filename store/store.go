// Package store keeps the log in Badger, and is its only importer.
//
// Start with [Open]. Write with [Store.Append], and read with [Store.Read], whose
// [View] finds events by id, by [Range] or by their words. To add an index of
// your own, see package projection and [OpenWith].
//
// The truth is two sequences of compressed pages: the records, and the large
// texts that they refer to by hash. Every other key is an index that Rewrite
// can make again from those pages.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"github.com/mindlog/mindlog/store/internal/builtin"
	"github.com/mindlog/mindlog/store/projection"
)

// Store is an open log. One process may have it open at a time; within that
// process it is safe for concurrent use.
type Store struct {
	dir         string
	log         zerolog.Logger
	projections []projection.Projection

	// rewriting admits one rewrite, check of the tables or Close at a time. It is
	// taken before readers, and that before writing.
	rewriting *semaphore.Weighted
	// readers gives a share to each view, and all to whoever changes db.
	readers *semaphore.Weighted
	// writing admits one Append at a time.
	writing sync.Mutex
	// db is nil only if failure is set.
	db      *database
	failure atomic.Pointer[error]
	machine atomic.Value
}

const allReaders = 1 << 30

// Open opens the store in dir, creating it if need be. A store of a newer
// format is refused, untouched, and so is one that is ErrDamaged.
func Open(dir string, log zerolog.Logger) (*Store, error) {
	s, err := OpenWith(dir, log)
	if err == nil && s.Err() != nil {
		return nil, s.Err()
	}
	return s, err
}

// OpenWith is Open for a store that keeps more projections than its text index
// and titles. It also returns a store that is ErrDamaged: every use then fails
// with [Store.Err], but for Verify and for Rewrite, which mends it.
func OpenWith(dir string, log zerolog.Logger, more ...projection.Projection) (*Store, error) {
	s := &Store{dir: dir, log: log, projections: slices.Concat(builtin.All, more),
		rewriting: semaphore.NewWeighted(1), readers: semaphore.NewWeighted(allReaders)}
	if err := s.open(); errors.Is(err, ErrDamaged) {
		s.fail(err)
	} else if err != nil {
		return nil, err
	}
	if _, err := s.removeLeftovers(); err != nil {
		log.Warn().Err(err).Msg("remove what a rewrite left")
	}
	return s, nil
}

// open opens the current folder. The caller has the store to itself.
func (s *Store) open() error {
	formatErr := s.checkFormat()
	if formatErr != nil && !errors.Is(formatErr, ErrDamaged) {
		return formatErr
	}
	if err := cmp.Or(s.undoSwap(), formatErr); err != nil {
		return err
	}
	if note, err := os.ReadFile(s.path(currentFolder, damageNote)); err == nil {
		first, _, _ := strings.Cut(string(note), "\n")
		return fmt.Errorf("%w: %s", ErrDamaged, strings.TrimPrefix(first, ErrDamaged.Error()+": "))
	}

	db, err := s.openDatabase(currentFolder)
	if err != nil {
		return err
	}
	machine, err := db.machine()
	if err != nil {
		return errors.Join(err, db.discard())
	}
	s.db = db
	s.machine.Store(machine)
	s.failure.Store(nil)
	return nil
}

const machineState = "machine"

// machine keeps the machine's id inside the database, so that a new database,
// whose sequence numbers start again, is also a new machine.
func (db *database) machine() (id string, err error) {
	err = db.read(context.Background(), func(v *View) error {
		id = string(v.State(machineState))
		return nil
	})
	if err != nil || id != "" {
		return id, err
	}
	id = strings.ToLower(rand.Text()[:12])
	return id, db.append(nil, map[string][]byte{machineState: []byte(id)}, id)
}

// Machine is the id that this store gives to the events that it records itself.
func (s *Store) Machine() string {
	id, _ := s.machine.Load().(string)
	return id
}

// exclude waits for readers and the writer, and keeps them out until resume is called.
func (s *Store) exclude(ctx context.Context) (resume func(), err error) {
	if err := s.readers.Acquire(ctx, allReaders); err != nil {
		return nil, err
	}
	s.writing.Lock()
	return func() {
		s.writing.Unlock()
		s.readers.Release(allReaders)
	}, nil
}

// Close waits for readers, writers and rewrites, and closes the store.
func (s *Store) Close() error {
	_ = s.rewriting.Acquire(context.Background(), 1) // only a context makes these fail
	defer s.rewriting.Release(1)
	resume, _ := s.exclude(context.Background())
	defer resume()

	db := s.db
	s.db = nil
	s.fail(errClosed)
	if db == nil {
		return nil
	}
	return db.Close()
}

var errClosed = errors.New("the store is closed")

// Rest drops the caches, for a process that expects to be idle.
func (s *Store) Rest() {
	_ = s.Read(func(v *View) error { // a store that cannot be read has none
		v.db.rest()
		return nil
	})
}

// Size is the number of bytes that the store takes on disk.
func (s *Store) Size() int64 { return folderSize(s.dir) }
