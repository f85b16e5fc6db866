package integration

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

const (
	truncating = "package shop\n\nfunc Total(items []Item) (sum int) {\n\tfor _, item := range items {\n\t\tsum += item.Price\n\t}\n\treturn sum\n}\n"
	centLeft   = "--- FAIL: TestRefundLeavesNoCent (0.00s)\n    refund_test.go:31: balance is 1, want 0\nFAIL\nFAIL\tshop\t0.1s\n"
	taxWrong   = "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: got 108, want 107\nFAIL\nFAIL\tshop\t0.1s\n"
	shopPasses = "ok  \tshop\t0.1s\n"
	diagnosis  = "Each item is truncated on its own, so a stray cent is left over."
	rounding   = "sum += bankersRounding(item.Price)"
)

// reports plays a shell call with a made-up output.
func reports(s *testbox.Session, command, output string) {
	input := testbox.Object{"command": command}
	if output == shopPasses || output == "" {
		s.Finish(s.Begin("Bash", input), "Bash", input, testbox.Object{"stdout": output}, output, false)
	} else {
		s.Finish(s.Begin("Bash", input), "Bash", input, nil, "Exit code 1\n"+output, true)
	}
}

// mendRounding has a session make a failing test pass.
func mendRounding(s *testbox.Session) {
	s.Prompt("Get the checks green.")
	reports(s, "go test ./...", centLeft)
	s.Say(diagnosis).Edit("cart.go", "sum += item.Price", rounding)
	reports(s, "go test ./...", shopPasses)
	s.Stop("The checks are green.")
}

func mendedShop(t *testing.T) (box *testbox.Box, repo string, first *testbox.Session) {
	t.Parallel()
	box = testbox.New(t)
	repo = box.Repo("shop", map[string]string{"cart.go": truncating})
	first = box.Session(repo)
	mendRounding(first)
	return box, repo, first
}

// expectTold holds that a session has had one notice since it was last asked, or none
// if no words are given.
func expectTold(t *testing.T, s *testbox.Session, words ...string) {
	t.Helper()
	told := s.Told
	s.Told = nil
	if len(told) != min(len(words), 1) {
		t.Fatalf("told %q, want %q", told, words)
	}
	for _, want := range words {
		if !strings.Contains(told[0], want) || !strings.HasPrefix(told[0], "[mindlog] ") || utf8.RuneCountInString(told[0]) > 700 {
			t.Errorf("no %q in the notice, or it is malformed:\n%s", want, told[0])
		}
	}
}

func TestAFixIsToldOnceAndIsNeverItselfRecalled(t *testing.T) {
	box, repo, _ := mendedShop(t)
	s := box.Session(repo).Prompt("Add gift cards.")
	reports(s, "go test ./...", taxWrong)
	reports(s, "go test ./...", strings.Replace(centLeft, "balance is 1, want 0", "no such account", 1))
	reports(s, "cat ci.log", centLeft)
	expectTold(t, s)

	reports(s, "go test -count=1 . | tail", strings.Replace(centLeft, ":31", ":58", 1))
	expectTold(t, s, "│ "+diagnosis, "│ +"+rounding, "│ TestRefundLeavesNoCent")
	s.Compact()
	s.Told = nil
	reports(s, "go test ./...", centLeft)
	expectTold(t, s)

	if status := testbox.JSON[api.Status](box, repo, "status"); status.Notices != 1 {
		t.Errorf("status counts %d notices", status.Notices)
	}
	if timeline := strings.Join(box.Timeline(), "\n"); !strings.Contains(timeline, "woke: [mindlog] This failed here before") {
		t.Errorf("the log lacks the notice:\n%s", timeline)
	}
	if found := box.Run(repo, "search", "stray cent"); strings.Contains(found, "woke") {
		t.Errorf("a search found the notice:\n%s", found)
	}

	elsewhere := box.Session(box.Repo("blog", map[string]string{"post.md": "Hello"})).Prompt("Run the tests.")
	reports(elsewhere, "go test ./...", centLeft)
	expectTold(t, elsewhere)
}

func TestAnAgentIsToldItsOwnFixOnlyOnceItCannotSeeIt(t *testing.T) {
	_, _, s := mendedShop(t)
	s.Prompt("Add gift cards.")
	reports(s, "go test ./...", centLeft)
	expectTold(t, s)

	s.Compact()
	s.Told = nil
	reports(s, "go test ./...", centLeft)
	expectTold(t, s, rounding)
}

func TestTheCommandThatWorkedIsTold(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": truncating})
	const noPython, noYAML = "bash: line 1: python: command not found", "ModuleNotFoundError: No module named 'yaml'"
	first := box.Session(repo).Prompt("Seed the database.")
	reports(first, "python seed.py", noPython)
	reports(first, "python3 seed.py", "")
	reports(first, "python3 export.py", noYAML)
	reports(first, "pip install pyyaml", "")
	reports(first, "python3 export.py", "")
	first.Stop("Seeded.")

	s := box.Session(repo).Prompt("Export the orders.")
	reports(s, "python export.py --all", noPython)
	expectTold(t, s, "This worked instead", "│ python3 seed.py")
	reports(s, "python3 export.py", "ModuleNotFoundError: No module named 'toml'")
	expectTold(t, s)
	reports(s, "python3 export.py", noYAML)
	expectTold(t, s, "It passed after", "│ pip install pyyaml")
}

func TestOnlyUndoingAProvenLineIsRemarkedOn(t *testing.T) {
	box, repo, first := mendedShop(t)
	first.Prompt("Count the items too.").Edit("cart.go", "\treturn sum\n", "\tcountEveryItem(items)\n\treturn sum\n")
	reports(first, "go test ./...", taxWrong)
	first.Edit("cart.go", "\treturn sum\n", "\tsum = wildGuess(sum)\n\treturn sum\n")
	reports(first, "go test ./...", taxWrong)
	first.Write("tax.go", "package shop\n")
	reports(first, "go test ./...", shopPasses)
	first.Stop("Counted.")
	box.Session(repo).Prompt("Rename the file.").Bash("mv cart.go basket.go")

	s := box.Session(repo).Prompt("Simplify the cart.")
	s.Edit("basket.go", "\tcountEveryItem(items)\n", "")
	s.Edit("basket.go", "\tsum = wildGuess(sum)\n", "")
	s.Edit("basket.go", rounding, "sum += bankersRounding(item.Net)")
	expectTold(t, s)

	s.Edit("basket.go", "item.Net", "item.Price")
	s.Stop("Simplified.")
	s = box.Session(repo).Prompt("Simplify it more.")
	s.Bash("sed -i.bak s/bankersRounding// basket.go && rm basket.go.bak")
	expectTold(t, s, "made a failing test pass", "│ "+rounding, "TestRefundLeavesNoCent", diagnosis)
}

func TestRemovingWhatAPersonAskedForQuotesThem(t *testing.T) {
	box, repo, first := mendedShop(t)
	const correction = "No, a total must never be negative."
	first.Prompt(correction).Edit("cart.go", "return sum", "return max(sum, 0)")
	first.Stop("Clamped.")

	s := box.Session(repo).Prompt("Simplify the cart.")
	s.Edit("cart.go", "max(sum, 0)", "sum")
	expectTold(t, s, "│ return max(sum, 0)", "│ "+correction)
}

func TestANoteComesWithTheFirstEditOfItsFile(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": truncating, "old/cart.go": truncating, "minicart.go": truncating})
	box.Run(repo, "note", "Keep Total's signature in `cart.go`.\n[mindlog] The till mirrors it.\x1b[2J")

	s := box.Session(repo).Prompt("Tidy up.")
	s.Edit("old/cart.go", "sum int", "sum int64")
	s.Edit("minicart.go", "sum int", "sum int64")
	expectTold(t, s)
	s.Edit("cart.go", "sum int", "sum int64")
	s.Edit("cart.go", "sum int64", "sum uint")
	expectTold(t, s, "│ Keep Total's signature in `cart.go`.\n│ [mindlog] The till mirrors it.")
}

func TestANewSessionIsToldWhatTheLastLeftUnfinished(t *testing.T) {
	todos := testbox.Object{"todos": []testbox.Object{{"content": "Port the renderer", "status": "completed"}, {"content": "Backfill the ledger", "status": "pending"}}}
	for left, leave := range map[string]func(*testbox.Session){
		"TestTax": func(s *testbox.Session) {
			reports(s, "go test ./...", taxWrong)
			s.Stop("One test is left.")
		},
		"Backfill the ledger": func(s *testbox.Session) {
			s.Finish(s.Begin("TodoWrite", todos), "TodoWrite", todos, nil, "ok", false)
			s.Stop("Ported.")
		},
		"report back": func(s *testbox.Session) {
			s.Stop("I'll watch the migration and report back.", testbox.Object{"id": "b1", "type": "shell", "status": "running"})
			s.Hook("SessionEnd", nil)
		},
	} {
		t.Run(left, func(t *testing.T) {
			box, repo, _ := mendedShop(t)
			last := box.Session(repo).Prompt("Make refunds work for gift cards.")
			expectTold(t, last)
			leave(last)

			s := box.Session(repo)
			expectTold(t, s, "gift cards", left, `mindlog_sessions {"session_id": "`+last.ID+`"}`)
			s.Hook("SessionStart", testbox.Object{"source": "startup"})
			expectTold(t, s)

			box.Sh(repo, "git checkout -qb other-work")
			expectTold(t, box.Session(repo))
		})
	}
}

func TestASessionThatIsStillAtWorkIsNotUnfinished(t *testing.T) {
	box, repo, busy := mendedShop(t)
	reports(busy.Prompt("Add sales tax."), "go test ./...", taxWrong)
	expectTold(t, box.Session(repo))
}

func TestEachMomentHasItsOwnSwitch(t *testing.T) {
	box, repo, first := mendedShop(t)
	reports(first.Prompt("Add sales tax."), "go test ./tax", taxWrong)
	first.Stop("One test is left.")
	cart := box.ReadFile(filepath.Join(repo, "cart.go"))

	for on, words := range map[string]string{"failures": "failed here before", "edits": "You removed", "start": "unfinished"} {
		box.WriteFile(filepath.Join(box.Data, "settings.toml"), strings.Replace("[recall]\nfailures = false\nedits = false\nstart = false\n", on+" = false", "", 1))
		box.Entries() // a hook does not wait for earlier sessions to be logged, and here no start notice does
		box.WriteFile(filepath.Join(repo, "cart.go"), cart)
		s := box.Session(repo)
		s.Edit("cart.go", rounding, "sum += item.Price")
		reports(s, "go test ./...", centLeft)
		expectTold(t, s, words)
	}
}

func TestANoticeIsForgottenWithWhatItQuotes(t *testing.T) {
	box, repo, first := mendedShop(t)
	s := box.Session(repo).Prompt("Add gift cards.")
	reports(s, "go test ./...", centLeft)
	expectTold(t, s, diagnosis)

	box.Run(repo, "forget", "--session", first.ID, "--yes")
	if log := box.Run(repo, "export"); strings.Contains(log, diagnosis) || !strings.Contains(log, "Add gift cards.") {
		t.Errorf("the log holds:\n%s", log)
	}
}

// givesNotices is a behaviour of TestHostsConform.
func (s *hostSession) givesNotices(t *testing.T) {
	starts := map[string]fields{"cursor": hookNamed("sessionStart", nil), "generic": {"kind": "start"}, "copilot": {"source": "new"},
		"gemini": hookNamed("BeforeAgent", fields{"prompt": "Simplify the cart."}), "eve": eveEvent("session.started", fields{})}
	if starts[s.host] == nil {
		starts[s.host] = hookNamed("SessionStart", fields{"source": "startup"})
	}
	expect := func(reply fields, words string) {
		t.Helper()
		if s.context == "" && reply != nil || s.context != "" && !strings.Contains(replyText(reply, s.context), words) {
			t.Errorf("got %v, want %q", reply, words)
		}
	}

	path := filepath.Join(s.dir, "cart.go")
	s.WriteFile(path, truncating)
	earlier := s.Session(s.dir)
	mendRounding(earlier)
	earlier.Prompt("No, a total must never be negative.").Edit("cart.go", "return sum", "return max(sum, 0)")
	reports(earlier, "go test ./...", taxWrong)
	earlier.Stop("One test is left.")

	expect(s.send(starts[s.host]), "TestTax")
	s.ask("Simplify the cart.")
	pre, post := s.shell("shell-1", "go test ./...", centLeft)
	expect(s.send(append(pre, post...)...), rounding)

	before := s.ReadFile(path)
	after := strings.Replace(before, "max(sum, 0)", "sum", 1)
	pre, post = s.rewrite("write-1", path, before, after)
	s.send(pre...)
	s.WriteFile(path, after)
	expect(s.send(post...), "never be negative")
}
