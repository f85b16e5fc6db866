package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
)

// Every question gets a copy of a projection's unsaved keys, so they are kept few.
const (
	maxUnsavedKeys  = 2000
	maxUnsavedBytes = 2 << 20
)

// A keyspace is one projection's keys: those that a view has, under those that
// are not stored yet. So a question about a fresh record waits for no disk.
type keyspace struct {
	// prefix is also the key of the stamp: the version and the position.
	prefix string
	view   *View
	// unsaved has nil for a key that is deleted.
	unsaved map[string][]byte
	size    int
}

func keyspacePrefix(name string) string { return string(projectionPrefix) + name + "\x00" }

// stored leaves room for the stamp beside an empty key.
func (k *keyspace) stored(key []byte) []byte { return slices.Concat([]byte(k.prefix+"k"), key) }

func (k *keyspace) Get(key []byte) []byte {
	if value, ok := k.unsaved[string(key)]; ok {
		return value
	}
	return k.view.get(k.stored(key))
}

func (k *keyspace) Set(key, value []byte) {
	k.unsaved[string(key)] = value
	k.size += len(key) + len(value)
}

func (k *keyspace) Scan(prefix, from []byte) iter.Seq2[[]byte, []byte] {
	return k.scan(prefix, slices.MaxFunc([][]byte{prefix, from}, bytes.Compare), 1)
}

func (k *keyspace) ScanBackward(prefix, from []byte) iter.Seq2[[]byte, []byte] {
	end := slices.Concat(prefix, bytes.Repeat([]byte{0xFF}, 256))
	if from != nil && bytes.Compare(from, end) < 0 {
		end = from
	}
	return k.scan(prefix, end, -1)
}

// scan merges the stored keys with the unsaved. The direction is 1 or -1.
func (k *keyspace) scan(prefix, from []byte, direction int) iter.Seq2[[]byte, []byte] {
	compare := func(a, b string) int { return direction * strings.Compare(a, b) }
	return func(yield func(key, value []byte) bool) {
		var unsaved []string
		for key := range k.unsaved {
			if strings.HasPrefix(key, string(prefix)) && compare(key, string(from)) >= 0 {
				unsaved = append(unsaved, key)
			}
		}
		slices.SortFunc(unsaved, compare)

		it := k.view.txn.NewIterator(badger.IteratorOptions{Prefix: k.stored(prefix), Reverse: direction < 0})
		defer it.Close()
		for it.Seek(k.stored(from)); (it.Valid() || len(unsaved) > 0) && !k.view.cancelled(); {
			var key string
			if it.Valid() {
				key = string(it.Item().Key()[len(k.prefix)+1:])
			}
			var value []byte
			if !it.Valid() || len(unsaved) > 0 && compare(unsaved[0], key) < 0 {
				key = unsaved[0]
			} else {
				value = k.view.value(it.Item())
				it.Next()
			}
			if len(unsaved) > 0 && unsaved[0] == key {
				value = k.unsaved[key]
				unsaved = unsaved[1:]
			}
			if value != nil && !yield([]byte(key), value) {
				return
			}
		}
	}
}

func (k *keyspace) full() bool { return len(k.unsaved) >= maxUnsavedKeys || k.size >= maxUnsavedBytes }

func (k *keyspace) discard() {
	k.unsaved = map[string][]byte{}
	k.size = 0
}

// open returns the position that the stored keys reach. Those of another version,
// or with no stamp, are erased.
func (k *keyspace) open(version int) (position uint64, err error) {
	k.discard()
	if stamp, ok := bytes.CutPrefix(k.view.get([]byte(k.prefix)), binary.AppendVarint(nil, int64(version))); ok {
		return number(stamp), nil
	}
	return 0, k.erase()
}

func (k *keyspace) renewView() {
	k.view.close()
	k.view = k.view.db.newView(context.Background())
}

// commit stores the unsaved keys. If they need several transactions, the stamp
// is absent from the first to the last.
func (k *keyspace) commit(version int, position uint64) error {
	if err := k.view.err; err != nil {
		return err
	}
	if err := checkSpace(k.view.db.dir, k.size); err != nil {
		return err
	}
	err := k.view.db.write(func(set func(key, value []byte)) {
		set([]byte(k.prefix), nil)
		for key, value := range k.unsaved {
			set(k.stored([]byte(key)), value)
		}
		set([]byte(k.prefix), binary.BigEndian.AppendUint64(binary.AppendVarint(nil, int64(version)), position))
	})
	if err == nil {
		k.discard()
		k.renewView()
	}
	return err
}

// erase deletes the stored keys, the stamp first, and any of the first release's
// text index.
func (k *keyspace) erase() error {
	defer k.renewView()
	return k.view.db.write(func(set func(key, value []byte)) {
		for _, prefix := range []string{k.prefix, "c", "m"} {
			for item := range k.view.scan([]byte(prefix), nil) {
				set(item.KeyCopy(nil), nil)
			}
		}
	})
}
