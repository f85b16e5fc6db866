package integration

import (
	"database/sql"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rs/zerolog"
	_ "modernc.org/sqlite"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var updateCaptures = flag.Bool("update-captures", false, "rewrite the logs that captured sessions are expected to give")

// TestCapturedSessions replays what real hosts sent and wrote. Whichever view
// comes first, and however often, the log must be the same.
func TestCapturedSessions(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob("../../capture/hosts/testdata/*/*/hooks.jsonl")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no captures: %v", err)
	}
	for _, hooks := range folders {
		folder := filepath.Dir(hooks)
		t.Run(filepath.Base(filepath.Dir(folder))+"-"+filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			hooksFirst, transcriptsFirst := newCapturedSession(t, folder), newCapturedSession(t, folder)
			hooksFirst.deliverHooks()
			hooksFirst.importTranscripts()
			golden := filepath.Join(folder, "want.txt")
			if *updateCaptures {
				hooksFirst.WriteFile(golden, hooksFirst.log())
			}
			transcriptsFirst.importTranscripts()
			transcriptsFirst.deliverHooks()
			transcriptsFirst.importTranscripts()
			for order, s := range map[string]*capturedSession{"hooks first": hooksFirst, "transcripts first": transcriptsFirst} {
				if got, want := s.log(), s.ReadFile(golden); got != want {
					t.Errorf("%s: got\n%s\nwant\n%s", order, got, want)
				}
				if unknown := home.Home(s.Data).UnknownRecords(); unknown != nil {
					t.Errorf("%s: passed over %v", order, unknown)
				}
			}
		})
	}
}

// TestEveryHistoryIsCaptured keeps a new host from going without the tests above.
func TestEveryHistoryIsCaptured(t *testing.T) {
	for _, host := range hosts.With[capture.Keeper]() {
		if logs, _ := filepath.Glob("../../capture/hosts/testdata/" + host.Name() + "/*/want.txt"); len(logs) == 0 {
			t.Errorf("%s keeps a history, and has no captured session", host.Name())
		}
	}
}

type capturedSession struct {
	*testbox.Box
	host            capture.Host
	folder, project string
}

func newCapturedSession(t *testing.T, folder string) *capturedSession {
	s := &capturedSession{Box: testbox.New(t), folder: folder}
	s.host, _ = hosts.Named(filepath.Base(filepath.Dir(folder)))
	s.project = s.Folder("shop", nil)
	s.layOut("home", s.Home)
	return s
}

func (s *capturedSession) read(path string) string {
	return strings.ReplaceAll(s.ReadFile(path), "/home/dev", filepath.ToSlash(s.Home))
}

// deliverHooks spools each payload as the hook would have, at its captured time.
func (s *capturedSession) deliverHooks() {
	s.Run(s.Home, "status")
	for line := range strings.Lines(s.read(filepath.Join(s.folder, "hooks.jsonl"))) {
		var hook struct {
			At      time.Time      `json:"at"`
			Payload jsontext.Value `json:"payload"`
		}
		if err := json.Unmarshal([]byte(line), &hook); err != nil {
			s.T.Fatal(err)
		}
		signal, err := s.host.Inspect(hook.Payload)
		if signal.Dir = s.project; err == nil && signal.Phase != capture.Ignored {
			err = capture.NewDelivery(s.host.Name(), signal, hook.Payload, hook.At).Save(home.Home(s.Data).Spool())
		}
		if err != nil {
			s.T.Fatal(err)
		}
	}
	s.Run(s.Home, "status")
}

func (s *capturedSession) importTranscripts() {
	if copied := filepath.Join(s.Home, "transcripts"); s.layOut("transcripts", copied) {
		s.Run(s.Home, "import", copied)
	}
	s.Run(s.Home, "import")
}

// layOut copies a folder of the capture, and reports whether it has that folder.
func (s *capturedSession) layOut(folder, target string) bool {
	source := filepath.Join(s.folder, folder)
	if _, err := os.Stat(source); err != nil {
		return false
	}
	err := fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := s.read(filepath.Join(source, name))
		path := filepath.Join(target, name)
		// The captures have the editors' folders where Linux does.
		if app, ok := strings.CutPrefix(name, ".config/"); ok {
			path = wiring.Machine{OS: runtime.GOOS, UserHome: target, Getenv: func(string) string { return "" }}.AppFolder(app)
		}
		if database, ok := strings.CutSuffix(path, ".sql"); ok {
			writeDatabase(s.Box, database, content).Close()
		} else {
			s.WriteFile(path, content)
		}
		return nil
	})
	if err != nil {
		s.T.Fatal(err)
	}
	return true
}

// writeDatabase makes a host's database, in the journal mode that hosts use.
func writeDatabase(b *testbox.Box, path, statements string) *sql.DB {
	b.T.Helper()
	b.WriteFile(path, "")
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + statements)
	}
	if err != nil {
		b.T.Fatal(err)
	}
	return db
}

// log is the timeline, and then each edit with what is known of its content.
func (s *capturedSession) log() string {
	var log strings.Builder
	session := ""
	for _, entry := range s.Entries() {
		if entry.SessionID != session {
			session = entry.SessionID
			fmt.Fprintln(&log, "session", session)
		}
		if entry.Subagent != "" {
			log.WriteString("  ")
		}
		fmt.Fprintf(&log, "  %-7s %q\n", entry.Kind, strings.ReplaceAll(entry.Text, s.Home, "~"))
	}
	edits := storedEdits(s.Box)
	slices.SortFunc(edits, func(a, b event.Event) int {
		return strings.Compare(a.At.Format(time.StampMilli)+a.Edit.Path, b.At.Format(time.StampMilli)+b.Edit.Path)
	})
	for _, e := range edits {
		fmt.Fprintf(&log, "%s %s by %s (before: %t, after: %t, hunks: %d)\n", e.Edit.Op, strings.TrimSpace(e.Edit.From+" "+e.Edit.Path), e.Call,
			e.Edit.Before != nil, e.Edit.After != nil, len(e.Edit.Hunks))
	}
	return log.String()
}

// storedEdits stops the daemon, and reads the edits that it left in the store.
func storedEdits(b *testbox.Box) (edits []event.Event) {
	b.T.Helper()
	b.Run(b.Home, "stop")
	log, err := store.Open(home.Home(b.Data).Store(), zerolog.Nop())
	if err != nil {
		b.T.Fatal(err)
	}
	defer log.Close()
	err = log.Read(func(v *store.View) error {
		var lines []store.Line
		for _, session := range v.Sessions() {
			lines = append(lines, store.SessionLine(session.ID))
		}
		for record := range v.Events(store.Range{Lines: lines, Kinds: []event.Kind{event.Edited}}) {
			edits = append(edits, record.Event)
		}
		return nil
	})
	if err != nil {
		b.T.Fatal(err)
	}
	return edits
}
