package integration

import (
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/internal/testbox/browser"
)

type browserCase struct {
	name string
	test func(*testing.T, browser.Tab)
}

// viewerFlows are the main ways through the viewer.
var viewerFlows = []browserCase{
	{"from the live timeline to a line's reason", viewerTour},
	{"review", viewerReview},
	{"sessions", viewerSessions},
	{"highlighting", viewerHighlighting},
}

func inBrowser(t *testing.T, tab browser.Tab) {
	for _, c := range append(viewerFlows, viewerDetails...) {
		t.Run(c.name, func(t *testing.T) { c.test(t, tab.For(t)) })
	}
}

func TestViewerInChromium(t *testing.T) {
	t.Parallel()
	inBrowser(t, browser.Chromium(t))
}

func TestViewerInFirefox(t *testing.T) {
	t.Parallel()
	inBrowser(t, browser.Firefox(t))
}

func viewerTour(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	v := box.Viewer(s.Dir, "--no-open")
	tab.Open(v.URL.String())
	tab.Reads(".entry.heard", viewerMarkup)

	s.Prompt("Keep the cents.")
	tab.Reads(".entry.heard", "Keep the cents.")

	// A reader who is further up is told of new entries, and keeps what is open.
	tab.Click(".failed .run")
	tab.Reads(".failed .whole", "--- FAIL: TestTax")
	tab.Until(`(scrollTo(0, 0), document.documentElement.scrollHeight > innerHeight + 60)`)
	s.Prompt("Now round half up.")
	tab.Reads("#news", "New entries")
	tab.Click("#news")
	tab.Reads(".entry.heard", "Now round half up.")
	tab.Reads(".failed .whole", "--- FAIL: TestTax")

	tab.Type("/floats" + browser.Enter)
	tab.Reads(".hits mark", "Floats")

	tab.Type("f")
	tab.Reads(".list", "cart.go")
	tab.Click(`.list a[href*="cart.go"]`)
	tab.Reads("#L4", viewerMarkup)
	tab.Click("#L3")
	tab.Reads("#reason", "Why line 3")
	tab.Reads("#reason > header + .reasons", "Floats drift, so use basis points.")
	tab.Reads("#reason", "Add sales tax.")
	tab.Reads("#reason .standing", "✗ failed")
	tab.Reads("#reason .failing", "TestTax")
	tab.Reads("#reason .added", "var total = sum + tax(sum)")
	tab.Until(`location.search.includes("line=3") && !document.querySelector("img[src=x]")`)

	tab.Type("k")
	tab.Reads("#reason", "Line 2 came from outside")
	tab.Reads("#reason .place", box.Sh(s.Dir, "git rev-parse HEAD")[:7])
	tab.Type(browser.Escape)
	tab.Reads("aside", "Turns that wrote this file")
	tab.Type("j" + browser.Enter)
	tab.Reads("#reason", "Why line 3")

	tab.Click("#reason .links a")
	tab.Reads(".entry.focus", "cart.go")
	tab.Click(".stretch h3 a")
	tab.Reads(".plot", "salient")

	// Once the viewer has ended, the timeline sends its token no more.
	tab.Type("t")
	tab.Reads(".live", "Live")
	v.Stop()
	tab.Reads(".live", "Updates have stopped")
	tab.Until(`(window.asked = 0, window.fetch = async () => asked++, setTimeout(() => (window.waited = true), 2500))`)
	tab.Until(`window.waited && asked === 0`)
}

func viewerReview(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	box.Sh(s.Dir, "git checkout -qb tax && git add -A && git commit -qm 'Tax and codes'")
	later := box.Session(s.Dir).Prompt("Prices include tax from now on.")
	later.Say("The suppliers send gross prices, so tax would be added twice.").Edit("cart.go", "var total = sum + tax(sum)", "var total = gross")
	box.WriteFile(s.Dir+"/notes.txt", "Typed by a person.\n")

	tab.Open(box.Viewer(s.Dir, "--no-open").URL.String())
	tab.Type("v")
	tab.Reads("h1", "Uncommitted work")
	tab.Reads(".origins", "2 lines added: 1 by agents, 1 from outside")
	tab.Reads("#file-1 .added", "var total = gross")
	tab.Reads("#file-1 #turn-1 summary", "Prices include tax from now on.")
	tab.Reads("#file-1 #turn-1 summary", "no checks")
	tab.Reads("#file-1 #turn-1 .reasons", "tax would be added twice")
	tab.Reads("#file-1 .removed.gone", "var total = sum + tax(sum)")
	tab.Click("#file-1 #removal-1 summary")
	tab.Reads("#file-1 #removal-1 .reasons", "Floats drift")
	tab.Reads("#file-2 .notes", "from outside")

	tab.Click(".revisions ol a")
	tab.Reads("h1", "Tax and codes")
	tab.Reads("#file-1 .why summary", "Add sales tax. "+viewerMarkup)
	tab.Reads("#file-1 .why summary", "✗ failed")
	tab.Click("#file-1 .standing .run")
	tab.Reads("#file-1 .whole", "--- FAIL: TestTax")
	tab.Reads("#file-2 .why summary", "Add discount codes.")
	tab.Lacks("img[src=x]")

	tab.Click(".revisions a:has(.branch)")
	tab.Reads("h1", "main...tax")
	tab.Reads(".contents", "2 requests")

	tab.Click(".revisions ul a")
	tab.Reads("h1", "Uncommitted work")
	tab.Type("/nosuch" + browser.Enter)
	tab.Reads("[role=alert]", `git knows no commit "nosuch"`)
	tab.Reads(".revisions", "Tax and codes")
}

func viewerSessions(t *testing.T, tab browser.Tab) {
	box, s := viewerShop(t)
	box.Sh(s.Dir, "git checkout -qb islands")
	other := box.Session(s.Dir).Prompt("Ship to the islands too.")
	other.Write("post/ship.go", "package post\n")
	other.Stop("The ferry surcharge is in.")
	v := box.Viewer(s.Dir, "--no-open")
	listed := func(title string) {
		t.Helper()
		tab.Until(`document.querySelectorAll(".sessions > li").length === 1`)
		tab.Reads(".sessions h3", title)
	}

	tab.Open(v.Address("/sessions"))
	for _, text := range []string{"Ship to the islands too.", "The ferry surcharge is in.", "ship.go"} {
		tab.Reads(".sessions > :first-child", text)
	}
	tab.Reads(".sessions > :first-child .branch", "islands")
	tab.Reads(".sessions > :last-child h3", "✗ failed")

	tab.Type("/discount" + browser.Enter)
	listed("Add sales tax.")
	tab.Click(".clear")
	tab.Reads(".day", "2 sessions")
	tab.Click("[name=path]")
	tab.Type("post" + browser.Enter)
	listed("Ship to the islands too.")
	tab.Click("[name=until]")
	tab.Type("2001-01-01" + browser.Enter)
	tab.Reads(".empty", "No session fits")
	tab.Open(v.Address("/sessions?since=1h"))
	tab.Reads(".day", "2 sessions")
}

func viewerHighlighting(t *testing.T, tab browser.Tab) {
	box := testbox.New(t)
	s := box.Session(box.Repo("shop", nil)).Prompt("Add a banner.")
	const source = "package shop\n\n/* A comment of\n   two lines, with func in it */\nvar banner = `" + viewerMarkup + "`"
	s.Write("banner.go", source+"\n")
	v := box.Viewer(s.Dir, "--no-open")

	tab.Open(v.Address("/file?path=banner.go"))
	tab.Reads("#L1 .token-keyword", "package")
	tab.Reads("#L4 .token-comment", "two lines, with func in it")
	tab.Reads("#L5 .token-string", viewerMarkup)
	if shown := tab.Value(`[...document.querySelectorAll(".line code")].map((code) => code.textContent).join("\n")`); shown != source {
		t.Errorf("the file now reads %q", shown)
	}
	tab.Click("#L5")
	tab.Reads("#reason .added .token-keyword", "var")
	tab.Lacks("img[src=x]")

	tab.Type("v")
	tab.Reads(".lines .token-keyword", "package")
}
