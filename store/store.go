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
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store/internal/builtin"
	"github.com/mindlog/mindlog/store/projection"
)

// Store is an open log. One process may have it open at a time; within that
// process it is safe for concurrent use.
type Store struct {
	dir         string
	log         zerolog.Logger
	projections []projection.Projection

	// writing admits one Append or Rewrite at a time.
	writing sync.Mutex
	// replacing keeps readers out while Rewrite swaps the database.
	replacing sync.RWMutex
	db        *database
	machine   string
}

// Open opens the store in dir, creating it if need be. A store of a newer
// format is refused, untouched.
func Open(dir string, log zerolog.Logger) (*Store, error) { return OpenWith(dir, log) }

// OpenWith is Open for a store that keeps more projections than its text index
// and titles.
func OpenWith(dir string, log zerolog.Logger, more ...projection.Projection) (*Store, error) {
	if err := checkFormat(dir); err != nil {
		return nil, err
	}
	if err := finishRewrite(dir); err != nil {
		return nil, fmt.Errorf("finish an interrupted rewrite: %w", err)
	}
	s := &Store{dir: dir, log: log, projections: slices.Concat(builtin.All, more)}
	db, err := s.openDatabase(currentFolder)
	if err != nil {
		return nil, err
	}
	s.db = db
	if err := s.loadMachine(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// loadMachine keeps the machine's id inside the database, so that a new
// database, whose sequence numbers start again, is also a new machine.
func (s *Store) loadMachine() error {
	const key = "machine"
	if err := s.Read(func(v *View) error { s.machine = string(v.State(key)); return nil }); err != nil || s.machine != "" {
		return err
	}
	s.machine = strings.ToLower(rand.Text()[:12])
	return s.Append(nil, map[string][]byte{key: []byte(s.machine)})
}

// Machine is the id that this store gives to the events that it records itself.
func (s *Store) Machine() string { return s.machine }

// Close waits for readers and writers, and closes the store.
func (s *Store) Close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.replacing.Lock()
	defer s.replacing.Unlock()
	return s.db.Close()
}

// Rest drops the caches, for a process that expects to be idle.
func (s *Store) Rest() {
	s.replacing.RLock()
	defer s.replacing.RUnlock()
	s.db.rest()
}

// Size is the number of bytes that the store takes on disk.
func (s *Store) Size() int64 { return folderSize(s.dir) }

func removeAll(dir string, names ...string) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, os.RemoveAll(filepath.Join(dir, name)))
	}
	return errors.Join(errs...)
}
