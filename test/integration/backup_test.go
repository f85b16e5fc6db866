package integration

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// backupOfASession returns a box with a session, and its export.
func backupOfASession(t *testing.T) (*testbox.Box, *testbox.Session, string) {
	b := testbox.New(t)
	s := b.Session(b.Repo("shop", nil)).Prompt("Scrivi il caffè <b>.").Think("One file.")
	s.Write("a.txt", strings.Repeat("walrus\n", 100)+"last\n")
	s.Edit("a.txt", "last", "final")
	s.Bash("echo more >> a.txt")
	s.Stop("Written.")
	b.Run(s.Dir, "note", "Remember.")
	return b, s, b.Run(s.Dir, "export")
}

func backupRestore(b *testbox.Box, text string) api.Imported {
	b.T.Helper()
	b.WriteFile(filepath.Join(b.Home, "backup.jsonl"), text)
	return testbox.JSON[api.Imported](b, b.Home, "import", "backup.jsonl")
}

func TestABackupGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	b, s, text := backupOfASession(t)
	if !strings.Contains(text, "Scrivi il caffè <b>.") || !strings.Contains(text, `walrus\nwalrus`) {
		t.Errorf("the export is not readable:\n%s", text)
	}
	other := testbox.New(t)
	if first := backupRestore(other, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")); first.Entries != len(b.Entries()) || first.Edits != 3 || first.Skipped > 0 {
		t.Errorf("restored %+v", first)
	}
	restored := other.Run(s.Dir, "export")
	backupRestore(other, text)
	other.Run(s.Dir, "import", s.Transcript)
	if _, events, _ := strings.Cut(restored, "\n"); !strings.HasSuffix(other.Run(s.Dir, "export"), events) {
		t.Error("importing again changed the log")
	}
	for _, question := range []string{"log --json", "sessions --json", "search walrus --json", "history a.txt --json", "blame a.txt --json"} {
		if got, want := other.Run(s.Dir, strings.Fields(question)...), b.Run(s.Dir, strings.Fields(question)...); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", question, got, want)
		}
	}
}

func TestABackupMergesWithImportedTranscripts(t *testing.T) {
	t.Parallel()
	b, s, text := backupOfASession(t)
	other := testbox.New(t)
	other.Run(s.Dir, "import", s.Transcript)
	backupRestore(other, text)
	if got, want := other.Timeline(), b.Timeline(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if edits := testbox.JSON[api.Status](other, s.Dir, "status").Edits; edits != 3 {
		t.Errorf("%d edits", edits)
	}
}

func TestARestoreChecksAndRedactsWhatItReads(t *testing.T) {
	t.Parallel()
	_, _, text := backupOfASession(t)
	password := "hunter" + "22"
	lines := strings.SplitAfter(strings.Replace(text, "Remember.", "PGPASSWORD="+password, 1), "\n")
	damaged := lines[0] + `{"id":"x","kind":"did","at":"2026-03-01T12:00:00Z"}` + "\n" + strings.Join(lines[1:len(lines)-2], "")
	other := testbox.New(t)
	problems := backupRestore(other, damaged).Problems
	if len(problems) != 2 || problems[0].Line != 2 || !strings.Contains(problems[1].Message, "cut short") {
		t.Errorf("problems: %+v", problems)
	}
	privacyWantHeld(other, []string{"PGPASSWORD", "walrus"}, password)

	other.WriteFile(filepath.Join(other.Home, "next.jsonl"), strings.Replace(text, `"mindlog_export":1`, `"mindlog_export":2`, 1))
	if r := other.Try(other.Home, "", "import", "next.jsonl"); r.Code == 0 || !strings.Contains(r.Stderr, "upgrade") {
		t.Errorf("a newer format: %+v", r)
	}
}

func TestABackupCarriesDeletionsAndErasesNothing(t *testing.T) {
	t.Parallel()
	b, other := testbox.New(t), testbox.New(t)
	repo := b.Repo("shop", nil)
	forgotten := privacyPast(b, repo, "The narwhal.", 40)
	b.Run(repo, "import", forgotten)
	b.Run(repo, "forget", "--before", "30d", "--yes")
	other.Run(repo, "import", privacyPast(other, repo, "The walrus.", 50))

	backupRestore(other, b.Run(repo, "export"))
	other.Run(repo, "import", forgotten)
	later := other.Session(repo).Prompt("The pelican.")
	other.Run(repo, "forget", "--session", later.ID, "--yes")
	privacyWantHeld(other, []string{"walrus"}, "narwhal", "pelican")
}
