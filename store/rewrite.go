package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/store/event"
)

// A rewrite fills the next folder, then renames current to old and next to
// current. So next is complete exactly when old exists.
const (
	currentFolder = "badger"
	nextFolder    = "badger.next"
	oldFolder     = "badger.old"
)

// Rewrite copies the latest record of each event that keep accepts into a new
// database, makes every index afresh, and deletes the old files. That is the one
// way to take bytes off the disk: Badger's own deletions leave them there. keep
// sees records whose blobs are not loaded; nil keeps all.
//
// It trusts only the pages. What it finds damaged it leaves out and counts.
// Positions and state are kept. After a crash the store is the old or the new.
func (s *Store) Rewrite(keep func(*event.Event) bool) (damaged int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := errors.Join(checkSpace(s.dir, int(s.Size())), removeAll(s.dir, nextFolder)); err != nil {
		return 0, err
	}
	next, err := s.openDatabase(nextFolder)
	if err != nil {
		return 0, err
	}
	err = s.db.read(context.Background(), func(v *View) error {
		damaged, err = copyLog(v, next, keep)
		v.err = nil // counted as damage
		return err
	})
	for _, f := range next.followers {
		_ = f.use(context.Background(), nil) // one that fails goes on after the swap
	}
	if err := errors.Join(err, next.Close()); err != nil {
		return 0, errors.Join(err, removeAll(s.dir, nextFolder))
	}
	crashpoint.Here("rewrite-copied")
	return damaged, s.replaceDatabase()
}

// Tidy rewrites the store if it has come to be spread over many files. Badger
// starts a value log each time it is opened, and keeps them all open.
func (s *Store) Tidy() error {
	const manyFiles = 256
	if files, err := os.ReadDir(filepath.Join(s.dir, currentFolder)); err != nil || len(files) < manyFiles+int(s.Size()>>20) {
		return err
	}
	// Leaving damage out is for the user to decide.
	if report, err := s.Verify(); err != nil || len(report.Damage) > 0 {
		return err
	}
	_, err := s.Rewrite(nil)
	return err
}

func (s *Store) replaceDatabase() error {
	s.replacing.Lock()
	defer s.replacing.Unlock()
	err := s.db.Close()
	if err == nil {
		err = os.Rename(s.db.dir, filepath.Join(s.dir, oldFolder))
		crashpoint.Here("rewrite-old-moved")
	}
	if err := errors.Join(err, finishRewrite(s.dir)); err != nil {
		return errors.Join(fmt.Errorf("replace the database: %w", err), s.reopen())
	}
	return s.reopen()
}

func (s *Store) reopen() error {
	db, err := s.openDatabase(currentFolder)
	if err == nil {
		s.db = db
	}
	return err
}

// finishRewrite completes or abandons a rewrite, according to how far it got.
func finishRewrite(dir string) error {
	current := filepath.Join(dir, currentFolder)
	_, noOld := os.Stat(filepath.Join(dir, oldFolder))
	if _, err := os.Stat(current); errors.Is(err, fs.ErrNotExist) && noOld == nil {
		if err := os.Rename(filepath.Join(dir, nextFolder), current); err != nil {
			return err
		}
		crashpoint.Here("rewrite-new-moved")
		if err := disk.SyncFolder(dir); err != nil {
			return err
		}
	}
	return removeAll(dir, nextFolder, oldFolder)
}

func copyLog(v *View, next *database, keep func(*event.Event) bool) (damaged int, err error) {
	survey := v.survey()
	var records []Record
	size := 0
	for record := range survey.liveRecords() {
		if keep != nil && !keep(&record.Event) {
			continue
		}
		survey.load(&record)
		records, size = append(records, record), size+record.Size()
		if len(records) == maxBatchRecords || size >= maxBatchBytes {
			if err := next.append(records, nil, ""); err != nil {
				return 0, err
			}
			records, size = nil, 0
		}
	}
	if err := next.append(records, nil, ""); err != nil {
		return 0, err
	}
	return len(survey.problems), copyState(v, next)
}

func copyState(from *View, next *database) error {
	var c counters
	err := next.read(context.Background(), func(v *View) error {
		c = v.counters()
		return nil
	})
	if err != nil {
		return err
	}
	// The head never goes back, even if the newest records are gone: sequence
	// numbers that others have seen must not be given out again. It moves on by
	// one so that answers cached from the old log are seen to be stale.
	c.Head = max(c.Head, from.Head()) + 1
	encoded, _ := json.Marshal(c) // numbers always encode
	return next.write(func(set func(key, value []byte)) {
		for _, name := range from.StateNames("") {
			set(nameKey(statePrefix, name), from.State(name))
		}
		set([]byte{countersPrefix}, encoded)
	})
}
