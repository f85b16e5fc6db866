package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/internal/badgerfile"
)

func noise(random *rand.Rand, size int) string {
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "%x\n", random.Uint64())
	}
	return text.String()
}

// contents gives the text of every event, and the log's error.
func contents(s *Store) (all map[string]string, err error) {
	all = map[string]string{}
	return all, s.Read(func(v *View) error {
		for record := range v.Events(Range{Lines: []Line{ProjectLine("p")}}) {
			v.Load(&record.Event)
			all[record.ID] = record.Text
			for _, blob := range record.Blobs() {
				all[record.ID] += blob.Text
			}
		}
		return nil
	})
}

func mustContents(t *testing.T, s *Store) map[string]string {
	t.Helper()
	all, err := contents(s)
	must(t, err)
	return all
}

// copyStore copies a store as a kill would leave it. An open one's logs are mostly holes.
func copyStore(t *testing.T, from string) (to string) {
	to = t.TempDir()
	room := make([]byte, 1<<20)
	must(t, filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		if err != nil || entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		if entry.Name() == "LOCK" {
			return nil
		}
		file, err := os.Open(path)
		must(t, err)
		defer file.Close()
		info, _ := file.Stat()
		size, _ := file.Read(room)
		must(t, os.WriteFile(target, []byte(strings.TrimRight(string(room[:size]), "\x00")), 0o600))
		return os.Truncate(target, info.Size())
	}))
	return to
}

func sums(t *testing.T, dir string) map[string][32]byte {
	all := map[string][32]byte{}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		all[filepath.Base(path)] = sha256.Sum256(written(t, path))
	}
	return all
}

// written is a file without the zeros that end it.
func written(t *testing.T, path string) []byte {
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	content := make([]byte, 1<<20)
	size, _ := file.Read(content)
	return []byte(strings.TrimRight(string(content[:size]), "\x00"))
}

// usedStore has had three runs, with short and long pages, revisions and deltas.
func usedStore(t *testing.T, killed bool) (dir string, want map[string]string) {
	dir = t.TempDir()
	random := rand.New(rand.NewPCG(7, 7))
	file := noise(random, 20_000)
	for round := range 3 {
		s := openStore(t, dir)
		for n := range 4 {
			id := fmt.Sprint(round, "-", n)
			before := file
			file += noise(random, 40)
			must(t, s.Append([]event.Event{run(id, ""), edit("edit "+id, before, file)}, nil))
			must(t, s.Append([]event.Event{run(id, noise(random, 30<<(2*n)))}, map[string][]byte{"cursor": []byte(id)}))
		}
		want = mustContents(t, s)
		if killed && round == 2 {
			must(t, s.Append(nil, map[string][]byte{"last": {1}})) // damage to the last commit looks like a crash
			return copyStore(t, dir), want
		}
		must(t, s.Close())
	}
	return dir, want
}

var harms = map[string]func(path string, at int64) error{
	"missing": func(path string, _ int64) error { return os.Remove(path) },
	"emptied": func(path string, _ int64) error { return os.Truncate(path, 0) },
	"cut":     os.Truncate,
	"changed": func(path string, at int64) error { return overwrite(path, at, []byte("\xA5\x5A\xA5")) },
	"zeroed":  func(path string, at int64) error { return overwrite(path, at, make([]byte, 64)) },
}

func overwrite(path string, at int64, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(content, at)
	return errors.Join(err, file.Close())
}

// MINDLOG_SWEEP sets another seed.
func TestEachFileDamagedInTurn(t *testing.T) {
	var seed uint64
	_, _ = fmt.Sscan(os.Getenv("MINDLOG_SWEEP"), &seed)
	for _, state := range []string{"closed", "killed"} {
		source, want := usedStore(t, state == "killed")
		paths, _ := filepath.Glob(filepath.Join(source, currentFolder, "*"))
		random := rand.New(rand.NewPCG(seed, 1))
		for _, path := range append(paths, filepath.Join(source, formatFile)) {
			for _, harm := range slices.Sorted(maps.Keys(harms)) {
				at := random.Int64N(int64(len(written(t, path))) + 1)
				t.Run(fmt.Sprintf("%s/%s/%s at %d", state, filepath.Base(path), harm, at), func(t *testing.T) {
					dir := copyStore(t, source)
					must(t, harms[harm](filepath.Join(dir, strings.TrimPrefix(path, source)), at))
					survives(t, dir, want, filepath.Ext(path) != ".vlog")
				})
			}
		}
	}
}

// survives holds a damaged store to its promises: no wrong answer, no loss that is
// not told, nothing deleted, and a rebuild that keeps all that the value logs have.
func survives(t *testing.T, dir string, want map[string]string, whole bool) {
	before := sums(t, filepath.Join(dir, currentFolder))
	s, err := OpenWith(dir, zerolog.Nop())
	must(t, err)
	defer func() { must(t, s.Close()) }()
	refused := s.Err() != nil
	if refused && !maps.Equal(before, sums(t, filepath.Join(dir, currentFolder))) {
		t.Error("a refused store was changed")
	}

	got, readErr := contents(s)
	report, err := s.Verify()
	must(t, err)
	if readErr == nil && !maps.Equal(got, want) {
		t.Errorf("%d of %d events were read, with no error", len(got), len(want))
	}
	if readErr != nil && (!strings.Contains(readErr.Error(), "verify --rebuild") || len(report.Damage) == 0) {
		t.Errorf("reading gave %v, and Verify %+v", readErr, report)
	}

	result, err := s.RewriteContext(t.Context(), nil)
	must(t, err)
	got = mustContents(t, s)
	if same := maps.Equal(got, want); whole && (!same || len(result.Lost) > 0) || !same && len(result.Lost) == 0 {
		t.Errorf("the rebuild kept %d of %d events (whole: %v), and said %+v", len(got), len(want), same, result)
	}
	if (refused || len(result.Lost) > 0) != (len(s.Aside()) == 1) {
		t.Errorf("set aside: %v, after %+v", s.Aside(), result)
	}
	if report, err := s.Verify(); err != nil || len(report.Damage)+len(report.IndexFaults) > 0 {
		t.Errorf("after the rebuild Verify gave %+v, %v", report, err)
	}
}

func TestDamageInAValueLogCostsOnlyItsPage(t *testing.T) {
	for _, killed := range []bool{false, true} {
		dir, want := usedStore(t, killed)
		logs, _ := filepath.Glob(filepath.Join(dir, currentFolder, "*.vlog"))
		var pages []int64
		_, err := badgerfile.ReadLog(logs[len(logs)-1], func(e badgerfile.Entry) {
			if e.Key[0] == recordPagePrefix {
				pages = append(pages, e.Offset)
			}
		})
		must(t, err)
		must(t, overwrite(logs[len(logs)-1], pages[0]+50, []byte("rubbish")))
		s := openStore(t, dir)
		_, err = s.Rewrite(nil)
		must(t, err)

		delete(want, "edit 2-0")
		if got := mustContents(t, s); !maps.Equal(got, want) {
			t.Errorf("killed %v: %d events are left, want %d", killed, len(got), len(want))
		}
	}
}

func TestSalvageKeepsTheMachineTheStateAndTheSequence(t *testing.T) {
	for _, lost := range []string{"MANIFEST", "*.sst"} {
		dir, _ := usedStore(t, false)
		s := openStore(t, dir)
		machine := s.Machine()
		must(t, s.Close())
		paths, _ := filepath.Glob(filepath.Join(dir, currentFolder, lost))
		for _, path := range paths {
			must(t, os.Remove(path))
		}
		if _, err := Open(dir, zerolog.Nop()); !errors.Is(err, ErrDamaged) {
			t.Fatalf("without %s Open gave %v", lost, err)
		}

		s, err := OpenWith(dir, zerolog.Nop())
		must(t, err)
		result, err := s.RewriteContext(t.Context(), nil)
		must(t, err)
		must(t, s.Append([]event.Event{run("new", "")}, nil))
		must(t, s.Read(func(v *View) error {
			next, _ := v.Event("new")
			if next.Machine != machine || next.Seq < lostPositions || result.Uncounted != (lost != "MANIFEST") || !result.Uncounted && string(v.State("cursor")) != "2-3" {
				t.Errorf("without %s: %+v, the cursor %q, and then %+v", lost, result, v.State("cursor"), next)
			}
			return nil
		}))
		must(t, s.Close())
	}
}

func TestSalvageLeavesOutAPageThatWasNeverCommitted(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	must(t, s.Append([]event.Event{run("a", "")}, nil))
	earlier := copyStore(t, dir)
	must(t, s.Append([]event.Event{run("x", strings.Repeat("x", 500)), run("y", ""), run("z", "")}, nil))
	crashed := copyStore(t, dir)
	must(t, os.Rename(filepath.Join(earlier, currentFolder, "00001.mem"), filepath.Join(crashed, currentFolder, "00001.mem")))

	s = openStore(t, crashed)
	must(t, s.Append([]event.Event{run("b", strings.Repeat("b", 500))}, nil))
	want := mustContents(t, s)
	must(t, s.Close())
	must(t, os.Remove(filepath.Join(crashed, currentFolder, "MANIFEST")))
	if len(want) != 2 {
		t.Fatalf("the store has %d events", len(want))
	}
	survives(t, crashed, want, true)
}

// Badger writes the values of one commit in any order.
func TestSalvageKeepsEveryPageOfALargeCommit(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	var events []event.Event
	for n := range 12 {
		e := run(fmt.Sprint(n), "")
		e.Text = strings.Repeat(".", recordPageSize)
		events = append(events, e)
	}
	must(t, s.Append(events, nil))
	want := mustContents(t, s)
	must(t, s.Close())

	must(t, os.Remove(filepath.Join(dir, currentFolder, "MANIFEST")))
	survives(t, dir, want, true)
}

func TestARewriteFindsPagesThatTheTablesHaveLost(t *testing.T) {
	dir, want := usedStore(t, false)
	s := openStore(t, dir)
	must(t, s.db.Update(func(txn *badger.Txn) error {
		return errors.Join(txn.Delete(numberKey(recordPagePrefix, 3)), txn.Delete(numberKey(blobPagePrefix, 1)))
	}))
	damaged, err := s.Rewrite(func(*event.Event) bool { return true })
	must(t, err)
	if got := mustContents(t, s); damaged != 0 || !maps.Equal(got, want) {
		t.Errorf("%d parts are damaged, and %d of %d events are left", damaged, len(got), len(want))
	}
}

func TestATableDamagedUnderAnOpenStoreStopsIt(t *testing.T) {
	dir, want := usedStore(t, false)
	s := openStore(t, dir)
	tables, _ := filepath.Glob(filepath.Join(dir, currentFolder, "*.sst"))
	kept := len(s.db.Tables())
	for _, table := range tables {
		must(t, overwrite(table, 40, []byte("rubbish")))
	}
	if err := s.Tidy(); !errors.Is(err, ErrDamaged) || !errors.Is(s.Append(nil, nil), ErrDamaged) {
		t.Fatalf("with %d damaged tables Tidy gave %v", kept, err)
	}
	must(t, s.Close())
	survives(t, dir, want, true)
}

func TestAnErasureTellsOfDamageUntilARebuild(t *testing.T) {
	dir, _ := usedStore(t, false)
	s := openStore(t, dir)
	spoil := func() {
		must(t, s.db.Update(func(txn *badger.Txn) error { return txn.Set(numberKey(blobPagePrefix, 1), []byte("rubbish")) }))
	}
	keepAll := func(*event.Event) bool { return true }
	spoil()
	for range 2 {
		_, err := s.Rewrite(keepAll)
		must(t, err)
		if report, _ := s.Verify(); len(report.Damage) == 0 || len(s.Aside()) != 0 {
			t.Fatalf("after an erasure Verify gave %+v, and %v is aside", report, s.Aside())
		}
	}

	spoil()
	_, err := s.Rewrite(nil)
	must(t, err)
	if report, _ := s.Verify(); len(report.Damage) != 0 || len(s.Aside()) != 1 {
		t.Fatalf("after a rebuild Verify gave %+v, and %v is aside", report, s.Aside())
	}
	_, err = s.Rewrite(keepAll)
	must(t, err)
	if len(s.Aside()) != 1 {
		t.Error("an erasure deleted the damaged copy unasked")
	}
	must(t, s.RemoveAside())
	if len(s.Aside()) != 0 {
		t.Error("the damaged copy is still there")
	}
}
