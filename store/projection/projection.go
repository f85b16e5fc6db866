// Package projection is what an index of the log implements.
//
// Start with [New], which makes a [Projection] of one function, and pass it to
// store.OpenWith. The store gives it every record, in order and in the
// background, and keeps its keys together with the position that they reach.
// A question reads them through store.View.Await.
//
// The log is the truth, so a projection can be thrown away at any time. One that
// is new to a store, or whose version has changed, is built from the first record.
package projection

import (
	"errors"
	"iter"

	"github.com/mindlog/mindlog/store/event"
)

// ErrDamaged has a projection built again, whichever of its methods returns it.
var ErrDamaged = errors.New("an index is damaged")

// A Projection is something derived from the log.
type Projection interface {
	// Name is unique within a store.
	Name() string
	// Version changes whenever the same log would give other keys.
	Version() int
	// Open is called before the first record and after each rest. The index may use
	// keys within its own methods, and within store.View.Use.
	Open(keys Keys) (Index, error)
}

// An Index is an open projection. One goroutine at a time uses it.
type Index interface {
	// Add takes in the next record, which it must not change. An error is tried
	// again later; a record that panics is logged and skipped.
	Add(log Log, record *Record) error
}

// A Buffer is an Index that holds records in memory before it turns them into keys.
type Buffer interface {
	Index
	// Full reports whether it is time to flush.
	Full() bool
	// Flush brings the keys up to date with every record that was added. It is also
	// called for each store.View.Await.
	Flush() error
}

// A Record is one state of an event. Its blobs may be loaded or not: read them
// with Log.Text.
type Record struct {
	event.Event
	// Position rises from each record to the next.
	Position uint64
	// Replaces is the position of the same event's earlier record, or 0. It is only
	// set for Add. A rewrite of the store drops the records that were replaced.
	Replaces uint64
}

// Log reads the log, which may already reach past the record that is being added.
type Log interface {
	// Record returns the record at a position.
	Record(position uint64) (Record, bool)
	// Event returns the latest record of the event with this ID or alias.
	Event(id string) (Record, bool)
	// Text returns the text that a blob stands for.
	Text(blob event.Blob) string
}

// Reader reads a projection's own keys. What it returns must not be changed.
type Reader interface {
	// Get returns nil for a key that has no value.
	Get(key []byte) []byte
	// Scan yields the keys that begin with prefix, with their values, in order. If
	// from is not nil, keys that come before it are left out.
	Scan(prefix, from []byte) iter.Seq2[[]byte, []byte]
	// ScanBackward is Scan from the last key, or from the last that is not after from.
	ScanBackward(prefix, from []byte) iter.Seq2[[]byte, []byte]
}

// Keys is a projection's own storage. A read sees every earlier write, and no
// question or crash sees only some of the writes for one record.
type Keys interface {
	Reader
	// Set keeps value, which must not be changed afterwards. Nil deletes the key.
	Set(key, value []byte)
}

// New returns a projection that keeps nothing in memory.
func New(name string, version int, add func(keys Keys, log Log, record *Record) error) Projection {
	return &function{name: name, version: version, add: add}
}

type function struct {
	name    string
	version int
	add     func(Keys, Log, *Record) error
	keys    Keys
}

func (f function) Name() string                      { return f.name }
func (f function) Version() int                      { return f.version }
func (f function) Add(log Log, record *Record) error { return f.add(f.keys, log, record) }

func (f function) Open(keys Keys) (Index, error) {
	f.keys = keys
	return f, nil
}
