package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"github.com/dgraph-io/badger/v4"
	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// Record is an event and its place in this store's log.
type Record struct {
	event.Event
	// Position rises with each record, from 1, and is kept by Rewrite.
	Position uint64
}

// Key is the record's place in its lines.
func (r *Record) Key() Key { return newKey(r.At, r.Order, r.Position) }

// View is the store at one moment, for one goroutine. A read that fails gives
// nothing, and its error is kept for Read to return.
type View struct {
	ctx context.Context
	db  *database
	txn *badger.Txn
	// pageFinder is kept between reads, since making an iterator costs more than a seek.
	pageFinder *badger.Iterator
	// awaited heads the list of what Await has returned. A map would make View incomparable.
	awaited *Projected
	err     error
}

// Read calls read with a view that lasts until it returns. It must not call the
// store's own methods, which may be waiting for it to end.
func (s *Store) Read(read func(*View) error) error {
	return s.ReadContext(context.Background(), read)
}

// ReadContext is Read with a view whose walks stop when ctx ends. It then returns
// the context's error.
func (s *Store) ReadContext(ctx context.Context, read func(*View) error) error {
	if err := s.readers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.readers.Release(1)
	if err := s.usable(); err != nil {
		return err
	}
	return s.db.read(ctx, read)
}

func (db *database) read(ctx context.Context, read func(*View) error) error {
	v := db.newView(ctx)
	defer v.close()

	err := read(v)
	failure := v.Err()
	switch {
	case failure == nil:
		return err
	case errors.Is(failure, ctx.Err()):
		return ctx.Err()
	default:
		return fmt.Errorf(`part of the store is damaged ("mindlog verify" tells more, and "mindlog verify --rebuild" keeps the rest): %w`, failure)
	}
}

func (db *database) newView(ctx context.Context) *View {
	return &View{ctx: ctx, db: db, txn: db.NewTransaction(false)}
}

func (v *View) close() {
	for p := v.awaited; p != nil; p = p.earlier {
		p.View.close()
	}
	if v.pageFinder != nil {
		v.pageFinder.Close()
	}
	v.txn.Discard()
}

// Err is why a read has failed or a walk has stopped short. While it is nil, what
// was read is whole and fit to be cached.
func (v *View) Err() error {
	for p := v.awaited; p != nil; p = p.earlier {
		v.fail(p.View.Err())
	}
	return v.err
}

func (v *View) cancelled() bool {
	err := v.ctx.Err()
	v.fail(err)
	return err != nil
}

func (v *View) fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

// get returns a key's value, or nil.
func (v *View) get(key []byte) []byte {
	item, err := v.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	}
	if err != nil {
		v.fail(err)
		return nil
	}
	return v.value(item)
}

func (v *View) value(item *badger.Item) (value []byte) {
	v.fail(readValue(item, func(stored []byte) { value = append([]byte{}, stored...) }))
	return value
}

var errLostValue = errors.New("a value log has lost it")

// readValue is item.Value, which gives nothing, and no error, for a value that it cannot read.
func readValue(item *badger.Item, use func([]byte)) error {
	return item.Value(func(value []byte) error {
		if len(value) == 0 && item.ValueSize() > 0 {
			return errLostValue
		}
		use(value)
		return nil
	})
}

func (v *View) getJSON(key []byte, into any) bool {
	value := v.get(key)
	if value != nil {
		v.fail(json.Unmarshal(value, into))
	}
	return value != nil
}

// scan yields the items whose keys begin with prefix, from the key start on.
func (v *View) scan(prefix, start []byte) iter.Seq[*badger.Item] {
	return func(yield func(*badger.Item) bool) {
		it := v.txn.NewIterator(badger.IteratorOptions{Prefix: prefix})
		defer it.Close()
		for it.Seek(start); it.Valid() && !v.cancelled(); it.Next() {
			if !yield(it.Item()) {
				return
			}
		}
	}
}

// names lists the rest of each key that begins with prefix.
func (v *View) names(prefix []byte) []string {
	var names []string
	for item := range v.scan(prefix, prefix) {
		names = append(names, string(item.Key()[len(prefix):]))
	}
	return names
}

func readPage(item *badger.Item) (page []byte, err error) {
	err = item.Value(func(stored []byte) error {
		page, err = decompress(stored)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("page %c%d: %w", item.Key()[0], number(item.Key()[1:]), err)
	}
	return page, nil
}

func (v *View) cachedPage(item *badger.Item) []byte {
	page, cached := v.db.pages.Get(string(item.Key()))
	if !cached {
		var err error
		if page, err = readPage(item); err != nil {
			v.fail(err)
			return nil
		}
		v.db.pages.put(item.Key(), page)
	}
	return page
}

func decodeRecord(f frame) (Record, error) {
	record := Record{Position: f.position}
	if err := json.Unmarshal(f.body, &record.Event); err != nil {
		return record, fmt.Errorf("record %d: %w", f.position, err)
	}
	return record, nil
}

// readRecords returns what can be read of a page.
func readRecords(item *badger.Item) (records []projection.Record) {
	page, _ := readPage(item)
	for _, f := range frames(page) {
		if record, err := decodeRecord(f); err == nil {
			records = append(records, projection.Record{Event: record.Event, Position: f.position, Replaces: f.replaces})
		}
	}
	return records
}

// Record returns the record at a position that an index gave.
func (v *View) Record(position uint64) (Record, bool) {
	if v.pageFinder == nil {
		v.pageFinder = v.txn.NewIterator(badger.IteratorOptions{Prefix: []byte{recordPagePrefix}})
	}
	v.pageFinder.Seek(numberKey(recordPagePrefix, position))
	if v.pageFinder.Valid() {
		for _, f := range frames(v.cachedPage(v.pageFinder.Item())) {
			if f.position == position {
				record, err := decodeRecord(f)
				v.fail(err)
				return record, err == nil
			}
		}
	}
	v.fail(fmt.Errorf("record %d is missing", position))
	return Record{}, false
}

// position gives the place of an event's latest record, or 0.
func (v *View) position(id string) uint64 {
	position, _ := binary.Uvarint(v.get(nameKey(idPrefix, id)))
	return position
}

// Event returns the latest record of the event with this ID or alias.
func (v *View) Event(id string) (Record, bool) {
	position := v.position(id)
	if position != 0 {
		return v.Record(position)
	}
	return Record{}, false
}

// IDsBeginning lists up to limit ids and aliases that begin with prefix.
func (v *View) IDsBeginning(prefix string, limit int) (ids []string) {
	start := nameKey(idPrefix, prefix)
	for item := range v.scan(start, start) {
		ids = append(ids, string(item.Key()[1:]))
		if len(ids) >= limit {
			break
		}
	}
	return ids
}

// Log yields, in the order written, the latest record of each event, where
// that record's position is above after.
func (v *View) Log(after uint64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for item := range v.scan([]byte{recordPagePrefix}, numberKey(recordPagePrefix, after+1)) {
			page, err := readPage(item)
			v.fail(err)
			for _, f := range frames(page) {
				if f.position <= after {
					continue
				}
				record, err := decodeRecord(f)
				v.fail(err)
				if err == nil && v.position(record.ID) == f.position && !yield(record) {
					return
				}
			}
		}
	}
}

// State returns what Append was given under this name, or nil.
func (v *View) State(name string) []byte { return v.get(nameKey(statePrefix, name)) }

// StateNames lists the rest of each state's name that begins with prefix.
func (v *View) StateNames(prefix string) []string { return v.names(nameKey(statePrefix, prefix)) }

// Projects lists the identity of every project that has an event.
func (v *View) Projects() []string { return v.names([]byte{projectPrefix}) }

// Paths lists the paths that have an edit in a project.
func (v *View) Paths(project string) []string { return v.names(pathKey(project, "")) }
