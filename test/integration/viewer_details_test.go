package integration

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/internal/testbox/browser"
)

// viewerDetails are what a person notices only when it is wrong.
var viewerDetails = []browserCase{
	{"a real compaction shows its losses and its brief", viewerCompaction},
	{"a file that has changed gives no other line's reason", viewerChangedFile},
	{"a clean lint clears no failed test", viewerFailedBeforeLint},
	{"an open run gets its output when it ends", viewerRunningRun},
	{"an open run is in the URL", viewerOpenRunInURL},
	{"all of a command's files are listed", viewerManyChanges},
	{"j and k keep the row in view", viewerKeysKeepRowInView},
	{"a hit's output opens at its match", viewerHitOutput},
	{"a narrow window shows the active filters", viewerNarrowFilters},
	{"an imported run without a result is not running", viewerRunWithoutResult},
	{"the menu has only projects", viewerProjectMenu},
	{"the files come before their counts", viewerFilesAtOnce},
	{"a notice is shown as it was given", viewerNotice},
}

func viewerSession(t *testing.T) (*testbox.Box, *testbox.Session) {
	box := testbox.New(t)
	return box, box.Session(box.Repo("shop", nil)).Prompt("Add sales tax to the cart.")
}

func viewerCompaction(t *testing.T, tab browser.Tab) {
	box, s := viewerSession(t)
	s.Write("billing/rates.go", "package billing\n")
	s.Write("billing/cart.go", "package billing\n")
	brief := s.Compact()
	s.Hook("PostCompact", testbox.Object{"compact_summary": "The work was in " + s.Dir + "/billing/cart.go."})
	s.Prompt("Now ship to the islands.").Read("billing/rates.go")

	tab.Open(box.Viewer(s.Dir, "--no-open").Address("/session?id=" + s.ID))
	tab.Reads("#compactions", "The agent used 1 of those again")
	tab.Reads("#compactions .dropped", "billing/rates.go")
	if dropped := tab.Value(`[...document.querySelectorAll(".dropped")].map((list) => list.textContent)`); strings.Contains(dropped, "cart.go") {
		t.Errorf("what the summary kept is among the losses: %s", dropped)
	}
	tab.Reads("#compactions article .brief", strings.TrimSpace(brief))
	if given := tab.Value(`document.querySelector("article .brief").textContent`); !strings.Contains(given, "sales tax") || strings.Contains(given, "islands") {
		t.Errorf("this is not the brief as it was given: %s", given)
	}
	tab.Reads(".plot", "mindlog compaction --session "+s.ID[:13])
}

func viewerChangedFile(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	tab.Open(box.Viewer(s.Dir, "--no-open").Address("/file?path=cart.go"))
	box.Sh(s.Dir, `{ printf '// One.\n// Two.\n'; cat cart.go; } > new && mv new cart.go`)

	tab.Click("#L3")
	tab.Reads("#reason", "The file has changed")
	tab.Lacks("#reason .reasons, #reason .quote")
	tab.Click("#reason .notice a")
	tab.Reads("#L5", "var total = sum + tax(sum)")
	tab.Click("#L5")
	tab.Reads("#reason .reasons", "Floats drift")
}

func viewerFailedBeforeLint(t *testing.T, tab browser.Tab) {
	box, s := viewerSession(t)
	s.Write("cart.go", "package shop\n")
	s.Bash(`go() { printf '%s\n' '--- FAIL: TestTax (0.00s)' FAIL; return 1; }; go test ./...`)
	lint := testbox.Object{"command": "golangci-lint run"}
	s.Finish(s.Begin("Bash", lint), "Bash", lint, testbox.Object{"stdout": "0 issues.\n"}, "0 issues.\n", false)
	s.Stop("The tax is in.")
	v := box.Viewer(s.Dir, "--no-open")

	tab.Open(v.URL.String())
	tab.Reads(".run", "✓ pass")
	for link, places := range map[string][]string{
		"/session?id=" + s.ID: {".facts", ".turns"}, "/sessions": {".sessions"}, "/file?path=cart.go&line=1": {"#reason"}, "/review": {".why summary"},
	} {
		tab.Open(v.Address(link))
		for _, place := range places {
			tab.Reads(place, "✗ failed")
		}
		tab.Lacks(".badge.good")
	}
}

func viewerRunningRun(t *testing.T, tab browser.Tab) {
	box, s := viewerSession(t)
	v := box.Viewer(s.Dir, "--no-open")
	for _, link := range []string{"/", "/?q=make"} {
		input := testbox.Object{"command": "make report"}
		call := s.Begin("Bash", input)
		tab.Open(v.Address(link))
		tab.Click(".run:has(.running)")
		tab.Reads(".whole", "still running")

		s.Finish(call, "Bash", input, testbox.Object{"stdout": "42 pages"}, "42 pages", false)
		tab.Reads(".whole", "42 pages")
		tab.Lacks(".running")
	}
}

func viewerOpenRunInURL(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	tab.Open(box.Viewer(s.Dir, "--no-open").URL.String())
	tab.Click(".failed .run")
	tab.Until(`location.search.includes("open=")`)
	bookmark := tab.Value("location.href")
	tab.Reload()
	tab.Reads(".failed .whole", "--- FAIL: TestTax")
	tab.Sees(".failed .run")
	tab.Click(".failed .run")
	tab.Until(`!location.search.includes("open=") && !document.querySelector(".whole")`)

	// The run is no longer on the newest page.
	for n := range 120 {
		s.Say(fmt.Sprint("Step ", n))
	}
	s.Stop("Done.")
	tab.Open(bookmark)
	tab.Reads(".failed .whole", "--- FAIL: TestTax")
	tab.Sees(".failed .run")
}

func viewerManyChanges(t *testing.T, tab browser.Tab) {
	const files = 230
	box, s := viewerSession(t)
	s.Bash(fmt.Sprintf(`for n in $(seq %d); do echo "rate $n" > rate$n.txt; done`, files))

	tab.Open(box.Viewer(s.Dir, "--no-open").URL.String())
	tab.Click(".run")
	tab.Reads(".whole", "It changed 230 files.")
	tab.Until(fmt.Sprintf(`new Set([...document.querySelectorAll(".whole .path")].map((path) => path.textContent)).size === %d`, files))
	tab.Click(".listed summary")
	tab.Click(".listed a")
	tab.Reads("#reason .added", "rate ")
}

func viewerKeysKeepRowInView(t *testing.T, tab browser.Tab) {
	const rows = 30
	box, s := viewerSession(t)
	for n := range rows {
		s.Say(fmt.Sprint("Step ", n))
	}
	s.Stop("Done.")
	v := box.Viewer(s.Dir, "--no-open")

	for _, width := range []int{1280, 400} {
		tab.Resize(width, 600)
		tab.Open(v.Address("/?kind=said&kind=heard&since=1d"))
		for _, key := range strings.Repeat("k", rows) + strings.Repeat("j", rows) {
			before := tab.Value("document.activeElement.id")
			tab.Type(string(key))
			tab.Until(fmt.Sprintf("document.activeElement.id !== %q || document.activeElement.matches(':last-child')", before))
			tab.Sees(".entry:focus")
		}
	}
}

func viewerHitOutput(t *testing.T, tab browser.Tab) {
	box, s := viewerSession(t)
	s.Bash(`echo ledger; seq 300; printf '\033[31mThe ledger is un%s\033[0m\n' balanced; seq 300`)

	tab.Open(box.Viewer(s.Dir, "--no-open").Address("/?q=unbalanced+ledger"))
	tab.Click(".hits .run")
	for range 2 {
		tab.Reads(".whole pre", "300\nThe ledger is unbalanced\n1\n")
		tab.Reads(".whole mark.best + mark", "unbalanced")
		tab.Sees(".whole mark.best + mark")
		tab.Reload()
	}
}

func viewerNarrowFilters(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	v := box.Viewer(s.Dir, "--no-open")
	for link, active := range map[string][]string{
		"/?kind=woke&since=3d&until=2999-01-01&session=" + s.ID: {".chip:has([value=woke])", ".chip:has([name=session])", "[name=since]", "[name=until]"},
		"/sessions?path=cart.go&since=3d":                       {"[name=path]", "[name=since]"},
	} {
		tab.Resize(1280, 600)
		tab.Open(v.Address(link))
		tab.Resize(400, 700)
		for _, filter := range active {
			tab.Sees(filter)
		}
		tab.Until("document.documentElement.scrollWidth <= innerWidth")
		tab.Click(".clear")
		tab.Until(`[...new URLSearchParams(location.search).keys()].join() === "project,token"`)
	}

	tab.Open(v.URL.String())
	tab.Click(".unfold")
	tab.Click(".chip:has([name=failed])")
	tab.Until(`document.querySelectorAll(".entry").length === 1`)
	tab.Sees(".chip:has([name=failed])")
}

func viewerRunWithoutResult(t *testing.T, tab browser.Tab) {
	box, live := viewerSession(t)
	past := box.PastSession(live.Dir).Prompt("Deploy it.")
	past.Begin("Bash", testbox.Object{"command": "make deploy"})
	box.Run(past.Dir, "import", past.Transcript)
	live.Begin("Bash", testbox.Object{"command": "make report"})
	v := box.Viewer(past.Dir, "--no-open")

	tab.Open(v.Address("/?session=" + past.ID))
	tab.Reads(".run", "result unknown")
	tab.Lacks(".running")

	tab.Open(v.Address("/?session=" + live.ID))
	tab.Reads(".run", "running")
	live.Hook("SessionEnd", nil)
	tab.Reads(".run", "result unknown")
}

func viewerProjectMenu(t *testing.T, tab browser.Tab) {
	box, s := viewerSession(t)
	past := box.PastSession(filepath.Join(box.Home, "gone")).Prompt("Add a hook.")
	past.Write(".git/hooks/pre-push", "#!/bin/sh\n")
	box.Sh(box.Home, "rm -r gone")
	box.Run(s.Dir, "import", past.Transcript)
	s.Write(filepath.Join(box.Repo("library", nil), "tax.go"), "package library\n")
	s.Write(filepath.Join(box.Home, ".claude", "plans", "tax.md"), "# Tax\n")
	s.Write(".git/hooks/pre-commit", "#!/bin/sh\n")
	box.Session(box.Folder("drafts", nil)).Prompt("Draft a letter.")

	tab.Open(box.Viewer(s.Dir, "--no-open").URL.String())
	tab.Click(".menu summary")
	tab.Reads(".menu nav", "shop")
	got := tab.Value(`[...document.querySelectorAll(".menu a")].map((link) => link.firstChild.textContent.trim())`)
	if want := "All projects,drafts,shop,library,gone"; got != want {
		t.Errorf("the menu has %s, want %s", got, want)
	}
}

func viewerFilesAtOnce(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	v := box.Viewer(s.Dir, "--no-open")
	if body := viewerShows(t, v, "/files", 200, "cart.go", "codes.go"); strings.Contains(body, `class="share"`) {
		t.Error("the list waited for a count")
	}
	tab.Open(v.Address("/files"))
	tab.Reads(`tr:has([href*="cart.go"]) .share`, "50%")
	tab.Reads(`tr:has([href*="codes.go"]) .share`, "100%")
}

func viewerNotice(t *testing.T, tab browser.Tab) {
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"cart.go": truncating})
	mendRounding(box.Session(repo))
	s := box.Session(repo).Prompt("Add gift cards.")
	reports(s, "go test ./...", centLeft)
	if len(s.Told) != 1 {
		t.Fatalf("told %q, want one notice", s.Told)
	}

	tab.Open(box.Viewer(repo, "--no-open").Address("/?session=" + s.ID))
	tab.Reads(".notice-entry .kind", "notice")
	tab.Reads(".notice-entry .words", s.Told[0])
	tab.Click(".stretch h3 a")
	tab.Reads(".notices", s.Told[0])
}
