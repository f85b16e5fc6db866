package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/mindlog/mindlog/store/internal/badgerfile"
)

// ErrDamaged means that the database's own files are cut, changed or missing.
// Nothing has been deleted, and Rewrite salvages what can be read.
var ErrDamaged = badgerfile.ErrDamaged

// ErrReplaced means that the files of an open store were deleted or replaced.
// Close it, and open what is there from another process: Badger cannot be closed
// without writing to the folder.
var ErrReplaced = errors.New("the store was deleted or replaced while it was open")

// damageError adds the remedy to an ErrDamaged.
type damageError struct {
	cause error
	// files describes the store as it was then.
	files string
}

func (e damageError) Unwrap() error { return e.cause }

func (e damageError) Error() string {
	return e.cause.Error() + `; nothing was deleted, and new events wait in the spool: run "mindlog verify --rebuild"`
}

// Err is why the store cannot be used, or nil.
func (s *Store) Err() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Store) fail(err error) {
	if errors.Is(err, ErrDamaged) {
		err = damageError{err, s.describeFiles()}
	}
	s.failure.Store(&err)
}

func (s *Store) describeFiles() string {
	var files []byte
	entries, _ := os.ReadDir(s.path(currentFolder)) // what cannot be read is left out
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = fmt.Appendln(files, info.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(files)
}

// Check is Err after a look at the files.
func (s *Store) Check() error { return s.Read(func(*View) error { return nil }) }

// usable is Check for a caller that is a reader, the writer or the rewriter.
func (s *Store) usable() error {
	if damage, ok := errors.AsType[damageError](s.Err()); ok && damage.files != s.describeFiles() {
		s.fail(ErrReplaced) // someone has mended it by hand
	}
	if s.Err() == nil {
		if err := s.db.check(); err != nil {
			s.fail(err)
		}
	}
	return s.Err()
}

// A witness is a file that Badger keeps open, so no other can have its identity.
type witness struct {
	path string
	info fs.FileInfo
	// written means that Badger changes the file.
	written bool
}

func witnessesOf(dir string) ([]witness, error) {
	// Windows lets nobody replace an open file, and may not tell a mapped one's identity.
	if runtime.GOOS == "windows" {
		return nil, nil
	}

	folder, err := badgerfile.List(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, badger.KeyRegistryFileName)
	info, err := os.Stat(path)
	witnesses := []witness{{path: path, info: info}}
	n := len(folder.ValueLogs)
	if n > 0 {
		witnesses = append(witnesses, witness{folder.ValueLogs[n-1].Path, folder.ValueLogs[n-1].FileInfo, true})
	}
	return witnesses, err
}

// check returns ErrReplaced if what is written would go to files that are gone.
func (db *database) check() error {
	for _, w := range db.witnesses {
		info, err := os.Stat(w.path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && (!os.SameFile(info, w.info) || !w.written && !info.ModTime().Equal(w.info.ModTime())) {
			return fmt.Errorf("%w: %s", ErrReplaced, db.dir)
		}
	}
	return nil
}

// CheckTables reads every table, of which opening a large store reads only some.
// If one is damaged the store becomes ErrDamaged, since Badger would pass over the
// bad block in silence.
func (s *Store) CheckTables(ctx context.Context) error {
	if err := s.rewriting.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.rewriting.Release(1)
	return s.checkTables(ctx)
}

func (s *Store) checkTables(ctx context.Context) error {
	if err := s.usable(); err != nil {
		return err
	}
	damage := s.db.checkTables(ctx)
	if !errors.Is(damage, ErrDamaged) {
		return damage
	}

	resume, err := s.exclude(ctx)
	if err != nil {
		return err
	}
	defer resume()
	if err := errors.Join(s.db.discard(), s.noteDamage(currentFolder, damage.Error())); err != nil {
		s.log.Error().Err(err).Msg("close the damaged store")
	}
	s.db = nil
	s.fail(damage)
	return s.Err()
}

func (db *database) checkTables(ctx context.Context) error {
	for _, table := range db.Tables() {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := badgerfile.ReadTable(filepath.Join(db.dir, fmt.Sprintf("%06d.sst", table.ID)), func(badgerfile.Entry) {})
		compacted := err != nil && !slices.ContainsFunc(db.Tables(), func(t badger.TableInfo) bool { return t.ID == table.ID })
		if errors.Is(err, fs.ErrNotExist) && !compacted {
			return fmt.Errorf("%w: %06d.sst is missing", ErrDamaged, table.ID)
		}
		if err != nil && !compacted {
			return err
		}
	}
	return nil
}
