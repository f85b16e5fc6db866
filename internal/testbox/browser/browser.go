// Package browser drives a real, headless browser for the viewer's tests.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Enter and Escape stand for those keys in what is typed.
const (
	Enter  = "\r"
	Escape = "\x1b"
)

// The size of a new tab.
const width, height = 1280, 600

// driver is what differs between browsers.
type driver interface {
	navigate(url string) error
	// evaluate gives the value of an expression, which must be a string.
	evaluate(expression string) (string, error)
	click(x, y float64) error
	press(keys string) error
	resize(width, height int) error
}

// Tab is a browser's one tab. A step that fails ends the test.
type Tab struct {
	t      *testing.T
	driver driver
}

// Chromium starts Chromium, or skips the test where there is none.
func Chromium(t *testing.T) Tab { return start(t, "chromium", startChromium) }

// Firefox starts Debian's Firefox, or skips the test where there is none.
func Firefox(t *testing.T) Tab { return start(t, "firefox-esr", startFirefox) }

func start(t *testing.T, name string, launch func(ctx context.Context, t *testing.T, program, home string) (driver, error)) Tab {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("no %s on the PATH, so the viewer is not tested in it", name)
	}
	home, err := os.MkdirTemp("", "browser")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) }) // unlike with t.TempDir, a last write by the browser fails no test

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Minute)
	t.Cleanup(cancel)
	d, err := launch(ctx, t, program, home)
	if err != nil {
		t.Fatalf("start %s: %v", name, err)
	}
	return Tab{driver: d}.For(t)
}

// For hands the tab to a subtest, empty and at its usual size.
func (tab Tab) For(t *testing.T) Tab {
	t.Helper()
	tab.t = t
	tab.Open("about:blank")
	tab.Resize(width, height)
	return tab
}

func (tab Tab) must(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Open loads a page.
func (tab Tab) Open(url string) {
	tab.t.Helper()
	tab.must(tab.driver.navigate(url))
}

// Reload loads the tab's URL afresh, as a bookmark would.
func (tab Tab) Reload() {
	tab.t.Helper()
	url := tab.Value("location.href")
	tab.Open("about:blank")
	tab.Open(url)
}

// Resize sets the size of the page.
func (tab Tab) Resize(width, height int) {
	tab.t.Helper()
	tab.must(tab.driver.resize(width, height))
	tab.Until(fmt.Sprint("innerWidth === ", width))
}

// Type presses keys.
func (tab Tab) Type(keys string) {
	tab.t.Helper()
	tab.must(tab.driver.press(keys))
}

// Value evaluates an expression, and gives its value as a string.
func (tab Tab) Value(expression string) string {
	tab.t.Helper()
	value, err := tab.driver.evaluate("String(" + expression + ")")
	tab.must(err)
	return value
}

// Until waits for a condition on a loaded page. It asks again after an error,
// which a navigation causes.
func (tab Tab) Until(condition string) {
	tab.t.Helper()
	var err error
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(25 * time.Millisecond) {
		var holds string
		holds, err = tab.driver.evaluate(`String(document.readyState === "complete" && Boolean(` + condition + `))`)
		if holds == "true" {
			return
		}
	}
	tab.t.Fatalf("never true: %s (%v)\n%.3000s", condition, err, tab.Value("location.href + '\\n' + document.body.innerText"))
}

// Reads waits until a visible element that fits the selector holds the text.
func (tab Tab) Reads(selector, text string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

// Lacks waits until no element fits the selector.
func (tab Tab) Lacks(selector string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf("!document.querySelector(%q)", selector))
}

// Sees waits until the first element that fits the selector is in the window, with
// nothing over its top or its bottom.
func (tab Tab) Sees(selector string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`((e, r = e.getBoundingClientRect()) => [r.top + 2, r.bottom - 2].every((y) =>
		e.contains(document.elementFromPoint(r.left + r.width / 2, y))))(document.querySelector(%q))`, selector))
}

// Click scrolls to the first element that fits the selector, and clicks it with the mouse.
func (tab Tab) Click(selector string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`((e) => {
		const hits = () => {
			const r = e.getClientRects()[0];
			window.aim = [Math.round(r.left + Math.min(r.width / 2, 30)), Math.round(r.top + r.height / 2)];
			return e.contains(document.elementFromPoint(...aim));
		};
		return hits() || (e.scrollIntoView({ block: "center" }), hits());
	})(document.querySelector(%q))`, selector))

	var x, y float64
	_, err := fmt.Sscan(tab.Value(`aim.join(" ")`), &x, &y)
	tab.must(err)
	tab.must(tab.driver.click(x, y))
}
