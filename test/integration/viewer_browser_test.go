package integration

import (
	"context"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mindlog/mindlog/internal/testbox"
)

type browserTab struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T, box *testbox.Box, program string) browserTab {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	// chromedp turns the sandbox off only for root.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.Env("HOME="+box.Home), chromedp.WindowSize(1280, 600), chromedp.WSURLReadTimeout(2*time.Minute), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browserTab{t, ctx}
}

func (b browserTab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browserTab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// until waits for a condition on a loaded page. It asks again after an error,
// which a navigation causes.
func (b browserTab) until(condition string) {
	b.t.Helper()
	for began := time.Now(); time.Since(began) < 30*time.Second; time.Sleep(25 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+condition+`)`)); holds {
			return
		}
	}
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.t.Fatalf("never true: %s (%v)\n%s", condition, err, text)
}

func (b browserTab) reads(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

func TestViewerInABrowser(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium on the PATH, so the viewer is not tested in a browser")
	}
	box, s := viewerShop(t)
	v, tab := box.Viewer(s.Dir, "--no-open"), openBrowser(t, box, program)
	tab.do(chromedp.Navigate(v.URL.String()))
	tab.reads(".entry.heard", viewerMarkup)

	s.Prompt("Keep the cents.")
	tab.reads(".entry.heard", "Keep the cents.")

	// A reader who is further up is told of new entries, and keeps what is open.
	tab.click(".failed .run")
	tab.reads(".failed .whole", "--- FAIL: TestTax")
	tab.until(`(scrollTo(0, 0), document.documentElement.scrollHeight > innerHeight + 60)`)
	s.Prompt("Now round half up.")
	tab.reads("#news", "New entries")
	tab.click("#news")
	tab.reads(".entry.heard", "Now round half up.")
	tab.reads(".failed .whole", "--- FAIL: TestTax")

	tab.do(chromedp.KeyEvent("/"), chromedp.KeyEvent("floats"+kb.Enter))
	tab.reads(".hits mark", "Floats")

	tab.do(chromedp.KeyEvent("f"))
	tab.reads(".list", "cart.go")
	tab.click(`.list a[href*="cart.go"]`)
	tab.reads("#L4", viewerMarkup)
	tab.click("#L3")
	for _, text := range []string{"Why line 3", "Add sales tax.", "Floats drift, so use basis points.", "✗ failed"} {
		tab.reads("#reason", text)
	}
	tab.reads("#reason .added", "var total = sum + tax(sum)")
	tab.until(`location.search.includes("line=3") && !document.querySelector("img[src=x]")`)

	tab.do(chromedp.KeyEvent("k"))
	tab.reads("#reason", "Line 2 came from outside")
	tab.do(chromedp.KeyEvent(kb.Escape))
	tab.reads("aside", "Turns that wrote this file")
	tab.do(chromedp.KeyEvent("j"), chromedp.KeyEvent(kb.Enter))
	tab.reads("#reason", "Why line 3")

	tab.click("#reason .links a")
	tab.reads(".entry.focus", "cart.go")
	tab.click(".stretch h3 a")
	tab.reads(".plot", "salient")

	// Once the viewer has ended, the timeline sends its token no more.
	tab.do(chromedp.KeyEvent("t"))
	tab.reads(".live", "Live")
	v.Stop()
	tab.reads(".live", "Updates have stopped")
	tab.until(`(window.asked = 0, window.fetch = async () => asked++, setTimeout(() => (window.waited = true), 2500))`)
	tab.until(`window.waited && asked === 0`)
}
