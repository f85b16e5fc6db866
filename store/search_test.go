package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// searchStore is a store with the few calls that these tests need.
type searchStore struct {
	*store.Store
	t testing.TB
}

func openSearchStore(t testing.TB, dir string) searchStore {
	t.Helper()
	s, err := store.Open(dir, zerolog.Nop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return searchStore{s, t}
}

func (s searchStore) add(events ...event.Event) {
	s.t.Helper()
	for i := range events {
		events[i].Project, events[i].Session, events[i].At = "p", "s", time.Unix(1e9, 0)
	}
	if err := s.Append(events, nil); err != nil {
		s.t.Error(err)
	}
}

func (s searchStore) find(query store.Query) (found store.Found) {
	s.t.Helper()
	if err := s.Read(func(v *store.View) (err error) {
		found, err = v.Search(s.t.Context(), query)
		return err
	}); err != nil {
		s.t.Error(err)
	}
	return found
}

func (s searchStore) finds(query string, want ...string) {
	s.t.Helper()
	var ids []string
	for _, hit := range s.find(store.Query{Query: query}).Hits {
		ids = append(ids, hit.ID)
	}
	if slices.Sort(ids); !slices.Equal(ids, want) {
		s.t.Errorf("%q found %q, want %q", query, ids, want)
	}
}

func ranTool(id string, class event.Class, input, output string) event.Event {
	return event.Event{ID: id, Kind: event.Did, Text: input, Run: &event.Run{
		Tool: "Bash", Class: class, Input: event.Blob{Text: input}, Output: event.Blob{Text: output},
	}}
}

func saidWords(id, text string) event.Event { return event.Event{ID: id, Kind: event.Said, Text: text} }

func TestSearchFindsARunOnceByCommandOutputOrEditedPath(t *testing.T) {
	s := openSearchStore(t, t.TempDir())
	s.add(ranTool("run", event.Shell, "make generate", "pending"))
	s.finds("pending", "run")
	s.add(ranTool("run", event.Shell, "make generate", strings.Repeat("compiling\n", 100)+"undefined symbol"),
		event.Event{ID: "e1", Kind: event.Edited, Edit: &event.Edit{Path: "api/generated.go", Did: "run"}},
		event.Event{ID: "e2", Kind: event.Edited, Edit: &event.Edit{From: "old/walrus.go", Path: "api/seal.go", Did: "run"}})
	s.finds("pending")
	for _, query := range []string{"generate", "undefined symbol", "api", "walrus.go", `"api/seal.go"`} {
		s.finds(query, "run")
	}
}

func TestSearchLeavesOutMindlogsOwnWords(t *testing.T) {
	s := openSearchStore(t, t.TempDir())
	s.add(event.Event{ID: "recall", Kind: event.Did, Run: &event.Run{Output: event.Blob{Text: "walrus"}}})
	s.finds("walrus")
	s.add(saidWords("said", "walrus"), ranTool("recall", event.Recall, "walrus", "walrus"),
		event.Event{ID: "nudge", Kind: event.Woke, Cause: event.Nudged, Text: "walrus"},
		event.Event{ID: "mark", Kind: event.Marked, Cause: event.Promised, Text: "walrus"})
	s.finds("walrus", "said")
}

func TestSearchCatchesUpAfterACrash(t *testing.T) {
	dir, crashed := t.TempDir(), t.TempDir()
	s := openSearchStore(t, dir)
	s.add(saidWords("a", "walrus"), saidWords("b", "narwhal"))
	s.Rest()
	s.add(saidWords("b", "walrus"))
	s.finds("walrus", "a", "b")
	// The files of an open store are what a kill leaves. Its logs are mostly holes.
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		target := filepath.Join(crashed, strings.TrimPrefix(path, dir))
		if err != nil || entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		content := make([]byte, 1<<20)
		size, _ := file.Read(content)
		return os.WriteFile(target, content[:size], 0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	s = openSearchStore(t, crashed)
	s.finds("walrus", "a", "b")
	s.finds("narwhal")
}

func TestSearchAfterARewrite(t *testing.T) {
	s := openSearchStore(t, t.TempDir())
	s.add(saidWords("kept", "walrus"), saidWords("gone", "narwhal walrus"))
	s.finds("narwhal", "gone")
	if _, err := s.Rewrite(func(e *event.Event) bool { return e.ID == "kept" }); err != nil {
		t.Fatal(err)
	}
	s.add(saidWords("new", "walrus"))
	s.finds("narwhal")
	s.finds("walrus", "kept", "new")
}

func TestSearchRebuildsADamagedIndex(t *testing.T) {
	for name, key := range map[string]string{"manifest": "Xtext\x00km", "segment": "Xtext\x00kc" + strings.Repeat("\x00", 12)} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := openSearchStore(t, dir)
			s.add(saidWords("a", "walrus"))
			s.Close()
			db, err := badger.Open(badger.DefaultOptions(filepath.Join(dir, "badger")).WithLogger(nil).WithMemTableSize(8 << 20))
			if err != nil {
				t.Fatal(err)
			}
			err = db.Update(func(txn *badger.Txn) error {
				if _, err := txn.Get([]byte(key)); err != nil {
					return err
				}
				return txn.Set([]byte(key), []byte{0xFF})
			})
			if db.Close(); err != nil {
				t.Fatal(err)
			}
			openSearchStore(t, dir).finds("walrus", "a")
		})
	}
}

func TestSearchSeesEveryAppendThatHasReturned(t *testing.T) {
	s := openSearchStore(t, t.TempDir())
	padding := strings.Repeat("enough to be indexed in the background ", 2000)
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for n := range 12 {
				id := fmt.Sprintf("w%dn%d", writer, n)
				s.add(saidWords(id, padding+id))
				if n%4 == writer {
					s.finds(id, id)
					s.Rest()
				}
			}
		})
	}
	writers.Wait()
	if hits := s.find(store.Query{Query: "background"}).Hits; len(hits) != 48 {
		t.Errorf("found %d of 48", len(hits))
	}
}
