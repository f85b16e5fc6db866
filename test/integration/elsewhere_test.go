package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

const (
	ledger    = "package shop\n\nfunc Balance(entries []Entry) (cents int) {\n\tfor _, entry := range entries {\n\t\tcents += entry.Amount\n\t}\n\treturn cents\n}\n"
	levyLines = "\tcents += levyOn(cents, regionalRate)\n\tcents = roundToFive(cents)\n\treturn cents\n"
)

// workedAway has a session change a ledger in dir, and leaves its transcript as if dir had been at old.
func (s *story) workedAway(dir, old, file string) (transcript string) {
	past := s.PastSession(dir).Prompt("Add the levy.")
	past.Say("I will change " + filepath.Join(dir, file) + " now.")
	s.labels[past.Edit(file, "\treturn cents\n", levyLines)] = "levy"
	return s.moveTranscript(past, dir, old)
}

func (s *story) moveTranscript(past *testbox.Session, dir, old string) string {
	moved := filepath.Join(s.Home, "copied", past.ID+".jsonl")
	s.WriteFile(moved, strings.ReplaceAll(s.ReadFile(past.Transcript), dir, old))
	return moved
}

func (s *story) expectLevy(file, author string) {
	s.T.Helper()
	s.expect(file, strings.ReplaceAll(`
		- | package shop
		- | func Balance(entries []Entry) (cents int) {
		- | for _, entry := range entries {
		- | cents += entry.Amount
		- | }
		* | cents += levyOn(cents, regionalRate)
		* | cents = roundToFive(cents)
		- | return cents
		- | }`, "*", author))
}

func (s *story) imports(args ...string) api.Imported {
	return testbox.JSON[api.Imported](s.Box, s.dir, append([]string{"import"}, args...)...)
}

func TestHistoryFromElsewhereJoinsTheRepositoryThatItProves(t *testing.T) {
	for _, c := range []struct{ name, old, workIn string }{
		{"a container", "/workspaces/app", "."},
		{"a subfolder", "/workspaces/app", "api"},
		{"a removed worktree", "/srv/app/.agent/worktrees/levy", "."},
		{"Windows", "C:/Users/dev/app", "."},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := emptyStory(t)
			repo := s.askIn(s.Repo("shop", map[string]string{"api/ledger.go": ledger, "docs/notes": "Notes.\n"})).dir
			file, _ := filepath.Rel(c.workIn, "api/ledger.go")
			s.workedAway(filepath.Join(repo, c.workIn), filepath.Join(c.old, c.workIn), file)
			s.moveTranscript(s.PastSession(filepath.Join(repo, "docs")).Prompt("Explain the notes."), repo, c.old)

			result := s.imports(filepath.Join(s.Home, "copied"))
			if len(result.Joined) != 1 || result.Joined[0].Sessions != 2 || result.Joined[0].Map.To != repo || len(result.Apart) > 0 {
				t.Errorf("import gave %+v", result)
			}
			s.Run(repo, "stop")
			s.expectLevy("api/ledger.go", "levy")
			whyHolds(t, s.Run(repo, "log"), "Explain the notes.")

			// The original, and then the copy once more.
			if again := s.imports(s.Home+"/.claude", s.Home+"/copied"); again.Entries+again.Edits > 0 {
				t.Errorf("importing copies gave %+v", again)
			}
		})
	}
}

func TestAnImportSavesBlamesAndForgettingErasesThem(t *testing.T) {
	s := emptyStory(t)
	s.askIn(s.Repo("shop", map[string]string{"ledger.go": ledger}))
	s.imports(s.workedAway(s.dir, "/workspaces/app", "ledger.go"))
	blames := home.Home(testbox.JSON[api.Status](s.Box, s.dir, "status").Home).Blames()
	if saved, err := os.ReadDir(blames); len(saved) != 1 {
		t.Fatalf("the saved blames are %v: %v", saved, err)
	}
	s.expectLevy("ledger.go", "levy")

	s.Run(s.dir, "forget", "--session", testbox.JSON[api.Sessions](s.Box, s.dir, "sessions").Sessions[0].ID, "--yes")
	if saved, _ := os.ReadDir(blames); len(saved) > 0 {
		t.Errorf("%v is left", saved)
	}
	s.expectLevy("ledger.go", "-")
}

func TestARepositoryThatIsClonedAfterTheImportIsJoinedWhenAsked(t *testing.T) {
	s := emptyStory(t)
	repo := s.Repo("later/shop", map[string]string{"ledger.go": ledger})
	if result := s.askIn(s.Home).imports(s.workedAway(repo, "/workspaces/app", "ledger.go")); len(result.Apart) != 1 {
		t.Fatalf("import gave %+v", result)
	}
	s.askIn(repo).expectLevy("ledger.go", "levy")
}

func TestAnAnswerNamesTheFolderThatProvedTooLittle(t *testing.T) {
	s := emptyStory(t)
	s.askIn(s.Repo("shop", map[string]string{"README": "A shop.\n"}))
	past := s.PastSession(s.dir).Prompt("Add the levy.")
	past.Write("levy.txt", "north = 800\n")
	s.imports(s.moveTranscript(past, s.dir, "/srv/old"))
	whyHolds(t, s.Run(s.dir, "why", "levy.txt:1"), "--map", "/srv/old="+s.dir)

	s.WriteFile(filepath.Join(s.dir, "levy.txt"), "Nothing alike.\n")
	if answer := s.Run(s.dir, "why", "levy.txt:1"); strings.Contains(answer, "--map") {
		t.Errorf("a mere namesake gave %s", answer)
	}
}

func TestNamesAndCommonFilesProveNothing(t *testing.T) {
	s := emptyStory(t)
	other := s.Folder("other", map[string]string{"ledger.go": ledger, "LICENSE": ledger})
	s.workedAway(other, "/srv/shop", "ledger.go")
	s.workedAway(other, "/srv/shop", "LICENSE")
	s.askIn(s.Repo("shop", map[string]string{"ledger.go": storyFile, "LICENSE": s.ReadFile(other + "/LICENSE")}))

	whyHolds(t, s.Run(s.dir, "import", s.Home+"/copied"), "Left apart 1 folder", "mindlog import --map /srv/shop="+s.dir+"  # 2 sessions")
	if log := s.Run(s.dir, "log"); strings.Contains(log, "levy") {
		t.Errorf("the log has %s", log)
	}
}

func TestAFolderThatProvesTwoRepositoriesJoinsNeither(t *testing.T) {
	s := emptyStory(t)
	for name, file := range map[string]string{"shop": "ledger.go", "bank": "accounts.go"} {
		repo := s.Repo(name, map[string]string{file: ledger})
		s.workedAway(repo, "/no-such-workspace", file)
		s.Session(repo).Prompt("Hello.")
	}
	if result := s.askIn("shop").imports(s.Home + "/copied"); len(result.Joined) > 0 || len(result.Apart) != 1 {
		t.Errorf("import gave %+v", result)
	}
}

func TestMapMovesWhatWasImportedAndCanBeCorrected(t *testing.T) {
	s := emptyStory(t)
	shop := s.Repo("src/shop", map[string]string{"ledger.go": ledger})
	wrong := s.Repo("wrong", map[string]string{"README": "Wrong.\n"})
	transcript := s.workedAway(shop, "/srv/old/shop", "ledger.go")
	s.askIn(wrong).imports(transcript)

	s.imports(transcript, "--map", "/srv/old/shop="+wrong)
	whyHolds(t, s.Run(wrong, "log"), "Add the levy.")
	if result := s.imports(transcript, "--map", "/srv/old="+filepath.Dir(shop)); result.Entries+result.Edits > 0 || len(result.Apart) > 0 {
		t.Errorf("import gave %+v", result)
	}
	if log := s.Run(wrong, "log"); strings.Contains(log, "levy") {
		t.Errorf("the wrong project still has %s", log)
	}
	s.askIn(shop).expectLevy("ledger.go", "levy")

	for flag, want := range map[string]string{"old": "give OLD=NEW", "/srv/old=missing": "missing is no folder"} {
		whyHolds(t, s.Try(shop, "", "import", "--map", flag).Stderr, want)
	}
}

func TestMapReadsAPathThatAnotherRepositoryHas(t *testing.T) {
	s := emptyStory(t)
	taken := s.Repo("taken", map[string]string{"README": "Another.\n"})
	s.askIn(s.Repo("shop", map[string]string{"ledger.go": ledger}))
	s.imports(s.workedAway(s.dir, taken, "ledger.go"), "--map", taken+"="+s.dir)
	s.expectLevy("ledger.go", "levy")
}
