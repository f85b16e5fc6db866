package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
)

func everything(string) bool { return true }

func readAll(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Replaying the reported changes must give what is on disk, however quickly
// files and folders are written, moved and put in each other's place.
func TestChangesAddUpToTheDisk(t *testing.T) {
	root, rng := paths.Real(t.TempDir()), rand.New(rand.NewPCG(3, 4))
	anyPath := func() string {
		return filepath.Join(append([]string{root}, strings.Split(fmt.Sprintf("%b", rng.IntN(12)), "")...)...)
	}
	tree, objects := New(root, everything), git.NewObjects(t.Context(), root)
	model := map[string]string{}
	for round := range 600 {
		found, err := tree.Refresh(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range found.Changes {
			old, existed := model[change.Path]
			if existed != (change.Old != nil) || existed && tree.Content(change.Path, change.Old, objects).Text != old {
				t.Fatalf("round %d: %s was %q, not %+v", round, change.Path, old, change.Old)
			}
			if delete(model, change.Path); change.New != nil {
				model[change.Path] = tree.Content(change.Path, change.New, objects).Text
			}
		}
		if disk := readAll(t, root); !maps.Equal(model, disk) {
			t.Fatalf("round %d: the changes give %v, the disk has %v", round, model, disk)
		}
		// Many of these fail, as when a file is in a folder's way.
		for range rng.IntN(4) {
			switch path := anyPath(); rng.IntN(6) {
			case 0:
				_ = os.RemoveAll(path)
			case 1:
				_ = os.Rename(path, anyPath())
			default:
				_ = os.MkdirAll(filepath.Dir(path), 0o700)
				_ = os.WriteFile(path, fmt.Append(nil, rng.IntN(10)), 0o600)
			}
		}
	}
}

func TestATreeThatNeverFinishesIsGivenUp(t *testing.T) {
	tree := New(t.TempDir(), everything)
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	for range 2 * maxStalls {
		if _, err := tree.Refresh(late); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a tree that was given no time is blamed: %v", err)
		}
	}
	for _, want := range []error{context.DeadlineExceeded, context.DeadlineExceeded, ErrTooLarge} {
		if _, err := tree.Refresh(usedUp{late}); !errors.Is(err, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
	}
}

// usedUp is a context whose ample time passes at once, as on a disk that hangs.
type usedUp struct{ context.Context }

func (usedUp) Deadline() (time.Time, bool) { return time.Now().Add(time.Minute), true }
