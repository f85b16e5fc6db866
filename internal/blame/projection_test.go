package blame

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func edit(id string, minute int, path, before, after string) event.Event {
	return event.Event{ID: id, Kind: event.Edited, Project: "shop", Session: "s", At: monday.Add(time.Duration(minute) * time.Minute),
		Edit: &event.Edit{Op: event.Modify, Path: path, Before: &event.Blob{Text: before}, After: &event.Blob{Text: after}, Hunks: provenance.Diff(before, after)}}
}

func (a asker) record(t *testing.T, events ...event.Event) {
	t.Helper()
	if err := a.log.Append(events, nil); err != nil {
		t.Fatal(err)
	}
}

func (a asker) read(t *testing.T, read func(Checkout) error) {
	t.Helper()
	if err := a.log.Read(func(view *store.View) error { return read(a.checkout(view)) }); err != nil {
		t.Fatal(err)
	}
}

func authors(t *testing.T, f *File) (ids []string) {
	t.Helper()
	spans, err := f.AllSpans()
	if err != nil {
		t.Fatal(err)
	}
	for _, span := range spans {
		id := "-"
		if span.Edit != nil {
			id = span.Edit.ID
		}
		ids = append(ids, id)
	}
	return ids
}

func TestTheProjectionFollowsLateAndReplacedRecords(t *testing.T) {
	a := newAsker(t)
	header := "// " + strings.Repeat("long enough to be stored apart ", 20) + "\n"
	if err := os.WriteFile(filepath.Join(a.root, "a.go"), []byte(header+"one()\ntwo()\nbyHand()\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect := func(want ...string) {
		t.Helper()
		err := a.with(t.Context(), "a.go", func(f *File) error {
			if got := authors(t, f); !slices.Equal(got, want) {
				t.Errorf("the authors are %q, not %q", got, want)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}

	a.record(t, edit("second", 2, "a.go", header+"one()\n", header+"one()\ntwo()\n"))
	expect("-", "second", "-")
	a.record(t, edit("first", 1, "a.go", header, header+"one()\n"))
	expect("-", "first", "second", "-")
	a.record(t, edit("first", 1, "b.go", "", "other()\n"))
	expect("-", "second", "-")
}

func TestTheLineIndexLosesNothingAsItGrows(t *testing.T) {
	a := newAsker(t)
	line := func(file, n int) string { return fmt.Sprintf("\tvalue%d := compute(%d)", file, n) }
	for file := range 50 {
		text := "if err != nil {\n"
		for n := range 40 {
			text += line(file, n) + "\n"
		}
		a.record(t, edit(fmt.Sprint(file), file, fmt.Sprint(file, ".go"), "", text))

		a.read(t, func(c Checkout) error {
			search := c.searchLines()
			for earlier := range file + 1 {
				if got := search.pathsShowing(strings.ReplaceAll(line(earlier, file%40), " ", "")); !slices.Equal(got, []string{fmt.Sprint(earlier, ".go")}) {
					t.Fatalf("after %d files, a line of file %d is shown by %q", file+1, earlier, got)
				}
			}
			if got := search.pathsShowing("if err != nil {"); len(got) != min(file+1, maxPaths) {
				t.Fatalf("after %d files, their common line is shown by %d", file+1, len(got))
			}
			return nil
		})
	}
}

func TestAVersionIsNotCreditedToLaterEdits(t *testing.T) {
	a := newAsker(t)
	a.record(t,
		edit("first", 1, "a.go", "start()\n", "start()\none()\n"),
		edit("later", 9, "a.go", "start()\none()\n", "start()\none()\ntwo()\n"))
	a.read(t, func(c Checkout) error {
		tracer := VersionTracer{Checkout: c, Redactor: a.redactor, Version: Version{At: monday.Add(time.Minute)}}
		defer tracer.Close()
		f, err := tracer.Trace(t.Context(), "a.go", []byte("start()\r\none()\r\ntwo()\r\n"))
		if err == nil && !slices.Equal(authors(t, f), []string{"-", "first", "-"}) {
			t.Errorf("the authors are %q", authors(t, f))
		}
		return err
	})
}
