package blame

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
)

// asker asks one cache about the files of a folder.
type asker struct {
	cache    *Cache
	log      *store.Store
	redactor *redact.Redactor
	root     string
}

func newAsker(t *testing.T) asker {
	log, err := store.OpenWith(t.TempDir(), zerolog.Nop(), Projection)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { log.Close() })
	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	return asker{NewCache(t.TempDir()), log, redactor, t.TempDir()}
}

func (a asker) checkout(view *store.View) Checkout {
	shop := project.Project{ID: "shop", Root: a.root}
	return Checkout{Scope: project.Scope{Project: shop, Members: []project.Project{shop}}, View: view}
}

func (a asker) with(ctx context.Context, path string, use func(*File) error) error {
	return a.log.Read(func(view *store.View) error { return a.cache.With(ctx, Place{a.checkout(view), path}, a.redactor, use) })
}

func TestATraceIsKeptUntilTheFileChangesOrItsQuestionIsCancelled(t *testing.T) {
	a := newAsker(t)
	trace := func() (kept *provenance.File) {
		if err := a.with(t.Context(), "cart.go", func(f *File) error { kept = f.File; return nil }); err != nil {
			t.Fatal(err)
		}
		return kept
	}
	first := trace()
	if trace() != first {
		t.Error("an unchanged file was traced again")
	}

	if err := os.WriteFile(filepath.Join(a.root, "cart.go"), []byte("package shop\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	second := trace()
	if len(second.Lines()) != 1 {
		t.Errorf("the changed file has the lines %q", second.Lines())
	}

	ctx, cancel := context.WithCancel(t.Context())
	if err := a.with(ctx, "cart.go", func(*File) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled question gave %v", err)
	}
	if trace() == second {
		t.Error("a cancelled question's trace was kept")
	}
}

func TestAQuestionWaitsOnlyForItsOwnFileAndOnlyUntilItEnds(t *testing.T) {
	a := newAsker(t)
	nothing := func(*File) error { return nil }
	err := a.with(t.Context(), "cart.go", func(*File) error {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		if err := a.with(ctx, "cart.go", nothing); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second question about a file in use gave %v", err)
		}
		return a.with(t.Context(), "tax.go", nothing)
	})
	if err != nil {
		t.Fatal(err)
	}
}
