// Package demo is a tour of mindlog on a throw-away store. It plays a scripted
// session through the real hook, and prints what the real MCP server answers.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/rpc"
)

type object = map[string]any

// tour is one run of the demo.
type tour struct {
	ctx     context.Context
	out     io.Writer
	style   render.Style
	data    home.Home
	project string
	// err is the first failure. After it, every step does nothing.
	err error
}

// Run plays the tour. With keep, it leaves the store in place and says where.
func Run(ctx context.Context, out io.Writer, style render.Style, keep bool) error {
	root, err := os.MkdirTemp("", "mindlog-demo-")
	if err != nil {
		return err
	}
	t := &tour{ctx: ctx, out: out, style: style, data: home.Home(filepath.Join(root, "data")), project: filepath.Join(root, "shop")}
	t.err = os.Mkdir(t.project, 0o755)
	t.play()
	_, err = rpc.Client{Home: t.data}.Stop(context.WithoutCancel(ctx))
	switch {
	case t.err != nil || err != nil:
	case keep:
		t.say("Look around:", fmt.Sprintf("cd %q && MINDLOG_HOME=%q mindlog ui", t.project, t.data))
		return nil
	default:
		t.say("Next:", `"mindlog init" does this for your own agents. The demo's store has been deleted.`)
	}
	return errors.Join(t.err, err, os.RemoveAll(root))
}

func (t *tour) play() {
	first, second := t.session("monday"), t.session("tuesday")
	t.say("1. An agent works, and hooks record it.", "")
	first.addTax()
	hasGit := t.commit("Add sales tax")
	second.addDiscounts()
	t.show(t.run(os.Executable, "", "log", "--limit", "0"))

	t.say("2. Later, another agent wonders about a line.", `why_line {"path": "tax.go", "text": "+ 5000"}`)
	t.show(t.call("why_line", object{"path": "tax.go", "text": "+ 5000"}))
	t.say("3. It searches its memory, typo and all.", `mindlog_search {"query": "why not flaots?"}`)
	t.show(t.call("mindlog_search", object{"query": "why not flaots?", "limit": 2}))

	const draft = "All tests pass now."
	t.say("4. It checks a draft answer against the record.", fmt.Sprintf(`follow_through {"quote": %q}`, draft))
	t.show(t.call("follow_through", object{"quote": draft, "session_id": second.id}))
	const promise = "I've started on the failing test and will report back shortly."
	t.say("5. It tries to stop on a promise, with nothing running. The hook holds it.", promise)
	t.show(second.event("stop", promise)["hold"])
	t.say("6. Its context is compacted. The hook gives back what the summary lost.", "")
	t.show(second.event("compacted", "We added discount codes to the shop.")["context"])

	t.say("7. A later session takes out the fix. Unasked, the hook says why it was there.", "Edit tax.go")
	t.show(t.session("thursday").tidyTax()["context"])
	t.say("8. In the next, the old failure comes back. The hook says what fixed it.", "go test -run Tax .")
	t.show(t.session("friday").shell("go test -run Tax .", roundingRun)["context"])
	if hasGit {
		t.say("9. A person must decide whether to commit the week's work.", "mindlog review")
		t.show(t.run(os.Executable, "", "review"))
	}
}

// commit commits the whole project, and reports whether there is a git to do it.
func (t *tour) commit(message string) bool {
	if _, err := exec.LookPath("git"); err != nil {
		return false
	}
	for _, args := range [][]string{
		{"init", "-q"},
		{"add", "-A"},
		{"-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "--no-gpg-sign", "-qm", message},
	} {
		if t.err == nil {
			_, t.err = git.Output(t.ctx, t.project, "", args...)
		}
	}
	return true
}

func (t *tour) say(heading, detail string) {
	if t.err != nil {
		return
	}
	page := render.Page{Style: t.style}
	if page.Line(render.Bold.On(heading)); detail != "" {
		page.Line("   ", render.Cyan.On(detail))
	}
	page.Line()
	_, t.err = io.WriteString(t.out, page.String())
}

func (t *tour) show(answer string) {
	if t.err == nil && answer == "" {
		t.err = errors.New("the demo got no answer to this step")
	}
	if t.err != nil {
		return
	}
	page := render.Page{Style: t.style}
	page.Hang(render.Plain.On(answer), "   ")
	page.Line()
	_, t.err = io.WriteString(t.out, page.String())
}

// run runs one of the two programs in the demo's project, on the demo's store.
func (t *tour) run(find func() (string, error), stdin string, args ...string) string {
	program, err := find()
	if t.err = errors.Join(t.err, err); t.err != nil {
		return ""
	}
	command := exec.CommandContext(t.ctx, program, args...)
	command.Dir = t.project
	command.Env = append(os.Environ(), "MINDLOG_HOME="+string(t.data), "MINDLOG_OFF=")
	command.Stdin = strings.NewReader(stdin)
	command.Stderr = os.Stderr
	output, err := command.Output()
	t.err = err
	return string(output)
}
