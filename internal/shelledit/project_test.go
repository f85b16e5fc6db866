package shelledit_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	config := "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[core]\neditor = true\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600); err != nil {
		panic(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("HOME", home)
	code := m.Run()
	os.RemoveAll(home)
	os.Exit(code)
}

// project is a repository whose file f has the lines one to nine, and a tracker.
type project struct {
	testing.TB
	dir     string
	tracker *shelledit.Tracker
}

func newProject(t testing.TB) *project {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the commands need bash and GNU sed")
	}
	p := &project{TB: t, dir: filepath.Join(paths.Real(t.TempDir()), "shop")}
	p.tracker = shelledit.NewTracker(filepath.Join(p.dir, "data"), func(time.Time) error { return nil })
	p.write("f", "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n")
	p.sh("git init -q && git add f && git commit -qm start")
	return p
}

func (p *project) write(file, text string) {
	p.Helper()
	path := filepath.Join(p.dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.Fatal(err)
	}
}

func (p *project) try(command string) error {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir = p.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, out)
	}
	return nil
}

func (p *project) sh(command string) {
	p.Helper()
	if err := p.try(command); err != nil {
		p.Fatal(err)
	}
}

func (p *project) begin(call, command string) {
	p.Helper()
	if err := p.tracker.Begin(p.Context(), "session of "+call, call, p.dir, command); err != nil {
		p.Fatal(err)
	}
}

func (p *project) end(call string) string {
	p.Helper()
	edits, err := p.tracker.End(p.Context(), "session of "+call, call)
	if err != nil {
		p.Fatal(err)
	}
	return p.describe(edits)
}

// describe gives each edit as "OP PATH -removed +added", with "?" if uncertain.
func (p *project) describe(edits []event.Edit) string {
	rel := func(path string) string {
		rel, _ := filepath.Rel(p.dir, path)
		return rel
	}
	var described []string
	for _, e := range edits {
		words := []string{string(e.Op), rel(e.Path)}
		if e.From != "" {
			words[1] = rel(e.From) + ">" + words[1]
		}
		switch {
		case e.Omitted != "":
			words = append(words, string(e.Omitted))
		case e.Before == nil || e.After == nil:
			words = append(words, "unknown")
		case e.Op != event.Delete:
			for _, hunk := range provenance.Diff(e.Before.Text, e.After.Text) {
				for _, line := range hunk.Lines {
					if line[0] != ' ' {
						words = append(words, line)
					}
				}
			}
		}
		if e.Uncertain {
			words = append(words, "?")
		}
		described = append(described, strings.Join(words, " "))
	}
	return strings.Join(described, "; ")
}

func (p *project) expect(got, want string) {
	p.Helper()
	if got != want {
		p.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

// scene is what a person did first, the agent's command, and its edits.
type scene struct{ name, before, command, want string }

// How much of a scene's command the tracker can read.
const (
	typed    = ""
	inScript = "bash ../script.sh"
	inMake   = "make"
)

func play(t *testing.T, shown string, scenes []scene) {
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.sh(s.before)
			time.Sleep(30 * time.Millisecond) // file times tick more slowly than a test runs
			p.write("../script.sh", s.command)
			p.begin("call", cmp.Or(shown, s.command))
			p.sh(s.command)
			p.expect(p.end("call"), s.want)
		})
	}
}
