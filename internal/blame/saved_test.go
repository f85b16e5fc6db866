package blame

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func passage(name string, lines int) (text string) {
	for n := range lines {
		text += fmt.Sprintf("%s%d := computeSomething(%[2]d)\n", name, n)
	}
	return text
}

func (a asker) write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(a.root, path), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// answer is all that is said of some lines, and whether it took a trace.
func (a asker) answer(t *testing.T, start, end int) (said []string, traced bool) {
	t.Helper()
	id := func(e *event.Event) string {
		if e == nil {
			return "-"
		}
		return e.ID
	}
	a.cache.Purge()
	err := a.with(t.Context(), "a.go", func(f *File) error {
		spans, err := f.Spans(start, end)
		for _, s := range spans {
			said = append(said, fmt.Sprintln(s.Start, s.End, s.Lines, s.Kind, id(s.Edit), id(s.SeenIn), id(s.MovedBy), id(s.CutBy), id(f.Replaced(s))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return said, len(a.cache.Outdated.Take()) > 0
}

func TestASavedBlameAnswersAsATraceWouldOrNotAtAll(t *testing.T) {
	top := passage("top", 40)
	pasted := passage("pasted", 6)
	rest := passage("rest", 40)
	draft := top + pasted + rest + "limit := 1\n"
	final := top + pasted + rest + "limit := 2\n"
	other := passage("other", 10)
	const topLine, pastedLine, lastLine = 2, 43, 87

	for name, c := range map[string]struct {
		then func(*testing.T, asker)
		// traced are the lines, of the three, for which the saved blame must not answer.
		traced []int
	}{
		"nothing": {then: func(*testing.T, asker) {}},
		"an edit of an unrelated file": {then: func(t *testing.T, a asker) {
			a.record(t, edit("far", 9, "c.go", "", passage("far", 5)))
		}},
		"a person's change": {traced: []int{topLine}, then: func(t *testing.T, a asker) {
			a.write(t, "a.go", "// Added.\n"+final)
		}},
		"a person's deletion": {traced: []int{topLine}, then: func(t *testing.T, a asker) {
			a.write(t, "a.go", strings.TrimPrefix(final, passage("top", 1)))
		}},
		"the cut that makes it a move": {traced: []int{pastedLine}, then: func(t *testing.T, a asker) {
			a.record(t, edit("cut", 5, "b.go", other+pasted, other))
			a.write(t, "b.go", other)
		}},
		"a related file's going": {traced: []int{pastedLine}, then: func(t *testing.T, a asker) {
			if err := os.Remove(filepath.Join(a.root, "b.go")); err != nil {
				t.Fatal(err)
			}
		}},
		"an older edit's arrival": {traced: []int{topLine, pastedLine, lastLine}, then: func(t *testing.T, a asker) {
			a.record(t, edit("early", 0, "a.go", "", top))
		}},
		"a checkout of a recorded version": {traced: []int{topLine, pastedLine, lastLine}, then: func(t *testing.T, a asker) {
			a.write(t, "a.go", draft)
		}},
		"damage": {traced: []int{topLine, pastedLine, lastLine}, then: func(t *testing.T, a asker) {
			if err := os.Truncate(a.cache.savedPath(Place{a.checkout(nil), "a.go"}), 100); err != nil {
				t.Fatal(err)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAsker(t)
			a.record(t, edit("write", 1, "b.go", other, other+pasted), edit("paste", 2, "a.go", top, draft), edit("limit", 3, "a.go", draft, final))
			a.write(t, "a.go", final)
			a.write(t, "b.go", other+pasted)
			a.read(t, func(checkout Checkout) error {
				return a.cache.Save(t.Context(), checkout, []string{"a.go"}, a.redactor)
			})
			c.then(t, a)

			unsaved := a
			unsaved.cache = NewCache(t.TempDir())
			for _, line := range []int{topLine, pastedLine, lastLine} {
				got, traced := a.answer(t, line-1, line+1)
				want, _ := unsaved.answer(t, line-1, line+1)
				if !slices.Equal(got, want) || traced != slices.Contains(c.traced, line) {
					t.Errorf("around line %d: got %q, traced: %t; want %q", line, got, traced, want)
				}
			}
		})
	}
}
