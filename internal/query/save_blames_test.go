package query

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func TestAFileIsBlamedInTheWorktreeWhereItWasEdited(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tax.go")
	if err := os.WriteFile(file, []byte("package tax\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := store.Open(t.TempDir(), zerolog.Nop())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()

	located := event.Event{ID: "located", Kind: event.Located, At: time.Now(), Project: "shop", Checkout: &event.Checkout{Root: t.TempDir()}}
	edited := event.Event{ID: "edited", Kind: event.Edited, At: time.Now(), Project: "shop", Edit: &event.Edit{Op: event.Modify, Path: "tax.go", RealPath: file}}
	if err := s.Append([]event.Event{located, edited}, nil); err != nil {
		t.Fatal(err)
	}

	var files []string
	err = s.Read(func(v *store.View) error {
		q := Query{Service: NewService(project.NewCatalog([]event.Event{located}), "", t.TempDir()), View: v}
		files = q.FilesEditedAfter(0)
		return nil
	})
	if err != nil || !slices.Equal(files, []string{file}) {
		t.Errorf("got %q, %v; want %q", files, err, file)
	}
}
