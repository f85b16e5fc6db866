package integration

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/testbox"
)

const (
	refundRed   = "--- FAIL: TestRefund (0.00s)\n    refund_test.go:31: balance is 1, want 0\nFAIL\nFAIL\tshop\t0.1s\n"
	refundGreen = "ok  \tshop\t0.1s\n"
)

// pretendRun reports a shell command with a made-up output.
func pretendRun(s *testbox.Session, command, output string, failed bool) {
	input := testbox.Object{"command": command}
	s.Finish(s.Begin("Bash", input), "Bash", input, testbox.Object{"stdout": output}, output, failed)
}

func readTexts(client *testbox.Client, arguments testbox.Object) (texts []string) {
	for _, entry := range testbox.Call[api.Entries](client, "mindlog_read", arguments).Entries {
		texts = append(texts, entry.Text)
	}
	return texts
}

func TestARepeatedFailureIsOneHitThatCarriesItsFix(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": "package shop\n\nvar sum = price\n"})
	first := box.PastSession(repo).Prompt("Get it green.")
	pretendRun(first, "go test ./...", refundRed, true)
	first.Say("The price is truncated, so a cent is left over.").Edit("cart.go", "= price", "= rounded(price)")
	pretendRun(first, "go test ./...", refundGreen, false)
	second := box.PastSession(repo).Prompt("Is it flaky?")
	for n := range 6 {
		pretendRun(second, "go test ./...", strings.ReplaceAll(refundRed, ":31", fmt.Sprint(":", n)), true)
	}
	box.Run(repo, "import")

	result := box.MCP(repo, "--brief").Raw("mindlog_search", testbox.Object{"query": "balance is 1, want 0"})
	for _, want := range []string{"6 more like it", "a cent is left over", "+var sum = rounded(price)"} {
		if !strings.Contains(result.Text, want) {
			t.Errorf("the answer lacks %q:\n%s", want, result.Text)
		}
	}
	full := testbox.Call[api.Found](box.MCP(repo), "mindlog_search", testbox.Object{"query": "TestRefund", "only": "failures"}).Entries
	fixed := slices.DeleteFunc(slices.Clone(full), func(hit api.Hit) bool { return hit.Fix == nil })
	if len(full) != 7 || len(fixed) != 1 || fixed[0].Fix.SessionID != first.ID {
		t.Errorf("the full answer has %d hits, and these with a fix: %+v", len(full), fixed)
	}
}

func TestAFailureGainsItsFixAsItsSessionGoesOn(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": "package shop\n\nvar sum = price\n"})
	client := box.MCP(repo)
	fix := func() *api.Fix {
		return testbox.Call[api.Found](client, "mindlog_search", testbox.Object{"query": "TestRefund", "only": "failures"}).Entries[0].Fix
	}

	s := box.Session(repo).Prompt("Get it green.")
	pretendRun(s, "go test ./...", refundRed, true)
	if early := fix(); early != nil {
		t.Errorf("a failure that stands has the fix %+v", early)
	}

	s.Edit("cart.go", "= price", "= rounded(price)")
	pretendRun(s, "go test ./...", refundGreen, false)
	if late := fix(); late == nil || !strings.Contains(late.Diff, "rounded(price)") {
		t.Errorf("a failure that was made good has the fix %+v", late)
	}
}

func TestOnlyAndPathNarrowAReadAndASearch(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.PastSession(repo).Prompt("Add the levy to the cart.")
	s.Write("api/cart.go", "package api\n")
	pretendRun(s, "go test ./...", refundRed, false)
	s.Stop("The levy is in.")
	s.Prompt("No, the levy is per order.").Write("apidoc/order.md", "Per order.\n")
	s.Stop("Changed.")
	box.Run(repo, "import")

	client := box.MCP(repo)
	for want, arguments := range map[string]testbox.Object{
		"No, the levy is per order.":                {"only": "corrections"},
		"Bash (completed): go test ./...":           {"only": "failures"},
		"Add the levy to the cart.|The levy is in.": {"path": "api", "kinds": []string{"heard", "said"}},
		"No, the levy is per order.|Changed.":       {"path": filepath.Join(repo, "apidoc/order.md"), "kinds": []string{"heard", "said"}},
		"":                                          {"path": "api/cart.go", "only": "corrections"},
	} {
		if got := strings.Join(readTexts(client, arguments), "|"); got != want {
			t.Errorf("reading %v gave %q, want %q", arguments, got, want)
		}
	}
	for _, arguments := range []testbox.Object{{"only": "corrections"}, {"path": "apidoc", "project": "all"}} {
		arguments["query"] = "levy"
		if got := searchTexts(client, arguments); got != "No, the levy is per order." {
			t.Errorf("searching %v gave %q", arguments, got)
		}
	}
}

func TestASessionStartedAboveARepositoryIsFoundFromIt(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("group/api", nil)
	box.Session(filepath.Dir(repo)).Prompt("Count the pangolins.").Stop("Twelve.")
	s := box.Session(filepath.Dir(repo)).Prompt("Add the pangolin levy.")
	s.Write("api/levy.go", "package api\n")
	s.Stop("Done.")

	client := box.MCP(repo)
	if got := searchTexts(client, testbox.Object{"query": "pangolin"}); got != "Add the pangolin levy." {
		t.Errorf("the search found %q", got)
	}
	if got := readTexts(client, testbox.Object{"kinds": []string{"heard"}}); !slices.Equal(got, []string{"Add the pangolin levy."}) {
		t.Errorf("the read gave %q", got)
	}
	listed := testbox.Call[api.Sessions](client, "mindlog_sessions", testbox.Object{"query": "pangolin"}).Sessions
	if len(listed) != 1 || !slices.Equal(listed[0].Files, []string{"api/levy.go"}) {
		t.Errorf("the sessions are %+v", listed)
	}
}

func TestSessionsSayWhatWasDoneAndWhereItStands(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	planned := box.PastSession(repo).Prompt("Implement the following plan:\n\n# Charge the levy\n\n## Context\nInvoices lack it.")
	planned.Write("notes.go", "package shop\n")
	planned.Write("cart.go", "package shop\n")
	planned.Edit("cart.go", "shop", "shop // levied")
	pretendRun(planned, "go test ./...", refundGreen, false)
	pretendRun(planned, "git commit -am \"$(cat <<'END'\nAdd the levy\n\nIt rounds once.\nEND\n)\"", "[levy 1a2b3c4] Add the levy\n", false)
	planned.Stop("Every invoice has it.")
	failing := box.PastSession(repo).Prompt("hi there")
	failing.Stop("Hello.")
	failing.Prompt("Refund gift cards.").Write("refund.go", "package shop\n")
	pretendRun(failing, "go test ./...", refundRed, true)
	failing.Stop("One test fails.")
	box.Run(repo, "import")

	client := box.MCP(repo)
	list := func(arguments testbox.Object) api.Sessions {
		return testbox.Call[api.Sessions](client, "mindlog_sessions", arguments)
	}
	one := list(testbox.Object{"path": "cart.go"}).Sessions
	if got := fmt.Sprint(len(one), one[0].Title, one[0].Branch, one[0].Files, one[0].Commits, one[0].Check.State, one[0].Outcome); got !=
		fmt.Sprint(1, "Charge the levy", "levy", []string{"cart.go", "notes.go"}, []string{"Add the levy"}, checks.Passed, "Every invoice has it.") {
		t.Errorf("the planned session is %+v", one)
	}
	other := list(testbox.Object{"query": "gift card"}).Sessions
	if len(other) != 1 || other[0].Title != "Refund gift cards." || other[0].Match != "Refund gift cards." || !slices.Equal(other[0].Check.FailingTests, []string{"TestRefund"}) {
		t.Errorf("the failing session is %+v", other)
	}
	if handoff := list(testbox.Object{"session_id": failing.ID}).Sessions[0].Handoff; !strings.Contains(handoff, "TestRefund") {
		t.Errorf("the handoff is %q", handoff)
	}

	page := list(testbox.Object{"limit": 1})
	next := list(testbox.Object{"limit": 1, "cursor": page.NextCursor})
	if page.Total != 2 || page.Sessions[0].ID == next.Sessions[0].ID || next.NextCursor != "" || list(testbox.Object{"until": "2001-01-01"}).Total != 0 {
		t.Errorf("the pages are %+v and %+v", page, next)
	}
	if rows := readTexts(client, testbox.Object{"session_id": planned.ID, "kinds": []string{"did"}}); !strings.HasSuffix(rows[len(rows)-1], "Add the levy") {
		t.Errorf("the commit's row is %q", rows[len(rows)-1])
	}
}

func TestBriefPagesAreSmallAndLeaveNothingOut(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.PastSession(repo).Prompt("Think.")
	const count = 60
	for n := range count {
		s.Say(fmt.Sprintf("Walrus %d. %s", n, strings.Repeat("More words follow here. ", 100)))
	}
	box.Run(repo, "import")

	client := box.MCP(repo, "--brief")
	ids := map[string]int{}
	for cursor, first := "", true; first || cursor != ""; first = false {
		page := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"kinds": []string{"said"}, "cursor": cursor})
		if !render.Fits(page, 6000) || len(page.Entries) < 15 && page.NextCursor != "" || page.Entries[0].SessionID != s.ID {
			t.Fatalf("a page is %+v", page)
		}
		for _, entry := range page.Entries {
			ids[entry.ID]++
		}
		cursor = page.NextCursor
	}
	for cursor, first := "", true; first || cursor != ""; first = false {
		page := testbox.Call[api.Found](client, "mindlog_search", testbox.Object{"query": "walrus", "cursor": cursor})
		if !render.Fits(page, 4000) || len(page.Entries) < 5 && page.NextCursor != "" {
			t.Fatalf("a page is %+v", page)
		}
		for _, hit := range page.Entries {
			ids[hit.ID]++
		}
		cursor = page.NextCursor
	}
	for id, seen := range ids {
		if seen != 2 || len(ids) != count {
			t.Fatalf("%s, of %d entries, was given %d times by the two tools", id, len(ids), seen)
		}
	}
}

func TestSearchSaysWhenAWordIsNowhere(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	box.Session(repo).Prompt("Configure the linter.")
	notice := testbox.Call[api.Found](box.MCP(repo), "mindlog_search", testbox.Object{"query": "how did we configure Kafka"}).Notice
	if !strings.Contains(notice, `Nothing recorded has "Kafka"`) || !strings.Contains(notice, `only "configure"`) {
		t.Errorf("the notice is %q", notice)
	}
}

func TestAFixLeadsWithTheErrorThatWasAskedAbout(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": "func total() {\n\tcharge()\n}\n", "ship.go": "var weight int\n"})
	s := box.PastSession(repo).Prompt("Get it green.")
	pretendRun(s, "golangci-lint run", "cart.go:2:2: the result of charge is ignored (errcheck)\n"+strings.Repeat("level=info waiting\n", 30)+
		"ship.go:1:5: var weight is unused (unused)\n2 issues:\n", true)
	s.Edit("cart.go", "\tcharge()\n", "\t// It can fail.\n\tif charge() != nil {\n\t\tretry()\n\t}\n")
	s.Edit("ship.go", "var weight int\n", "")
	pretendRun(s, "golangci-lint run", "0 issues.\n", false)
	s.Say("Clean.").Stop("In sum, cart.go will retry a charge, and ship.go has no weight.")
	box.Run(repo, "import")

	client := box.MCP(repo, "--brief")
	for query, want := range map[string]string{
		"result of charge is ignored": "cart.go\n-charge()\n+if charge() != nil {\n+\tretry()\n+}\n",
		"var weight is unused":        "ship.go\n-var weight int\n",
	} {
		hits := testbox.Call[api.Found](client, "mindlog_search", testbox.Object{"query": query}).Entries
		if hits[0].Fix == nil || !strings.HasPrefix(hits[0].Fix.Diff, want) || strings.Contains(fmt.Sprint(hits[0].Fix.Reasons), "In sum") {
			t.Errorf("%q has the fix %+v", query, hits[0].Fix)
		}
	}
	if edit := client.Raw("mindlog_search", testbox.Object{"query": "retry", "kinds": "did"}).Text; !strings.Contains(edit, "retry()") || strings.Contains(edit, "_string") {
		t.Errorf("a hit on an edit is\n%s", edit)
	}
}

func TestATitleIsMoreThanACommandsNameWhereItCanBe(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	for second, want := range map[string]string{"Think of ways to mark a basket as abandoned.": "Think of ways to mark a basket as abandoned.", "open a draft": "/brainstorm"} {
		repo := box.Repo(strings.Fields(second)[0], nil)
		s := box.Session(repo).Prompt("/brainstorm")
		s.Stop("About what?")
		s.Prompt(second).Stop("Done.")
		if got := testbox.JSON[api.Sessions](box, repo, "sessions").Sessions[0].Title; got != want {
			t.Errorf("the title is %q, want %q", got, want)
		}
	}
}

func TestWhatIsSaidAfterBreakingIntoAReplyIsACorrection(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.PastSession(repo).Prompt("Add the levy.").Say("I will rewrite the ledger too.")
	s.Log("user", []testbox.Object{{"type": "text", "text": "[Request interrupted by user]"}}, nil)
	s.Prompt("Finance owns the ledger.").Stop("Understood.")
	s.Prompt("Finance wants a report.").Stop("Here.")
	box.Run(repo, "import")

	if got := readTexts(box.MCP(repo), testbox.Object{"only": "corrections"}); !slices.Equal(got, []string{"Finance owns the ledger."}) {
		t.Errorf("the corrections are %q", got)
	}
}
