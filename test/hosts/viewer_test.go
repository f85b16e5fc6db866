//go:build hosts

package hosts

import (
	"bufio"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox/browser"
)

func (u *user) viewer() (url string) {
	ui := u.mindlogCommand("ui", "--no-open")
	out, err := ui.StdoutPipe()
	u.must(err)
	u.start(ui)
	url, err = bufio.NewReader(out).ReadString('\n')
	u.must(err)
	return strings.TrimSpace(url)
}

func TestTheViewerFollowsALiveSession(t *testing.T) {
	for _, name := range []string{"claude-code", "codex"} {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			tab := browser.Chromium(t)
			tab.Open(a.viewer())
			tab.Reads(".live", "Live")

			// The command lasts until the page has shown it running.
			write := a.writeFile("discount.py", line)
			write.think = reasoning
			wait := a.shell("until test -e go-on; do sleep 0.1; done; echo $((6 * 7)) pages")
			if input, ok := wait.input.(object); ok && name == "codex" {
				input["yield_time_ms"] = 120_000
			}
			ended := make(chan error, 1)
			go a.model.play(func() { ended <- a.converse(request, false) }, write, wait, reply{say: "The discount is in."})

			tab.Reads(".entry.heard", request)
			tab.Reads(".run:has(.running)", "until test -e go-on")
			tab.Click(".run:has(.running)")
			tab.Reads(".whole", "still running")
			a.write(a.project+"/go-on", "")
			tab.Reads(".whole", "42 pages")
			a.must(<-ended)

			tab.Until(`(scrollTo(0, document.documentElement.scrollHeight), document.querySelector(".entry.said"))`)
			tab.Reads(".entry.said", "The discount is in.")
			tab.Reads(".entry.thought", reasoning)

			tab.Type("v")
			tab.Reads(".added", line)
			tab.Reads(".why summary", request)
			tab.Reads(".why .reasons", reasoning)
		})
	}
}

func TestTheViewerShowsARealCompaction(t *testing.T) {
	a := newUser(t).claudeCode()
	a.addDiscount()
	a.goOn("/compact")
	a.goOn("Carry on.", reply{say: "Carrying on."})

	tab := browser.Chromium(t)
	tab.Open(a.viewer())
	tab.Click(".stretch h3 a")
	tab.Reads("#compactions article", "The summary kept")
	tab.Reads("#compactions article .brief", request)
}
