package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/store/internal/badgerfile"
)

const (
	// firstSpareNumber begins the numbers of salvaged blob pages, since a page that
	// was never committed shares its own with the one that took its place.
	firstSpareNumber = 1 << 62
	// lostPositions is how far the head moves on if the newest records may be gone.
	lostPositions = 1 << 20
	// paddedNote is in the folder of a database whose every page is in a value log.
	paddedNote = "PADDED"
)

// A snapshot is the truth of a database at one moment.
type snapshot struct {
	// pages has the record pages in the order of the log.
	pages    []storedPage
	state    map[string][]byte
	counters counters
}

func (v *View) snapshot(after counters) snapshot {
	s := snapshot{pages: v.pagesAfter(after), state: map[string][]byte{}, counters: v.counters()}
	for _, name := range v.StateNames("") {
		value := v.State(name)
		if value != nil {
			s.state[name] = value
		}
	}
	return s
}

func isPage(key []byte) bool {
	return len(key) == 9 && (key[0] == recordPagePrefix || key[0] == blobPagePrefix)
}

// salvage reads a snapshot from the files of a database that Badger cannot open.
// The log's pages are in the value logs. The tables and write-ahead logs add the
// state, and the short pages of the first release.
func salvage(dir string, lost func(error)) (snapshot, error) {
	folder, err := badgerfile.List(dir)
	if err != nil {
		return snapshot{}, err
	}
	s := snapshot{state: map[string][]byte{}}
	short := map[string]storedPage{}
	named := map[string]bool{}
	latest := map[string]badgerfile.Entry{}
	visit := func(e badgerfile.Entry) {
		key := e.Key
		switch {
		case isPage(key) && e.Pointer():
			named[string(key)] = true
		case isPage(key):
			stored := bytes.Clone(e.Value)
			short[string(key)] = storedPage{key[0], number(key[1:]), func() ([]byte, error) { return stored, nil }}
		case (key[0] == statePrefix || key[0] == countersPrefix) && !e.Pointer() && e.Version >= latest[string(key)].Version:
			e.Value = bytes.Clone(e.Value)
			latest[string(key)] = e
		}
	}
	whole := folder.Missing(dir) == nil && len(folder.Tables)+len(folder.WriteAheadLogs) > 0
	for _, table := range folder.Tables {
		whole = badgerfile.ReadTable(table.Path, visit) == nil && whole
	}
	for _, log := range folder.WriteAheadLogs {
		gaps, err := badgerfile.ReadLog(log.Path, visit)
		whole = whole && len(gaps) == 0 && err == nil
	}
	if _, unpadded := os.Stat(filepath.Join(dir, paddedNote)); unpadded != nil && !whole {
		lost(errors.New("whatever short pages the damaged tables held, since the first release kept those nowhere else"))
	}

	var found []storedPage
	for _, log := range folder.ValueLogs {
		pages, gaps, err := readValueLog(log.Path, visit)
		found = append(found, pages...)
		lost(err)
		for _, gap := range gaps {
			lost(fmt.Errorf("bytes %d to %d of %s cannot be read", gap.Start, gap.End, log.Name()))
		}
	}
	for _, p := range found {
		delete(named, p.key())
	}
	for _, key := range slices.Sorted(maps.Keys(named)) {
		lost(fmt.Errorf("page %c%d is gone", key[0], number([]byte(key[1:]))))
	}

	for key, e := range latest {
		if key[0] == countersPrefix {
			_ = json.Unmarshal(e.Value, &s.counters) // without them the log is uncounted
		} else if !e.Deleted() {
			s.state[key[1:]] = e.Value
		}
	}
	s.pages = mergePages(slices.Collect(maps.Values(short)), found)
	return s, nil
}

// addUnlisted adds the pages that are in the value logs of an open database and
// that its tables have lost, as when Badger has compacted a damaged one.
func (s *snapshot) addUnlisted(dir string) error {
	folder, err := badgerfile.List(dir)
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, p := range s.pages {
		listed[p.key()] = true
	}
	newest := map[byte]uint64{recordPagePrefix: s.counters.Head, blobPagePrefix: s.counters.BlobPages}

	var found []storedPage
	for _, log := range folder.ValueLogs {
		pages, _, err := readValueLog(log.Path, func(badgerfile.Entry) {})
		if err != nil {
			return err
		}
		found = append(found, pages...)
	}
	found = slices.DeleteFunc(found, func(p storedPage) bool { return listed[p.key()] || p.number > newest[p.prefix] })
	s.pages = mergePages(s.pages, found)
	return nil
}

// readValueLog lists a value log's pages commit by commit, and visits its other entries.
func readValueLog(path string, visit func(badgerfile.Entry)) (pages []storedPage, gaps []badgerfile.Gap, err error) {
	commits := map[uint64][]storedPage{}
	gaps, err = badgerfile.ReadLog(path, func(e badgerfile.Entry) {
		if isPage(e.Key) {
			commits[e.Version] = append(commits[e.Version], pageIn(path, e))
		} else {
			visit(e)
		}
	})

	for _, version := range slices.Sorted(maps.Keys(commits)) {
		slices.SortFunc(commits[version], byNumber) // Badger writes them in any order
		pages = append(pages, commits[version]...)
	}
	return pages, gaps, err
}

func byNumber(a, b storedPage) int { return cmp.Compare(a.number, b.number) }

func pageIn(path string, e badgerfile.Entry) storedPage {
	offset := e.Offset
	length := len(e.Value)
	return storedPage{e.Key[0], number(e.Key[1:]), func() ([]byte, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stored := make([]byte, length)
		_, err = file.ReadAt(stored, offset)
		return stored, err
	}}
}

// mergePages joins pages that are known to be committed with those found in value
// logs, given in the order of their commits. A crash leaves pages there that never were
// committed; their positions were given out again, and by that they are known.
func mergePages(committed, found []storedPage) []storedPage {
	var blobs, records, sure []storedPage
	for i, p := range found {
		if p.prefix == blobPagePrefix {
			p.number = firstSpareNumber + uint64(i)
			blobs = append(blobs, p)
			continue
		}
		for first := p.firstPosition(); len(records) > 0 && records[len(records)-1].number >= first; {
			records = records[:len(records)-1]
		}
		records = append(records, p)
	}

	for _, p := range slices.SortedFunc(slices.Values(committed), byNumber) {
		if p.prefix == blobPagePrefix {
			blobs = append(blobs, p)
		} else {
			sure = append(sure, p)
		}
	}
	records = slices.DeleteFunc(records, func(p storedPage) bool {
		next, _ := slices.BinarySearchFunc(sure, storedPage{number: p.firstPosition()}, byNumber)
		return next < len(sure) && sure[next].firstPosition() <= p.number
	})
	records = append(records, sure...)
	slices.SortFunc(records, byNumber)
	return append(blobs, records...)
}

func (p storedPage) key() string { return string(numberKey(p.prefix, p.number)) }

// firstPosition of a record page that cannot be read is its last.
func (p storedPage) firstPosition() uint64 {
	page, _ := p.read()
	for _, f := range frames(page) {
		return f.position
	}
	return p.number
}
