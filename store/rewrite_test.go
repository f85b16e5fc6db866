package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/store/event"
)

func dropAll(*event.Event) bool { return false }

func TestAFailedRewriteLeavesTheOldLogInUse(t *testing.T) {
	refused := errors.New("refused")
	for name, c := range map[string]struct {
		// fault is called before each rename, with its number.
		fault   func(n int, from string) error
		restart bool
	}{
		"the first rename": {fault: func(n int, _ string) error { return map[int]error{1: refused}[n] }},
		"the second":       {fault: func(n int, _ string) error { return map[int]error{2: refused}[n] }},
		"and its undoing":  {fault: func(n int, _ string) error { return map[int]error{2: refused, 3: refused}[n] }, restart: true},
		"opening the new": {fault: func(n int, from string) error {
			if n == 2 {
				return os.Remove(filepath.Join(from, "MANIFEST"))
			}
			return nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, want := usedStore(t, false)
			s := openStore(t, dir)
			renames := 0
			renameFolder = func(from, to string) error {
				renames++
				if err := c.fault(renames, from); err != nil {
					return err
				}
				return os.Rename(from, to)
			}
			_, err := s.Rewrite(dropAll)
			renameFolder = disk.Rename
			if err == nil || c.restart != (s.Err() != nil) {
				t.Fatalf("the rewrite gave %v, and the store %v", err, s.Err())
			}
			if c.restart {
				s = openStore(t, dir)
			}

			must(t, s.Append([]event.Event{run("later", "")}, nil))
			must(t, s.Close())
			want["later"] = ""
			if got := mustContents(t, openStore(t, dir)); !maps.Equal(got, want) {
				t.Errorf("%d of %d events are left", len(got), len(want))
			}
			if entries, _ := os.ReadDir(dir); len(entries) != 2 {
				t.Errorf("the store holds %v", entries)
			}
		})
	}
}

func TestACancelledRewriteChangesNothing(t *testing.T) {
	dir, want := usedStore(t, false)
	s := openStore(t, dir)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := s.RewriteContext(ctx, func(*event.Event) bool {
		cancel()
		return false
	})
	if !errors.Is(err, context.Canceled) || !maps.Equal(mustContents(t, s), want) || !s.lacks(nextFolder) {
		t.Errorf("the rewrite gave %v", err)
	}
}

func TestAppendsAndReadsGoOnDuringARewrite(t *testing.T) {
	s := openStore(t, t.TempDir())
	long := strings.Repeat("long ", 100)
	must(t, s.Append([]event.Event{run("gone", long), run("revised", ""), run("kept", "")}, map[string][]byte{"deleted": {1}}))

	// Each is appended while the one before it is being copied.
	follows := map[string]event.Event{"kept": run("revised", long), "second": run("third", "three")}
	_, err := s.Rewrite(func(e *event.Event) bool {
		if e.ID == "kept" {
			batch := []event.Event{follows[e.ID], run("gone too", ""), run("second", "two")}
			for n := range fewRecords {
				batch = append(batch, run(fmt.Sprint("gone ", n), ""))
			}
			must(t, s.Append(batch, map[string][]byte{"deleted": nil}))
		}
		if e.ID == "second" {
			must(t, s.Append([]event.Event{follows[e.ID]}, map[string][]byte{"added": {1}}))
			mustContents(t, s)
		}
		return !strings.HasPrefix(e.ID, "gone")
	})
	must(t, err)

	if got, want := mustContents(t, s), (map[string]string{"revised": long, "kept": "", "second": "two", "third": "three"}); !maps.Equal(got, want) {
		t.Errorf("the store has %.20q", got)
	}
	must(t, s.Read(func(v *View) error {
		if v.State("deleted") != nil || v.State("added") == nil {
			t.Errorf("the states are %q", v.StateNames(""))
		}
		return nil
	}))
	if report, err := s.Verify(); err != nil || report.Records != 4 || len(report.Damage)+len(report.IndexFaults) > 0 {
		t.Errorf("Verify gave %+v, %v", report, err)
	}
}

func TestASlowReaderHoldsUpARewriteAndNobodyElse(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Append([]event.Event{run("a", "")}, nil))
	done := make(chan error)
	must(t, s.Read(func(*View) error {
		go func() {
			_, err := s.Rewrite(nil)
			done <- err
		}()
		for s.readers.TryAcquire(1) { // until the rewrite waits for this reader
			s.readers.Release(1)
			runtime.Gosched()
		}
		mustContents(t, s)
		return s.Append([]event.Event{run("b", "")}, nil)
	}))
	must(t, <-done)
	if got := mustContents(t, s); len(got) != 2 {
		t.Errorf("the store has %q", got)
	}
}

func TestAStoreNoticesThatItsFilesAreGone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("open files cannot be deleted")
	}
	for name, change := range map[string]func(dir, other string) error{
		"deleted":  func(dir, _ string) error { return os.RemoveAll(dir) },
		"replaced": func(dir, other string) error { return errors.Join(os.RemoveAll(dir), os.Rename(other, dir)) },
		"its value log deleted": func(dir, _ string) error {
			return os.Remove(filepath.Join(dir, currentFolder, "000001.vlog"))
		},
	} {
		other, want := usedStore(t, false)
		dir := t.TempDir()
		s := openStore(t, dir)
		must(t, s.Append([]event.Event{run("a", "")}, nil))
		must(t, change(dir, other))
		if err := s.Append([]event.Event{run("b", "")}, nil); !errors.Is(err, ErrReplaced) {
			t.Errorf("%s: Append gave %v", name, err)
		}
		must(t, s.Close())
		if name == "replaced" && !maps.Equal(mustContents(t, openStore(t, dir)), want) {
			t.Error("closing the old store changed the new")
		}
	}
}
