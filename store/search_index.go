package store

import (
	"sync"
	"sync/atomic"

	"github.com/mindlog/mindlog/internal/search"
)

// maxBacklog is how many bytes of records may wait for the next search before
// they are indexed in the background.
const maxBacklog = 512 << 10

// textIndex is the full-text index of one database. Its keys begin with a
// lower-case letter.
//
// It follows the committed log and is no part of any append, so a hook never
// waits for it and a crash costs only the work of catching up again.
type textIndex struct {
	mu sync.Mutex
	// open is nil while the index rests.
	open *search.Index

	// db is set by the first append or search; until then there is nothing to write.
	db         atomic.Pointer[database]
	backlog    atomic.Int64
	following  atomic.Bool
	background sync.WaitGroup
	recent     recentBatches
}

// index notes that a batch is on its way into the log.
func (t *textIndex) index(b *batch) {
	t.db.Store(b.db)
	t.recent.put(b)
	if t.backlog.Add(int64(b.size)) >= maxBacklog && t.following.CompareAndSwap(false, true) {
		t.background.Go(func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			defer t.following.Store(false)
			_ = b.db.catchUp() // the next search meets the same error, and reports it
		})
	}
}

// rest brings the stored index up to date and drops what is held in memory.
// What it cannot write is still in the log.
func (t *textIndex) rest() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if db := t.db.Swap(nil); db != nil && db.catchUp() == nil {
		_ = t.open.Flush()
	}
	t.open = nil
	t.recent.clear()
}

// Close closes the database, after its text index.
func (db *database) Close() error {
	db.text.background.Wait()
	db.text.rest()
	return db.DB.Close()
}

// catchUp indexes the rest of the log. The caller holds the index's lock.
func (db *database) catchUp() (err error) {
	t := &db.text
	if t.open == nil {
		if t.open, err = search.Open(textStorage{db}); err != nil {
			return err
		}
	}
	t.db.Store(db)
	t.backlog.Store(0)
	return db.read(func(v *View) error {
		// With a full disk the index stays in memory, and still answers.
		writable := true
		for item := range v.scan([]byte{recordPagePrefix}, numberKey(recordPagePrefix, t.open.Covered()+1)) {
			last := number(item.Key()[1:])
			if t.open.Covered() < last { // this page proves that the next batch was committed
				for _, document := range t.recent.take(t.open.Covered()) {
					t.open.Add(document)
				}
			}
			if t.open.Covered() < last {
				page, _ := readPage(item)
				for _, f := range frames(page) {
					record, _ := decodeRecord(f)
					t.open.Add(v.document(&record, f.replaces))
				}
			}
			if writable && t.open.NeedsFlush() {
				writable = t.open.Flush() == nil
			}
		}
		v.err = nil // Verify reports damage; the rest of the log can still be searched
		return nil
	})
}

func (v *View) document(r *Record, replaces uint64) search.Document {
	return search.Document{
		Position: r.Position, Replaces: replaces,
		Kind: r.Kind, At: r.At, Project: r.Project, Session: r.Session, Texts: v.searchable(&r.Event),
	}
}

// dropTextIndex deletes the index, so that the next catchUp builds it again.
func (db *database) dropTextIndex() error {
	db.text.open = nil
	var keys []search.Pair
	err := db.read(func(v *View) error {
		for item := range v.scan(nil, []byte{'a'}) {
			keys = append(keys, search.Pair{Key: item.KeyCopy(nil)})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return textStorage{db}.Write(keys)
}

// textStorage keeps the index in Badger.
type textStorage struct{ db *database }

func (s textStorage) Get(key []byte) (value []byte, err error) {
	err = s.db.read(func(v *View) error {
		value = v.get(key)
		return nil
	})
	return value, err
}

func (s textStorage) Write(pairs []search.Pair) error {
	size := 0
	for _, pair := range pairs {
		size += len(pair.Value)
	}
	if err := checkSpace(s.db.dir, size); err != nil {
		return err
	}
	writes := s.db.NewWriteBatch()
	defer writes.Cancel()
	for _, pair := range pairs {
		var err error
		if pair.Value == nil {
			err = writes.Delete(pair.Key)
		} else {
			err = writes.Set(pair.Key, pair.Value)
		}
		if err != nil {
			return err
		}
	}
	return writes.Flush()
}
