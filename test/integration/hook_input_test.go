//go:build unix

package integration

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestAHookActsThoughItsInputStaysOpenAndItsDaemonHoldsNoPipe(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	hook := b.Command(b.Repo("shop", nil), "mindlog", "hook", "generic")
	reading, writing, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reading.Close()
	hook.ExtraFiles = make([]*os.File, 300)
	hook.ExtraFiles[0] = writing
	hook.ExtraFiles[299] = writing
	stdin, err := hook.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}

	_, _ = io.WriteString(stdin, `{"session_id":"s1","kind":"heard","text":"Add sales tax."}`)
	if err := hook.Run(); err != nil {
		t.Fatal(err)
	}
	_ = writing.Close()
	_ = reading.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(reading); err != nil {
		t.Errorf("the daemon keeps its starter's pipe open: %v", err)
	}
	if timeline := b.Timeline(); !slices.Equal(timeline, []string{"heard: Add sales tax."}) {
		t.Errorf("the timeline is %q", timeline)
	}
}

func TestImportFollowsLinkedFoldersOnce(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	moved := b.PastSession(b.Repo("shop", nil)).Prompt("Add sales tax.")
	folder := filepath.Dir(moved.Transcript)
	projects := filepath.Dir(folder)
	elsewhere := filepath.Join(b.Home, "other-disk")
	b.WriteFile(filepath.Join(b.Home, "beside.jsonl"), strings.ReplaceAll(b.ReadFile(moved.Transcript), "sales tax", "nothing"))
	if err := os.Rename(folder, elsewhere); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{
		folder: elsewhere, filepath.Join(projects, "twice"): elsewhere, filepath.Join(projects, "up"): b.Home,
		filepath.Join(elsewhere, "back"): projects, filepath.Join(projects, "self"): "self", filepath.Join(projects, "gone"): "nowhere",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}

	said := b.Run(b.Home, "import", projects)
	if timeline := b.Timeline(); !strings.HasPrefix(said, "Read 1 file ") || !slices.Equal(timeline, []string{"heard: Add sales tax."}) {
		t.Errorf("import said %q, and the timeline is %q", said, timeline)
	}
}
