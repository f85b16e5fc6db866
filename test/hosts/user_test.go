//go:build hosts

package hosts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/setup"
)

// user is a person with an empty home and one repository.
type user struct {
	*testing.T
	home, project string
	// env is all that hosts get. It lacks MINDLOG_HOME, which init must carry.
	env   []string
	model *model
}

func newUser(t *testing.T) *user {
	if cannotRun != nil {
		t.Skip(cannotRun)
	}
	root, err := os.MkdirTemp("", "hosts") // short, for the sockets that hosts make in it
	if err != nil {
		t.Fatal(err)
	}
	u := &user{T: t, home: filepath.Join(root, "dev"), project: filepath.Join(root, "dev", "shop"), model: newModel(t)}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "TMPDIR=" + root + "/tmp", "LANG=C.UTF-8", "SHELL=/bin/bash", "USER=dev"}
	u.write(root+"/tmp/keep", "")
	u.write(u.home+"/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	u.write(u.project+"/README.md", "# Shop\n")
	u.run("sh", "-c", "git init -q && git add . && git commit -qm Start")
	t.Cleanup(func() {
		if out, err := u.mindlogCommand("stop").CombinedOutput(); err != nil {
			t.Errorf("mindlog stop: %v\n%s", err, out)
		}
		if t.Failed() {
			u.write(root+"/model-requests.jsonl", strings.Join(u.model.all(), "\n"))
			t.Log("kept", root)
		} else {
			os.RemoveAll(root)
		}
	})
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(path, content string) {
	u.Helper()
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.must(os.WriteFile(path, []byte(content), 0o644))
}

func (u *user) read(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	u.must(err)
	return string(content)
}

// command runs in a process group of its own, which ends with the test.
func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.project, slices.Clone(u.env), 5*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// start runs a server until the test ends.
func (u *user) start(cmd *exec.Cmd) {
	u.Helper()
	u.must(cmd.Start())
	u.Cleanup(func() {
		_, _ = cmd.Cancel(), cmd.Wait() // it was killed
	})
}

func (u *user) output(cmd *exec.Cmd) string {
	u.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Fatalf("%v: %v\n%s\n%s", cmd.Args, err, out, &stderr)
	}
	return string(out)
}

func (u *user) run(program string, args ...string) string {
	u.Helper()
	return u.output(u.command(program, args...))
}

func (u *user) try(program string, args ...string) error {
	if out, err := u.command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w\n%s", program, args, err, out)
	}
	return nil
}

func (u *user) dataVariable() string { return "MINDLOG_HOME=" + filepath.Join(u.home, "my data") }

func (u *user) ownProgram(name string, args ...string) *exec.Cmd {
	cmd := u.command(filepath.Join(os.Getenv(binVariable), name), args...)
	cmd.Env = append(cmd.Env, u.dataVariable())
	return cmd
}

func (u *user) mindlogCommand(args ...string) *exec.Cmd { return u.ownProgram("mindlog", args...) }

func (u *user) mindlog(args ...string) string {
	u.Helper()
	return u.output(u.mindlogCommand(args...))
}

func (u *user) doctor(host string) setup.HostReport {
	u.Helper()
	out, _ := u.mindlogCommand("doctor", "--json").Output() // a problem is a finding too
	var report setup.Report
	u.must(json.Unmarshal(out, &report))
	return report.Hosts[slices.IndexFunc(report.Hosts, func(h setup.HostReport) bool { return h.Host == host })]
}

// expectHealthy holds that doctor has seen the host's events and reasoning, and no failure.
func (u *user) expectHealthy(host string) {
	u.Helper()
	report := u.doctor(host)
	amiss := slices.ContainsFunc(report.Findings, func(f wiring.Finding) bool { return f.Level != wiring.OK })
	if amiss || !report.Wired || !report.Reasoning || report.LastEvent.IsZero() {
		u.Errorf("doctor: %+v", report)
	}
}

func (u *user) expectIn(what, text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%s lacks %q:\n%.1000s", what, part, text)
		}
	}
}

// expectLog holds that the log is exactly these entries, each "kind: beginning of its text".
func (u *user) expectLog(want ...string) {
	u.Helper()
	var log struct{ Entries []struct{ Kind, Text string } }
	u.must(json.Unmarshal([]byte(u.mindlog("log", "--json", "--limit", "0")), &log))
	var got []string
	for _, entry := range log.Entries {
		got = append(got, fmt.Sprintf("%s: %s", entry.Kind, entry.Text))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		u.Errorf("the log is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
