package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/store/internal/badgerfile"
)

// ErrDiskFull means that a write was not attempted for lack of space. Badger
// writes through memory maps, where a full disk is a crash and not an error.
var ErrDiskFull = errors.New("the disk is nearly full")

// reserve is the room that Badger may need for flushes and compactions that no
// single write accounts for.
const reserve = 64 << 20

// valueLogThreshold is the size from which a value goes to the value log.
const valueLogThreshold = 1 << 10

// newLogs is the size at which Badger creates its logs. Only on Windows do they
// take that room at once.
const newLogs = 160 << 20

func checkSpace(dir string, needed int) error {
	if runtime.GOOS == "windows" {
		needed += newLogs
	}
	free, err := disk.Free(dir)
	want := uint64(needed) + reserve
	if err == nil && free < want {
		return fmt.Errorf("%w: %s has %d MB free and mindlog needs %d MB; free some space, and waiting events will be recorded",
			ErrDiskFull, dir, free>>20, want>>20)
	}
	return nil
}

// database is one Badger folder, with its cache and the followers of its log.
type database struct {
	*badger.DB
	dir   string
	log   zerolog.Logger
	pages *pageCache
	// latest holds the hash of the newest version of some large texts. It may name
	// one that was never committed, against which nothing then matches.
	latest *lru.Cache[Line, string]
	// witnesses tell whether the folder is still the one that was opened.
	witnesses   []witness
	allowDeltas func() error

	followers     map[string]*follower
	following     sync.WaitGroup
	stopFollowing context.CancelFunc
}

func (s *Store) openDatabase(folder string) (*database, error) {
	dir := filepath.Join(s.dir, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := checkSpace(dir, 0); err != nil {
		return nil, err
	}
	// Badger's defaults are for servers. Pages go to the value log, where no
	// compaction copies them; the tree holds only small index keys.
	settings := badger.DefaultOptions(dir).
		WithLogger(badgerLogger{s.log}).
		WithSyncWrites(true).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithMemTableSize(8 << 20).
		WithNumMemtables(2).
		WithNumCompactors(2).
		WithNumLevelZeroTables(3).
		WithValueThreshold(valueLogThreshold).
		WithVerifyValueChecksum(true).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithValueLogFileSize(64 << 20).
		WithCompression(options.Snappy).
		WithBlockCacheSize(4 << 20)
	if err := badgerfile.Prepare(settings, recordPagePrefix); err != nil {
		return nil, err
	}
	if s.lacks(folder, badger.ManifestFilename) {
		if err := os.WriteFile(s.path(folder, paddedNote), nil, 0o600); err != nil {
			return nil, err
		}
	}
	opened, err := badger.Open(settings)
	if err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}

	witnesses, err := witnessesOf(dir)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}

	db := &database{DB: opened, witnesses: witnesses, allowDeltas: s.allowDeltas,
		dir: dir, log: s.log, pages: newPageCache(), followers: map[string]*follower{}}
	db.latest, _ = lru.New[Line, string](1024) // fails only for a size of 0
	ctx, cancel := context.WithCancel(context.Background())
	db.stopFollowing = cancel
	for _, p := range s.projections {
		db.followers[p.Name()] = newFollower(db, p)
	}
	for _, f := range db.followers { // one may await another, so all are there first
		db.following.Go(func() { f.run(ctx) })
	}
	return db, nil
}

func (db *database) rest() {
	for _, f := range db.followers {
		f.rest()
	}
	db.pages.Purge()
}

// Close closes the database, after its projections.
func (db *database) Close() error {
	db.stopFollowing()
	db.following.Wait()
	if db.check() == nil {
		db.rest()
	}
	return db.discard()
}

// discard closes the database without storing what its projections hold in memory.
// If its files have been replaced it is left open, since Badger would write and
// delete by name among the new ones.
func (db *database) discard() error {
	db.stopFollowing()
	db.following.Wait()
	if db.check() != nil {
		return nil
	}
	return db.DB.Close()
}

// write sets keys, or deletes those whose value is nil, in order and in as few
// transactions as hold them.
func (db *database) write(fill func(set func(key, value []byte))) (err error) {
	if err := db.check(); err != nil {
		return err
	}
	writes := db.NewWriteBatch()
	defer writes.Cancel()
	fill(func(key, value []byte) {
		if err == nil && value == nil {
			err = writes.Delete(key)
		} else if err == nil {
			err = writes.Set(key, value)
		}
	})
	if err != nil {
		return err
	}
	return writes.Flush()
}

func folderSize(dir string) int64 {
	var size int64
	// A file that a compaction removes during the walk no longer counts.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += disk.Used(info)
			}
		}
		return nil
	})
	return size
}

// badgerLogger passes on Badger's warnings and errors, and drops its chatter.
type badgerLogger struct{ log zerolog.Logger }

func (l badgerLogger) Errorf(format string, args ...any) {
	l.log.Error().Str("from", "badger").Msgf(strings.TrimSpace(format), args...)
}

func (l badgerLogger) Warningf(format string, args ...any) {
	l.log.Warn().Str("from", "badger").Msgf(strings.TrimSpace(format), args...)
}

func (badgerLogger) Infof(string, ...any)  {}
func (badgerLogger) Debugf(string, ...any) {}
