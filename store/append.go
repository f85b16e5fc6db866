package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// A transaction holds 15% of a memtable. These bounds keep a batch's keys
// within that, and its pages within a modest amount of memory.
const (
	maxBatchRecords = 1000
	maxBatchBytes   = 8 << 20
)

// recordOverhead is about the memory that a record takes beside its texts.
const recordOverhead = 512

// Append writes events, which must have distinct IDs, and then state: small
// named values that the caller keeps beside the log, where nil deletes. When it
// returns they are on disk. After a crash the state is there only if all the
// events are.
//
// An event whose ID is in the store supersedes the earlier record. One with no
// Machine becomes this machine's, and one with no Order comes after all before it.
// The slices within the events must not be changed afterwards.
func (s *Store) Append(events []event.Event, state map[string][]byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.usable(); err != nil {
		return err
	}
	records := make([]Record, len(events))
	for i := range events {
		records[i].Event = events[i].Clone()
	}
	err := s.db.append(records, state, s.Machine())
	return cmp.Or(s.usable(), err) // what went to deleted files is not on disk
}

// append commits records in as many batches as they need. A record with no
// position gets the next one.
func (db *database) append(records []Record, state map[string][]byte, machine string) error {
	for limit := maxBatchRecords; ; {
		var count, size int
		for ; count < min(len(records), limit) && size < maxBatchBytes; count++ {
			size += records[count].Size()
		}
		last := count == len(records)
		b := &batch{db: db, machine: machine, size: size}
		if last {
			b.state = state
		}
		err := b.commit(records[:count])
		if errors.Is(err, badger.ErrTxnTooBig) && count > 1 {
			limit = count / 2
			continue
		}
		if err != nil || last {
			return err
		}
		crashpoint.Here("between-batches")
		records = records[count:]
	}
}

// batch is one transaction in the making.
type batch struct {
	db      *database
	machine string
	state   map[string][]byte
	size    int

	txn *badger.Txn
	// before is the store as it was before this batch.
	before   *View
	counters counters
	// fresh holds the batch's records, their blobs loaded.
	fresh    freshBatch
	sessions map[string]*Session
	newBlobs map[string]version
	hasDelta bool

	recordPage, blobPage []byte
	pages                []newPage
	err                  error
}

type newPage struct{ key, content []byte }

func (b *batch) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *batch) set(key, value []byte) { b.fail(b.txn.Set(key, value)) }

func (b *batch) setJSON(key []byte, value any) {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	b.fail(err)
	b.set(key, encoded)
}

func (b *batch) commit(records []Record) error {
	if err := errors.Join(b.db.check(), checkSpace(b.db.dir, b.size)); err != nil {
		return err
	}
	b.txn = b.db.NewTransaction(true)
	defer b.txn.Discard()
	if err := b.db.read(context.Background(), func(before *View) error { return b.fill(before, records) }); err != nil {
		return err
	}
	if b.hasDelta {
		if err := b.db.allowDeltas(); err != nil {
			return err
		}
	}
	crashpoint.Here("batch-filled")
	if err := b.txn.Commit(); err != nil {
		return fmt.Errorf("commit to the store: %w", err)
	}
	for _, f := range b.db.followers {
		f.offer(b.fresh)
	}
	return nil
}

func (b *batch) fill(before *View, records []Record) error {
	b.before = before
	b.counters = before.counters()
	b.sessions = map[string]*Session{}
	b.newBlobs = map[string]version{}
	b.fresh = freshBatch{after: b.counters.Head, records: make([]projection.Record, 0, len(records)), size: b.size + recordOverhead*len(records)}
	for i := range records {
		b.add(Record{records[i].Clone(), records[i].Position})
	}
	b.closeRecordPage()
	b.closeBlobPage()

	var compressing sync.WaitGroup
	compressing.Go(func() {
		for i := range b.pages {
			b.pages[i].content = compress(b.pages[i].content)
		}
	})
	for _, r := range b.fresh.records {
		b.index(&Record{r.Event, r.Position}, r.Replaces)
	}
	compressing.Wait()

	for _, page := range b.pages {
		b.set(page.key, page.content)
	}
	for id, session := range b.sessions {
		b.setJSON(nameKey(sessionPrefix, id), session)
	}
	for name, value := range b.state {
		if value == nil {
			b.fail(b.txn.Delete(nameKey(statePrefix, name)))
		} else {
			b.set(nameKey(statePrefix, name), value)
		}
	}
	b.setJSON([]byte{countersPrefix}, b.counters)
	return b.err
}

// add stamps a record and puts it and its blobs into the batch's pages.
func (b *batch) add(r Record) {
	if r.Position == 0 {
		r.Position = b.counters.Head + 1
	}
	b.counters.Head = r.Position
	if r.Machine == "" {
		r.Machine = b.machine
		r.Seq = r.Position
	}
	if r.Order == 0 {
		r.Order = r.Position
	}
	r.At = r.Key().At()
	b.before.Load(&r.Event)

	replaces := b.before.position(r.ID)
	b.fresh.records = append(b.fresh.records, projection.Record{Event: r.Event, Position: r.Position, Replaces: replaces})

	stored := r.Clone()
	b.putBlobs(&stored)
	body, err := json.Marshal(&stored, jsontext.AllowInvalidUTF8(true))
	b.fail(err)
	b.recordPage = appendFrame(b.recordPage, r.Position, replaces, body)
	if len(b.recordPage) >= recordPageSize {
		b.closeRecordPage()
	}
}

func (b *batch) closeRecordPage() {
	if len(b.recordPage) > 0 {
		b.pages = append(b.pages, newPage{numberKey(recordPagePrefix, b.counters.Head), b.recordPage})
		b.recordPage = nil
	}
}
