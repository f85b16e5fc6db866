package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store/event"
)

// storeOfEdits holds edits of ten lines each, spread over a thousand files.
func storeOfEdits(tb testing.TB, count int) *Store {
	s, err := Open(tb.TempDir(), zerolog.Nop())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { s.Close() })
	events := make([]event.Event, count)
	for n := range events {
		var hunk event.Hunk
		for line := range 10 {
			hunk.Lines = append(hunk.Lines, fmt.Sprintf("+\tvalue%d := compute(%d)", n, line))
		}
		events[n] = event.Event{ID: fmt.Sprint(n), Kind: event.Edited, At: time.Unix(int64(n), 0), Project: "shop",
			Edit: &event.Edit{Op: event.Modify, Path: fmt.Sprintf("f%d.go", n%1000), Hunks: []event.Hunk{hunk}}}
	}
	if err := s.Append(events, nil); err != nil {
		tb.Fatal(err)
	}
	return s
}

func pathsShowing(tb testing.TB, s *Store, project string, texts ...string) (paths []string) {
	if err := s.Read(func(v *View) error {
		paths = slices.Concat(v.PathsShowing(project, texts, 8)...)
		return nil
	}); err != nil {
		tb.Fatal(err)
	}
	return paths
}

func TestPathsShowingALine(t *testing.T) {
	s := storeOfEdits(t, 3)
	if got := pathsShowing(t, s, "shop", "value1:=compute(4)", "never written"); !slices.Equal(got, []string{"f1.go"}) {
		t.Errorf("got %q", got)
	}
	if got := pathsShowing(t, s, "other", "value1:=compute(4)"); got != nil {
		t.Errorf("another project gives %q", got)
	}
}

func BenchmarkPathsShowing(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		s := storeOfEdits(b, count)
		b.Run(fmt.Sprint(count, " edits"), func(b *testing.B) {
			for b.Loop() {
				pathsShowing(b, s, "shop", "value1 := compute(4)")
			}
		})
	}
}
