package store

import (
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func edit(id, before, after string) event.Event {
	return event.Event{ID: id, Kind: event.Edited, At: epoch, Project: "p", Session: "s",
		Edit: &event.Edit{Op: event.Modify, Path: "lock.json", Before: &event.Blob{Text: before}, After: &event.Blob{Text: after},
			Hunks: []event.Hunk{{Lines: []string{"+changed"}}}}}
}

func blobBytes(t *testing.T, s *Store) (size int) {
	must(t, s.Read(func(v *View) error {
		for item := range v.scan([]byte{blobPagePrefix}, nil) {
			size += len(v.cachedPage(item))
		}
		return nil
	}))
	return size
}

func TestVersionsOfALargeFileCostAboutTheirChanges(t *testing.T) {
	for name, shape := range map[string]func(e *event.Event, n int){
		"both contents":     func(*event.Event, int) {},
		"the new one alone": func(e *event.Event, _ int) { e.Edit.Before = nil },
		"a tool's input": func(e *event.Event, _ int) {
			e.Kind = event.Did
			e.Run = &event.Run{Tool: "Write", Class: event.Editing, Input: *e.Edit.After}
			e.Edit = nil
		},
		"changed in between": func(e *event.Event, n int) { e.Edit.Before.Text += fmt.Sprint("by a person ", n) },
	} {
		t.Run(name, func(t *testing.T) {
			s, random := openStore(t, t.TempDir()), rand.New(rand.NewPCG(3, 3))
			lines := slices.Collect(strings.Lines(noise(random, 100_000)))
			want := map[string]string{}
			var batch []event.Event
			const changes = 100
			for n := range changes {
				before := strings.Join(lines, "")
				lines[random.IntN(len(lines))] = noise(random, 1)
				e := edit(fmt.Sprint(n), before, strings.Join(lines, ""))
				shape(&e, n)
				for _, blob := range e.Blobs() {
					want[e.ID] += blob.Text
				}
				batch = append(batch, e)
				if random.IntN(3) == 0 || n == changes-1 {
					must(t, s.Append(batch, nil))
					batch = nil
				}
				if n == changes/2 && e.Edit != nil {
					s.db.latest.Purge() // as after a restart
				}
			}
			if size := blobBytes(t, s); size > 100_000+300*changes || !maps.Equal(mustContents(t, s), want) {
				t.Errorf("the versions take %d bytes, or do not read back", size)
			}

			// The text that all the others rest on is erased.
			_, err := s.Rewrite(func(e *event.Event) bool { return e.ID != "0" })
			must(t, err)
			delete(want, "0")
			if size := blobBytes(t, s); size > 100_000+300*changes || !maps.Equal(mustContents(t, s), want) {
				t.Errorf("after a rewrite the versions take %d bytes, or do not read back", size)
			}
			must(t, s.Read(func(v *View) error {
				last, _ := v.Event(fmt.Sprint(changes - 1))
				steps := 0
				body, generation, _ := storedBlob(v, slices.MaxFunc(last.Blobs(), func(a, b *event.Blob) int { return len(a.Hash) - len(b.Hash) }).Hash)
				for wanted := bits.OnesCount64(generation); generation > 0; steps++ {
					d, _ := parseDelta(body)
					body, generation, _ = storedBlob(v, d.base)
					if steps >= wanted {
						t.Fatalf("the last version takes over %d steps to read", wanted)
					}
				}
				return nil
			}))
		})
	}
}

func TestAStoreKeepsFormat1UntilItsFirstDelta(t *testing.T) {
	s := openStore(t, t.TempDir())
	large := noise(rand.New(rand.NewPCG(1, 1)), minDeltaText)
	for i, step := range []struct{ before, after, format string }{
		{"", large, "1\n"},
		{large, strings.ToUpper(large), "1\n"},
		{large, large + "more", "2\n"},
	} {
		must(t, s.Append([]event.Event{edit(fmt.Sprint(i), step.before, step.after)}, nil))
		if format, _ := os.ReadFile(s.path(formatFile)); string(format) != step.format {
			t.Errorf("after edit %d the format is %q", i, format)
		}
	}
}
