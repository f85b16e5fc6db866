package fixes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func run(status event.Status, command, output string) event.Event {
	return event.Event{Kind: event.Did, Run: &event.Run{Tool: "Bash", Class: event.Shell, Status: status,
		Input: event.Blob{Text: command}, Output: event.Blob{Text: output}}}
}

func failed(command, output string) event.Event { return run(event.Failed, command, output) }
func worked(command, output string) event.Event { return run(event.Completed, command, output) }

func edit(path string) event.Event {
	return event.Event{Kind: event.Edited, Edit: &event.Edit{Path: path, Did: "other"}}
}

func TestOf(t *testing.T) {
	red := failed("go test ./...", "--- FAIL: TestTax (0.00s)\n    tax.go:3: off by one\nFAIL\nFAIL\tshop\t0.1s\n")
	green := worked("go test -count=1 ./... | tail", "ok  \tshop\t0.1s\n")
	missing := failed("python report.py", "sh: python: command not found")
	cases := map[string]struct {
		session []event.Event
		want    string
	}{
		"edits, the named file first": {[]event.Event{red, edit("tax.go"), edit("a.go"), edit("NOTES.md"), edit("b.go"), green, edit("late.go")}, "tax.go b.go a.go"},
		"never made good":             {[]event.Event{red, edit("tax.go"), worked("go test ./cart", "ok  \tshop/cart\t0.1s\n")}, ""},
		"flaky":                       {[]event.Event{red, worked("git status", "clean"), green}, ""},
		"git in another folder":       {[]event.Event{red, worked("git -C shop status", "clean"), worked("git -C shop add .", ""), green}, ""},
		"a remedy":                    {[]event.Event{red, worked("ls", "a"), worked("docker start db", "db"), green}, "docker start db"},
		"another setting":             {[]event.Event{red, worked("TZ=UTC go test ./...", "ok  \tshop\t0.1s\n")}, "instead: TZ=UTC go test ./..."},
		"another program":             {[]event.Event{missing, worked("cat report.py", "x"), worked("python3 report.py", "done")}, "instead: python3 report.py"},
		"not for want of an edit":     {[]event.Event{missing, edit("other.py"), worked("apt-get install python", ""), worked("python report.py", "done")}, "apt-get install python"},
		"a narrower run":              {[]event.Event{red, worked("go test -run TestTax .", "ok  \tshop\t0.1s\n")}, ""},
		"skipping the hooks":          {[]event.Event{failed("git commit -m Tax", "the hook refused"), worked("git commit --no-verify -m Tax", "done")}, ""},
		"another job":                 {[]event.Event{missing, worked("rm report.py", "")}, ""},
		"one more argument":           {[]event.Event{failed("./ship", "no zone given"), worked("./ship --help", "usage"), worked("./ship --zone eu", "sent")}, "instead: ./ship --zone eu"},
		"another task":                {[]event.Event{failed("npm run seed", "no such table"), worked("npm run dev", "ready")}, ""},
		"hidden by a pipe":            {[]event.Event{failed("./ship", "no zone given"), edit("ship.go"), worked("./ship | tail", "no zone given")}, ""},
		"a script that was edited":    {[]event.Event{failed("./ship", "no zone given"), edit("ship.go"), worked("./ship", "sent")}, "ship.go"},
		"only looking":                {[]event.Event{failed("ls types", "no such file"), edit("types"), worked("ls types", "a")}, ""},
	}

	s, err := store.OpenWith(t.TempDir(), zerolog.Nop(), checklog.Projection)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for name, c := range cases {
		for i := range c.session {
			e := c.session[i].Clone()
			e.ID = fmt.Sprint(name, i)
			e.Session = name
			e.At = time.Unix(int64(1e9+i), 0)
			c.session[i] = e
		}
		if err := s.Append(c.session, nil); err != nil {
			t.Fatal(err)
		}

		err := s.Read(func(v *store.View) error {
			failure, _ := v.Event(name + "0")
			if got := describe(Of(v, checklog.NewReader(v), failure)); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func describe(fix Fix, found bool) string {
	if !found {
		return ""
	}
	var parts []string
	if fix.Instead {
		parts = append(parts, "instead:")
	}
	for _, edit := range fix.Edits {
		parts = append(parts, edit.Edit.Path)
	}
	return strings.Join(append(parts, fix.Commands...), " ")
}
