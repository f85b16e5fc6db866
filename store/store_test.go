package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store/event"
)

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, zerolog.Nop())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func run(id, output string) event.Event {
	return event.Event{ID: id, Kind: event.Did, At: epoch, Project: "p", Session: "s", Run: &event.Run{Tool: "Bash", Output: event.Blob{Text: output}}}
}

func idsIn(t *testing.T, s *Store, r Range) (ids []string) {
	t.Helper()
	must(t, s.Read(func(v *View) error {
		for record := range v.Events(r) {
			ids = append(ids, record.ID)
		}
		return nil
	}))
	return ids
}

// Random appends, revisions and rewrites are checked against a sorted slice.
func TestRangesAgreeWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := openStore(t, t.TempDir())
	var model []event.Event
	for round := range 40 {
		var batch []event.Event
		for _, n := range random.Perm(300)[:1+random.IntN(20)] {
			e := event.Event{ID: fmt.Sprint("e", n), Kind: []event.Kind{event.Heard, event.Said}[n%2], Text: "words",
				At: epoch.Add(time.Duration(random.IntN(30)) * time.Second), Project: fmt.Sprint("p", n%3)}
			model = append(slices.DeleteFunc(model, func(old event.Event) bool { return old.ID == e.ID }), e)
			batch = append(batch, e)
		}
		must(t, s.Append(batch, nil))
		if round%15 == 14 {
			doomed := func(e event.Event) bool { return strings.HasSuffix(e.ID, "7") }
			model = slices.DeleteFunc(model, doomed)
			_, err := s.Rewrite(func(e *event.Event) bool { return !doomed(*e) })
			must(t, err)
		}

		r := Range{Lines: []Line{ProjectLine("p0"), ProjectLine("p2")}, Kinds: []event.Kind{event.Said}, Backward: round%2 == 0,
			Since: epoch.Add(time.Duration(random.IntN(10)) * time.Second), Until: epoch.Add(time.Duration(20+random.IntN(10)) * time.Second)}
		var want []string
		for _, e := range slices.SortedStableFunc(slices.Values(model), func(a, b event.Event) int { return a.At.Compare(b.At) }) {
			if e.Project != "p1" && e.Kind == event.Said && !e.At.Before(r.Since) && !e.At.After(r.Until) {
				want = append(want, e.ID)
			}
		}
		if r.Backward {
			slices.Reverse(want)
		}
		if got := idsIn(t, s, r); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
		if len(want) > 0 {
			must(t, s.Read(func(v *View) error {
				middle, _ := v.Event(want[len(want)/2])
				r.Past = middle.Key()
				return nil
			}))
			if got := idsIn(t, s, r); !slices.Equal(got, want[len(want)/2+1:]) {
				t.Fatalf("round %d, from the middle: got %v of %v", round, got, want)
			}
		}
	}
	if report, err := s.Verify(); err != nil || report.Records != len(model) || len(report.Damage)+len(report.IndexFaults) > 0 {
		t.Errorf("Verify gave %+v, %v", report, err)
	}
}

func TestASharedBlobIsStoredOnceAndOutlivesOneOwner(t *testing.T) {
	s := openStore(t, t.TempDir())
	shared, own := strings.Repeat("shared ", 100), strings.Repeat("own ", 100)
	must(t, s.Append([]event.Event{run("a", shared), run("b", own)}, nil))
	must(t, s.Append([]event.Event{run("c", shared)}, map[string][]byte{"cursor": []byte("7")}))
	if report, _ := s.Verify(); report.Blobs != 2 {
		t.Errorf("%d blobs are stored", report.Blobs)
	}
	_, err := s.Rewrite(func(e *event.Event) bool { return e.ID == "c" })
	must(t, err)
	must(t, s.Read(func(v *View) error {
		kept, _ := v.Event("c")
		if v.Text(kept.Run.Output) != shared || v.HasBlob(event.Blob{Text: own}.Address()) || kept.Position != 3 || string(v.State("cursor")) != "7" {
			t.Errorf("after the rewrite the record is %+v", kept)
		}
		return nil
	}))
}

func TestSequenceNumbersAreNeverGivenOutTwice(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Append([]event.Event{run("a", ""), run("b", "")}, nil))
	_, err := s.Rewrite(func(*event.Event) bool { return false })
	must(t, err)
	must(t, s.Append([]event.Event{run("c", "")}, nil))
	must(t, s.Read(func(v *View) error {
		if c, _ := v.Event("c"); c.Seq <= 2 || c.Machine != s.Machine() {
			t.Errorf("the next event is %+v", c)
		}
		return nil
	}))
}

func TestRewriteMakesEveryIndexFromThePagesAlone(t *testing.T) {
	s := openStore(t, t.TempDir())
	output := strings.Repeat("output ", 100)
	must(t, s.Append([]event.Event{run("a", ""), run("b", "")}, nil))
	must(t, s.Append([]event.Event{run("a", output)}, nil))
	must(t, s.db.DropPrefix([]byte{idPrefix}, []byte{blobPrefix}, []byte{linePrefix}, []byte{sessionPrefix}, []byte{projectPrefix}))
	if report, _ := s.Verify(); len(report.IndexFaults) != 2 || len(report.Damage) != 0 {
		t.Errorf("Verify gave %+v", report)
	}

	damaged, err := s.Rewrite(nil)
	must(t, err)
	if got := idsIn(t, s, Range{Lines: []Line{SessionLine("s")}}); damaged != 0 || !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("%d damaged, and the session has %v", damaged, got)
	}
	must(t, s.Read(func(v *View) error {
		if a, _ := v.Event("a"); v.Text(a.Run.Output) != output {
			t.Error("the blob was lost")
		}
		return nil
	}))
}

func TestADamagedPageCostsOnlyWhatItHeld(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Append([]event.Event{run("lost", "")}, nil))
	must(t, s.Append([]event.Event{run("without output", strings.Repeat("x", 1000)), run("whole", "short")}, nil))
	must(t, s.db.Update(func(txn *badger.Txn) error {
		must(t, txn.Set(numberKey(recordPagePrefix, 1), []byte("rubbish")))
		return txn.Set(numberKey(blobPagePrefix, 1), []byte("rubbish"))
	}))
	s.Rest()
	if err := s.Read(func(v *View) error { v.Event("lost"); return nil }); err == nil || !strings.Contains(err.Error(), "mindlog verify") {
		t.Errorf("reading the damaged record gave %v", err)
	}
	if report, _ := s.Verify(); len(report.Damage) != 3 {
		t.Errorf("Verify gave %+v", report)
	}

	_, err := s.Rewrite(nil)
	must(t, err)
	report, _ := s.Verify()
	if got := idsIn(t, s, Range{Lines: []Line{ProjectLine("p")}}); !slices.Equal(got, []string{"without output", "whole"}) || len(report.Damage)+len(report.IndexFaults) > 0 {
		t.Errorf("the rewrite kept %v, and Verify gave %+v", got, report)
	}
}

func TestAFormatFileThatIsNoNumberIsNamed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "FORMAT"), []byte("one"), 0o600))
	if _, err := Open(dir, zerolog.Nop()); err == nil || !strings.Contains(err.Error(), "FORMAT should hold a format number") {
		t.Errorf("Open gave %v", err)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(appendFrame(appendFrame(nil, 1, 0, "first"), 2, 1, "second"))
	f.Fuzz(func(t *testing.T, page []byte) {
		for offset, frame := range frames(page) {
			if string(page[offset:offset+len(frame.body)]) != string(frame.body) {
				t.Errorf("the body is not at offset %d", offset)
			}
		}
	})
}

func TestTidyGathersAStoreOfManyFiles(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	must(t, s.Append([]event.Event{run("a", "")}, nil))
	countAfterTidy := func(extra int) int {
		for n := range extra {
			must(t, os.WriteFile(filepath.Join(dir, currentFolder, fmt.Sprint("extra", n)), nil, 0o600))
		}
		must(t, s.Tidy())
		files, _ := os.ReadDir(filepath.Join(dir, currentFolder))
		return len(files)
	}
	few, many := countAfterTidy(100), countAfterTidy(300)
	if kept := idsIn(t, s, Range{Lines: []Line{SessionLine("s")}}); few < 100 || many > 20 || len(kept) != 1 {
		t.Errorf("100 files became %d and 300 became %d, and the store has %v", few, many, kept)
	}
}

func TestTidyMovesTheFirstReleasesPagesOutOfTheTables(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../test/integration/testdata/format1/store")))
	s := openStore(t, dir)
	must(t, s.Tidy())
	must(t, s.Close())
	tables, _ := filepath.Glob(filepath.Join(dir, currentFolder, "*.sst"))
	for _, table := range tables {
		must(t, os.Remove(table))
	}

	s, err := OpenWith(dir, zerolog.Nop())
	must(t, err)
	defer s.Close()
	damaged, err := s.Rewrite(nil)
	if report, _ := s.Verify(); err != nil || damaged != 0 || report.Records != 18 {
		t.Errorf("the rebuild gave %d, %v, and then Verify %+v", damaged, err, report)
	}
}
