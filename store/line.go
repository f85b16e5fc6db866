package store

import (
	"bytes"
	"container/heap"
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
		field[i], n = byte(n), n>>8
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

// Keys walks a range without reading its records.
func (v *View) Keys(r Range) iter.Seq2[Key, event.Kind] {
	return func(yield func(Key, event.Kind) bool) {
		start, end := r.bounds()
		heads := &lineHeads{backward: r.Backward}
		for _, line := range r.Lines {
			it := v.txn.NewIterator(badger.IteratorOptions{Reverse: r.Backward, Prefix: lineKey(line, Key{})[:1+len(line)]})
			defer it.Close()
			if it.Seek(lineKey(line, start)); it.Valid() {
				heads.iterators = append(heads.iterators, it)
			}
		}
		heap.Init(heads)
		for last := r.Past; heads.Len() > 0 && !v.cancelled(); heads.advance() {
			key, kind := heads.key(0), heads.kind()
			if heads.precedes(end, key) {
				return
			}
			// A rename stands in the lines of both its paths.
			repeated := key == last
			last = key
			if !repeated && (len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind)) && !yield(key, kind) {
				return
			}
		}
	}
}

// bounds gives the first and the last key that the walk may reach.
func (r Range) bounds() (start, end Key) {
	low, high := newKey(r.Since, 0, 0), Key(bytes.Repeat([]byte{0xFF}, len(Key{})))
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

// lineHeads is a heap of iterators, the one whose key comes next on top.
type lineHeads struct {
	iterators []*badger.Iterator
	backward  bool
}

func (h *lineHeads) key(i int) Key { return Key(h.iterators[i].Item().Key()[1+len(Line{}):]) }

func (h *lineHeads) kind() event.Kind {
	if code := int(h.iterators[0].Item().UserMeta()); code < len(kindCodes) {
		return kindCodes[code]
	}
	return ""
}

func (h *lineHeads) precedes(a, b Key) bool {
	if h.backward {
		return a.Compare(b) > 0
	}
	return a.Compare(b) < 0
}

func (h *lineHeads) advance() {
	if h.iterators[0].Next(); h.iterators[0].Valid() {
		heap.Fix(h, 0)
	} else {
		heap.Pop(h)
	}
}

func (h *lineHeads) Len() int           { return len(h.iterators) }
func (h *lineHeads) Less(i, j int) bool { return h.precedes(h.key(i), h.key(j)) }
func (h *lineHeads) Swap(i, j int)      { h.iterators[i], h.iterators[j] = h.iterators[j], h.iterators[i] }
func (h *lineHeads) Push(it any)        { h.iterators = append(h.iterators, it.(*badger.Iterator)) }

func (h *lineHeads) Pop() any {
	h.iterators = h.iterators[:len(h.iterators)-1]
	return nil
}
