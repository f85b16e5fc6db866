package platform

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func TestTheDemoRuns(t *testing.T) {
	box := testbox.New(t)
	if tour := box.Run(box.Home, "demo"); !strings.Contains(tour, "written by") {
		t.Errorf("the demo gave\n%s", tour)
	}
}

func TestAnEditIsExplainedToAPersonAndToAnAgent(t *testing.T) {
	s := newShop(t)
	s.agent.Write("src/tax.go", "package shop\r\n\r\nconst levy = 8\r\n")
	s.expectExplained("src/tax.go:3")

	answer := testbox.Call[struct {
		Edits []struct {
			Request string `json:"user_request"`
		} `json:"edits"`
	}](s.MCP(s.dir), "why_line", testbox.Object{"path": "src/tax.go", "line": 3})
	if len(answer.Edits) != 1 || answer.Edits[0].Request != request {
		t.Errorf("why_line gave %+v", answer)
	}
}

func TestAPromiseIsHeldAndABriefIsGiven(t *testing.T) {
	s := newShop(t)
	if nudge := s.agent.Stop("I will run the tests and report back."); !strings.HasPrefix(nudge, capture.Marker) {
		t.Errorf("the promise got %q", nudge)
	}
	if brief := s.agent.Compact(); !strings.Contains(brief, request) {
		t.Errorf("the compaction got %q", brief)
	}
}

func TestTheLogOutlivesRewritesAndDaemons(t *testing.T) {
	s := newShop(t)
	s.agent.Write("tax.go", "const levy = 8\n")
	other := s.Session(s.dir).Prompt("Forget the osprey.")

	s.Run(s.dir, "forget", "--session", other.ID, "--yes")
	if log := s.Run(s.dir, "log"); strings.Contains(log, "osprey") || !strings.Contains(log, request) {
		t.Errorf("after forget the log is\n%s", log)
	}
	s.Run(s.dir, "verify", "--rebuild")
	s.expectExplained("tax.go:1")

	daemon, err := os.FindProcess(testbox.JSON[api.Status](s.Box, s.dir, "status").PID)
	if err == nil {
		err = daemon.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
	s.expectExplained("tax.go:1")

	s.Run(s.dir, "stop")
	s.expectExplained("tax.go:1")
}

func TestClaudeCodeIsWiredCheckedAndUnwired(t *testing.T) {
	box := testbox.New(t)
	box.Run(box.Home, "init", "--host", "claude-code", "--yes")
	if doctor := box.Try(box.Home, "", "doctor"); doctor.Code != 0 || !strings.Contains(doctor.Stdout, "runs: ") {
		t.Errorf("doctor gave %+v", doctor)
	}

	box.Run(box.Home, "uninstall", "--yes")
	if _, err := os.Stat(filepath.Join(box.Home, ".claude")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the host's folder is left: %v", err)
	}
}

func TestADatabaseIsImportedWhileItsHostHasItOpen(t *testing.T) {
	box := testbox.New(t)
	path := filepath.Join(box.Folder(".local/share/opencode", nil), "opencode.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	_, err = db.Exec(fmt.Sprintf(`PRAGMA journal_mode = WAL;
CREATE TABLE session (id, parent_id, directory, title, version, time_created);
CREATE TABLE message (id, session_id, time_created, time_updated, data);
CREATE TABLE part (id, message_id, session_id, time_updated, data);
INSERT INTO session VALUES ('s', NULL, '%s', '', '1', 1790000000000);
INSERT INTO message VALUES ('m', 's', 1, 1, '{"role":"user","time":{"created":1790000000000}}');
INSERT INTO part VALUES ('p', 'm', 's', 1, '{"type":"text","text":"Add the levy."}')`, box.Folder("shop", nil)))
	if err != nil {
		t.Fatal(err)
	}

	box.Run(box.Home, "import")
	if log := box.Timeline(); !slices.Equal(log, []string{"heard: " + request}) {
		t.Errorf("the log is %q", log)
	}
}
