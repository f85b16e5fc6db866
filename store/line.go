package store

import (
	"bytes"
	"encoding/base64"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/mindlog/mindlog/store/event"
)

// Key is an event's place in its lines: its time, its order, its position.
// Keys compare as bytes.
type Key [16]byte

const (
	timeEnd  = 6
	orderEnd = 11
)

func putNumber(field []byte, n uint64) {
	n = min(n, 1<<(8*len(field))-1)
	for i := len(field) - 1; i >= 0; i-- {
		field[i] = byte(n)
		n >>= 8
	}
}

func number(field []byte) (n uint64) {
	for _, b := range field {
		n = n<<8 | uint64(b)
	}
	return n
}

func newKey(at time.Time, order, position uint64) (k Key) {
	putNumber(k[:timeEnd], uint64(max(at.UnixMilli(), 0)))
	putNumber(k[timeEnd:orderEnd], order)
	putNumber(k[orderEnd:], position)
	return k
}

// At is the event's time.
func (k Key) At() time.Time { return time.UnixMilli(int64(number(k[:timeEnd]))).UTC() }

// Position is where the event's record is in the log.
func (k Key) Position() uint64 { return number(k[orderEnd:]) }

// Compare orders keys as their events are ordered.
func (k Key) Compare(other Key) int { return bytes.Compare(k[:], other[:]) }

// String gives the key in a form that can serve as a cursor.
func (k Key) String() string { return base64.RawURLEncoding.EncodeToString(k[:]) }

// ParseKey reads what String wrote.
func ParseKey(cursor string) (Key, error) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("not a cursor")
	}
	return Key(raw), nil
}

func lineKey(line Line, k Key) []byte {
	return append(append(append(make([]byte, 0, 1+len(line)+len(k)), linePrefix), line[:]...), k[:]...)
}

// Range selects events from one or more lines, merged in time order.
type Range struct {
	Lines []Line
	// Kinds, if not empty, are the only kinds wanted.
	Kinds []event.Kind
	// Backward walks from the newest.
	Backward bool
	// Past, if not zero, starts the walk just past that key.
	Past Key
	// Since and Until, if not zero, are inclusive bounds.
	Since, Until time.Time
}

// Events walks a range.
func (v *View) Events(r Range) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for key := range v.Keys(r) {
			if record, ok := v.Record(key.Position()); !ok || !yield(record) {
				return
			}
		}
	}
}

// Any reports whether a range has an event.
func (v *View) Any(r Range) bool {
	for range v.Keys(r) {
		return true
	}
	return false
}

// Forks gives the marks at which a session, and each that it came from, was forked, the
// nearest first. A mark stands in the session that was forked from.
func (v *View) Forks(session string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		seen := []string{session}
		for {
			fork, ok := v.Event(event.ForkID(seen[len(seen)-1]))
			if !ok || slices.Contains(seen, fork.Session) || !yield(fork) {
				return
			}
			seen = append(seen, fork.Session)
		}
	}
}

// Keys walks a range without reading its records.
func (v *View) Keys(r Range) iter.Seq2[Key, event.Kind] {
	return func(yield func(Key, event.Kind) bool) {
		start, end := r.bounds()
		direction := 1
		if r.Backward {
			direction = -1
		}
		// heads holds each line's iterator, in the order of their next keys.
		var heads []*badger.Iterator
		enqueue := func(it *badger.Iterator) {
			if it.Valid() {
				at, _ := slices.BinarySearchFunc(heads, it, func(a, b *badger.Iterator) int { return direction * keyAt(a).Compare(keyAt(b)) })
				heads = slices.Insert(heads, at, it)
			}
		}
		for _, line := range r.Lines {
			it := v.txn.NewIterator(badger.IteratorOptions{Reverse: r.Backward, Prefix: lineKey(line, Key{})[:1+len(line)]})
			defer it.Close()
			it.Seek(lineKey(line, start))
			enqueue(it)
		}

		for last := r.Past; len(heads) > 0 && !v.cancelled(); {
			it := heads[0]
			key := keyAt(it)
			kind := kindAt(it)
			if direction*key.Compare(end) > 0 {
				return
			}
			// A rename stands in the lines of both its paths.
			repeated := key == last
			last = key
			if !repeated && (len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind)) && !yield(key, kind) {
				return
			}
			it.Next()
			heads = slices.Delete(heads, 0, 1)
			enqueue(it)
		}
	}
}

// bounds gives the first and the last key that the walk may reach.
func (r Range) bounds() (start, end Key) {
	low := newKey(r.Since, 0, 0)
	high := Key(bytes.Repeat([]byte{0xFF}, len(Key{})))
	if !r.Until.IsZero() {
		high = newKey(r.Until, ^uint64(0), ^uint64(0))
	}
	if r.Backward {
		if r.Past != (Key{}) && r.Past.Compare(high) < 0 {
			high = r.Past
		}
		return high, low
	}
	if r.Past.Compare(low) > 0 {
		low = r.Past
	}
	return low, high
}

func keyAt(it *badger.Iterator) Key { return Key(it.Item().Key()[1+len(Line{}):]) }

func kindAt(it *badger.Iterator) event.Kind {
	code := int(it.Item().UserMeta())
	if code < len(kindCodes) {
		return kindCodes[code]
	}
	return ""
}
