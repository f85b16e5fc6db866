package integration

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

func useStore(t *testing.T, box *testbox.Box, fixture string) (dir string) {
	t.Helper()
	dir = filepath.Join(box.Data, "store")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", fixture))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func randomLines(n int) (lines []string) {
	for range n {
		lines = append(lines, rand.Text()+"\n")
	}
	return lines
}

// Each fixture is the store of testdata/format1, which has 18 records, with one
// file harmed. That release kept short pages in its tables.
func TestDamagedStoresAreLeftAloneUntilTheyAreSalvaged(t *testing.T) {
	t.Parallel()
	for fixture, want := range map[string]struct {
		fault   string
		records int
		lost    string
	}{
		"cut-manifest":      {"MANIFEST is cut short", 18, ""},
		"missing-manifest":  {"MANIFEST is missing", 18, ""},
		"changed-manifest":  {"MANIFEST cannot be read", 18, ""},
		"cut-table":         {"000002.sst is cut short", 18, "short pages"},
		"changed-table":     {"000002.sst fails its checksum", 2, "short pages"},
		"missing-table":     {"000002.sst is missing", 2, "short pages"},
		"missing-value-log": {"000002.vlog is missing", 18, "page P2 is gone"},
	} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			box := testbox.New(t)
			dir := useStore(t, box, filepath.Join("damaged", fixture))
			before := fingerprints(t, dir)

			repo := box.Repo("shop", nil)
			s := box.Session(repo).Prompt("While it is damaged.")
			call := s.Bash("echo 'rate = 800' > rate.txt")
			wantAllIn(t, box.Try(repo, "", "log").Stderr, want.fault, "mindlog verify --rebuild")
			wantAllIn(t, box.Run(repo, "status"), want.fault)
			if verified := box.Try(repo, "", "verify"); verified.Code != 1 || !strings.Contains(verified.Stdout, want.fault) {
				t.Errorf("verify gave %+v", verified)
			}
			box.Run(repo, "stop")
			if !maps.Equal(before, fingerprints(t, dir)) {
				t.Error("the damaged store was changed")
			}

			rebuilt := testbox.JSON[api.Verified](box, repo, "verify", "--rebuild")
			lost := strings.Join(rebuilt.Lost, "\n")
			if !rebuilt.OK || rebuilt.Records != want.records || !strings.Contains(lost, want.lost) || want.lost == "" && lost != "" || len(rebuilt.Aside) != 1 {
				t.Fatalf("the rebuild gave %+v", rebuilt)
			}
			why := testbox.Call[api.Why](box.MCP(repo), "why_line", testbox.Object{"path": "rate.txt", "line": 1})
			if len(why.Edits) != 1 || why.Edits[0].ToolCallID != call || why.Edits[0].UserRequest != "While it is damaged." {
				t.Errorf("what waited in the spool became %+v", why)
			}

			box.Run(repo, "forget", "--session", s.ID, "--yes")
			if _, err := os.Stat(rebuilt.Aside[0]); err == nil {
				t.Error("forget left the damaged files")
			}
		})
	}
}

func TestADamagedStoreThatIsPutRightByHandIsUsedAgain(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := useStore(t, box, "damaged/missing-manifest")
	wantAllIn(t, box.Try(box.Home, "", "log").Stderr, "MANIFEST is missing")
	box.WriteFile(filepath.Join(dir, "badger", "MANIFEST"), box.ReadFile("testdata/format1/store/badger/MANIFEST"))
	if timeline := box.Timeline(); len(timeline) != 11 {
		t.Errorf("the timeline is %q", timeline)
	}
}

func TestForgetTellsOfDamageAndKeepsTheRecordOfFailures(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	useStore(t, box, "damaged/changed-value-log")
	s := box.Session(box.Repo("shop", nil)).Prompt("Lose the narwhal.")
	home.Home(box.Data).NoteFailure("claude-code", "Stop: cannot read "+s.Transcript)
	home.Home(box.Data).NoteFailure("codex", "the daemon did not answer")

	wantAllIn(t, box.Run(box.Home, "forget", "--session", s.ID, "--yes"), "Erased 1 entry", "damaged", "page P2")
	wantAllIn(t, box.Run(box.Home, "status"), "damaged")
	if verified := box.Try(box.Home, "", "verify"); verified.Code != 1 || !strings.Contains(verified.Stdout, "page P2") {
		t.Errorf("verify gave %+v", verified)
	}
	box.Run(box.Home, "verify", "--rebuild")

	var messages []string
	for _, failure := range home.Home(box.Data).Failures() {
		messages = append(messages, failure.Message)
	}
	if !slices.Equal(messages, []string{"Stop: cannot read (details erased)", "the daemon did not answer"}) {
		t.Errorf("the failures are %q", messages)
	}
}

func TestForgetLeavesNoPathOfTheTranscript(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	box.Session(repo).Prompt("Keep the walrus.")
	s := box.Session(repo)
	s.Transcript = filepath.Join(box.Folder("narwhal", nil), "chat.jsonl") // it does not name the session
	s.Prompt("Lose this.").Stop("Lost.")
	box.Run(repo, "stop")
	privacyWantHeld(box, []string{"narwhal", "walrus"})

	box.Run(repo, "forget", "--session", s.ID, "--yes")
	privacyWantHeld(box, []string{"walrus"}, "narwhal")
}

func TestADaemonNoticesThatItsStoreWasDeletedOrReplaced(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("open files cannot be deleted")
	}
	for fixture, entries := range map[string]int{"": 1, "format1/store": 12} {
		box := testbox.New(t)
		box.Run(box.Home, "note", "Before.")
		if err := os.RemoveAll(filepath.Join(box.Data, "store")); err != nil {
			t.Fatal(err)
		}
		if fixture != "" {
			useStore(t, box, fixture)
		}
		box.Session(box.Home).Prompt("After.")
		box.Timeline()
		box.Run(box.Home, "stop")
		if timeline := box.Timeline(); len(timeline) != entries || timeline[entries-1] != "heard: After." {
			t.Errorf("with %q the timeline is %q", fixture, timeline)
		}
		wantSound(t, box)
	}
}

func TestACrashWhileTheFormatIsRaisedLosesNothing(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := useStore(t, box, "format1/store")
	repo, lines := box.Repo("shop", nil), randomLines(1000)
	s := box.Session(repo).Prompt("Lock it.")
	s.Write("lock.txt", strings.Join(lines, ""))
	box.Timeline()
	if format := box.ReadFile(filepath.Join(dir, "FORMAT")); format != "1\n" {
		t.Errorf("before any delta the format is %q", format)
	}

	wantCrashed := crashAt(t, box, "format-raised")
	call := s.Edit("lock.txt", lines[500], "changed = true\n")
	why := testbox.Call[api.Why](box.MCP(repo), "why_line", testbox.Object{"path": "lock.txt", "line": 501})
	wantCrashed()
	if len(why.Edits) != 1 || why.Edits[0].ToolCallID != call || box.ReadFile(filepath.Join(dir, "FORMAT")) != "2\n" || len(box.Timeline()) != 14 {
		t.Errorf("why_line gave %+v, and the timeline is %q", why, box.Timeline())
	}
	wantSound(t, box)
}

// The fixture was written by the first release that had deltas, and is never made
// again. Its nth edit has set line n of a list to "changed n".
func TestAStoreOfFormat2OpensWhole(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	useStore(t, box, "format2/store")
	var last strings.Builder
	for n := range 600 {
		if n < 6 {
			fmt.Fprintf(&last, `changed %d\n`, n)
		} else {
			fmt.Fprintf(&last, `package %d is locked\n`, n)
		}
	}
	for _, verify := range [][]string{{"verify"}, {"verify", "--rebuild"}} {
		box.Run(box.Home, verify...)
		if !strings.Contains(box.Run(box.Home, "export"), `"after":{"text":"`+last.String()+`"}`) {
			t.Errorf("after %v the last version is not whole", verify)
		}
	}
}
