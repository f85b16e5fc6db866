package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func TestForgetASession(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	b.Session(repo).Prompt("Keep the walrus.").Stop("Kept.")
	gone := b.Session(repo).Prompt("Lose the narwhal.")
	gone.Write("narwhal.txt", strings.Repeat("narwhal plans\n", 100))
	gone.Stop("Lost.")
	backup, fork := filepath.Join(b.Home, "backup.jsonl"), filepath.Join(b.Home, "fork.jsonl")
	b.WriteFile(backup, b.Run(repo, "export"))
	b.WriteFile(fork, strings.ReplaceAll(b.ReadFile(gone.Transcript), gone.ID, "11111111-2222-3333-4444-555555555555"))
	b.WriteFile(filepath.Join(b.Data, "spool", "broken.msg"), "half a narwhal")
	b.Run(repo, "search", "narwhal")

	for _, answer := range []string{"", "n\n"} {
		if r := b.Try(repo, answer, "forget", "--session", gone.ID[:8]); r.Code == 0 || !strings.Contains(r.Stderr, "Lose the narwhal.") {
			t.Errorf("answering %q: %+v", answer, r)
		}
	}
	privacyWantHeld(b, []string{"narwhal", "walrus"})
	if r := b.Try(repo, "y\n", "forget", "--session", gone.ID[:8]); r.Code != 0 || !strings.Contains(r.Stdout, "Erased 3 entries and 1 edit") {
		t.Errorf("%+v", r)
	}
	privacyWantHeld(b, []string{"walrus"}, "narwhal", gone.Transcript)

	if again := testbox.JSON[api.Imported](b, repo, "import", gone.Transcript, fork, backup); again.Entries+again.Edits > 0 {
		t.Errorf("an import brought back %+v", again)
	}
	b.Run(repo, "forget", "--session", gone.ID, "--yes")
	gone.Prompt("Now the pelican.").Stop("Yes.")
	b.Run(repo, "verify")
	privacyWantHeld(b, []string{"walrus", "pelican"}, "narwhal")
}

func TestForgetAWriteByEitherID(t *testing.T) {
	t.Parallel()
	for _, kind := range []event.Kind{event.Did, event.Edited} {
		b := testbox.New(t)
		repo := b.Repo("shop", nil)
		s := b.Session(repo).Prompt("Keep the walrus.")
		s.Write("plans.txt", "narwhal\n")
		s.Stop("Kept.")
		var e event.Event
		for line := range strings.Lines(b.Run(repo, "export")) {
			if e = (event.Event{}); json.Unmarshal([]byte(line), &e) == nil && e.Kind == kind {
				break
			}
		}
		if said := b.Run(repo, "forget", "--id", e.ID, "--yes"); !strings.Contains(said, "1 entry and 1 edit") || !strings.Contains(said, "Later versions") {
			t.Errorf("forgetting the %s: %s", kind, said)
		}
		b.Run(repo, "import", s.Transcript)
		privacyWantHeld(b, []string{"walrus"}, "narwhal")
	}
}

func TestForgetAProjectThatIsThenDeleted(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	shop, bank := b.Repo("shop", nil), b.Repo("piggybank", map[string]string{"a.txt": "a\n"})
	visitor := b.Session(shop).Prompt("Keep the walrus.")
	visitor.Write(filepath.Join(bank, "b.txt"), "albatross\n")
	visitor.Stop("Kept.")
	s := b.Session(bank).Prompt("Lose the narwhal.")
	s.Stop("Lost.")
	b.Run(bank, "note", "A flamingo.")

	b.Run(bank, "forget", "--project", ".", "--yes")
	if err := os.RemoveAll(bank); err != nil {
		t.Fatal(err)
	}
	b.Run(shop, "import", s.Transcript, visitor.Transcript)
	privacyWantHeld(b, []string{"walrus"}, "narwhal", "flamingo", "albatross", "piggybank")
}

func TestNewWorkInAForgottenProjectIsRecorded(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	b.Session(repo).Prompt("Old.").Stop("Yes.")
	b.Run(repo, "forget", "--project", repo, "--yes")
	b.Session(repo).Prompt("New.")
	b.Run(repo, "stop")
	if entries := b.Entries(); len(entries) != 1 || entries[0].Text != "New." || entries[0].Project != repo {
		t.Errorf("%+v", entries)
	}
}

func TestForgetBeforeADate(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	old := privacyPast(b, repo, "The narwhal.", 40)
	b.Run(repo, "import", old, privacyPast(b, repo, "The walrus.", 20))
	if preview := testbox.JSON[api.Forgotten](b, repo, "forget", "--before", "30d", "--dry-run"); preview.Entries != 1 || preview.Erased {
		t.Errorf("%+v", preview)
	}
	b.Run(repo, "forget", "--before", time.Now().AddDate(0, 0, -30).Format(time.DateOnly), "--yes")
	b.Run(repo, "import", old)
	privacyWantHeld(b, []string{"walrus"}, "narwhal")
}

func TestForgetRefusesWhatMayBeASlip(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	notes := b.Folder("notes", map[string]string{"drafts/a.txt": "a\n"})
	repo := b.Repo("shop", nil)
	b.Session(notes).Prompt("Keep the walrus.").Stop("Kept.")
	b.Session(repo).Prompt("Keep the pelican.").Stop("Kept.")
	for args, want := range map[string]string{
		"": "exactly one", "--session=": "exactly one", "--project=. --before=1d": "exactly one", "--before=soon": "not a time",
		"--session=nobody": "no session", "--project=drafts": "not a project", "--project=../shop/typo": "not a project",
	} {
		if r := b.Try(notes, "", strings.Fields("forget --yes "+args)...); r.Code == 0 || !strings.Contains(r.Stderr, want) {
			t.Errorf("forget %s: %+v", args, r)
		}
	}
	privacyWantHeld(b, []string{"walrus", "pelican"})
}

func TestAnInterruptedForgetIsFinishedAtTheNextStart(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	b.Session(repo).Prompt("Keep the walrus.").Stop("Kept.")
	gone := b.Session(repo).Prompt("Lose the narwhal.")
	privacyWantHeld(b, []string{"narwhal"})

	// What a daemon leaves if it is killed before its rewrite.
	log, err := store.Open(filepath.Join(b.Data, "store"), zerolog.Nop())
	if err != nil {
		t.Fatal(err)
	}
	record := event.Event{ID: "r", Kind: event.Forgot, At: time.Now(), Forget: &event.Forget{Session: gone.ID}}
	err = log.Append([]event.Event{record}, map[string][]byte{"erasing/r": {1}})
	if closeErr := log.Close(); err != nil || closeErr != nil {
		t.Fatal(err, closeErr)
	}
	privacyWantHeld(b, []string{"walrus"}, "narwhal")
}

func TestForgetTakesItsOwnSessionsSnapshotsAndNoOthers(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	shop := b.Repo("shop", map[string]string{"a.txt": "a\n"})
	bank := b.Repo("bank", map[string]string{"narwhal.txt": "a\n"})
	input := testbox.Object{"command": "sh -c 'echo rate = 800' >> a.txt"}
	gone := b.Session(bank).Prompt("Lose this.")
	gone.Begin("Bash", input)
	s := b.Session(shop).Prompt("Keep the walrus.")
	call := s.Begin("Bash", input)
	privacyWantHeld(b, []string{"narwhal", "walrus"})

	b.Run(shop, "forget", "--session", gone.ID, "--yes")
	privacyWantHeld(b, []string{"walrus"}, "narwhal") // it stops the daemon
	b.Sh(shop, input["command"].(string))
	s.Finish(call, "Bash", input, testbox.Object{"stdout": ""}, "", false)
	if why := b.Run(shop, "why", "a.txt:2"); !strings.Contains(why, "Keep the walrus.") {
		t.Errorf("the edit is not explained: %s", why)
	}
}
