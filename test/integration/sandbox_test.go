package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

// wrapped is a command of the box, started through another program. The test is
// skipped where that program does not work.
func wrapped(box *testbox.Box, dir string, wrapper []string, args ...string) *exec.Cmd {
	box.T.Helper()
	if out, err := exec.Command(wrapper[0], slices.Concat(wrapper[1:], []string{"true"})...).CombinedOutput(); err != nil {
		box.T.Skipf("needs %s: %v %s", wrapper[0], err, out)
	}

	inner := box.Command(dir, "mindlog", args...)
	outer := exec.Command(wrapper[0], slices.Concat(wrapper[1:], inner.Args)...)
	outer.Dir = dir
	outer.Env = inner.Env
	return outer
}

// sandboxFor keeps a program from writing to one folder.
func sandboxFor(dir string) []string {
	if runtime.GOOS == "darwin" {
		return []string{"sandbox-exec", "-p", `(version 1) (allow default) (deny file-write* (subpath "` + dir + `"))`}
	}
	return []string{"unshare", "-rm", "sh", "-c", `mount --bind -o ro "$0" "$0" && exec "$@"`, dir}
}

func TestAHookInASandboxIsRecorded(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", nil)
	gemini := geminiDialect()
	send := func(payloads ...fields) {
		t.Helper()
		for _, payload := range payloads {
			encoded, _ := json.Marshal(withFields(gemini.common("session-1", dir, ""), payload)) // plain values
			hook := wrapped(box, dir, sandboxFor(box.Data), "hook", "gemini")
			hook.Stdin = strings.NewReader(string(encoded))
			if out, err := hook.CombinedOutput(); err != nil || len(out) > 0 {
				t.Fatalf("the hook gave %v: %s", err, out)
			}
		}
	}
	box.Run(dir, "status")

	pre, post := gemini.shell("", "echo 8 > levy.txt", "")
	send(gemini.prompt("Add the levy."))
	send(pre...)
	box.Sh(dir, "echo 8 > levy.txt")
	send(post...)
	if why := box.Run(dir, "why", "levy.txt:1"); !strings.Contains(why, "Add the levy.") {
		t.Errorf("with a daemon outside the sandbox, why gave\n%s", why)
	}

	box.Run(dir, "stop")
	send(gemini.prompt("Now the tax."))
	send(pre...)
	if log := box.Timeline(); !slices.Contains(log, "heard: Now the tax.") {
		t.Errorf("without a daemon, the log became %q", log)
	}
	if doctor := box.Try(dir, "", "doctor").Stdout; !strings.Contains(doctor, "file changes were not recorded") || !strings.Contains(doctor, "in its sandbox") {
		t.Errorf("doctor does not tell of the snapshot that was missed:\n%s", doctor)
	}
	if left, _ := filepath.Glob(filepath.Join(box.Home, ".cache", "mindlog", "*", "spool", "*")); left != nil {
		t.Errorf("left outside the data folder: %q", left)
	}
}

// A root without its capabilities is refused a folder of mode 0, as a daemon on macOS may be refused ~/Documents.
func TestADaemonThatIsDeniedTheProjectIsReplaced(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("needs root, to give a daemon fewer rights than a hook")
	}
	box := testbox.New(t)
	dir := box.Folder("Documents/shop", map[string]string{"go.mod": "module shop\n"})
	powerless := []string{"setpriv", "--bounding-set=-dac_override,-dac_read_search"}
	if out, err := wrapped(box, box.Home, powerless, "status").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Chmod(dir, 0); err != nil {
		t.Fatal(err)
	}

	s := &hostSession{Box: box, dialect: claudeCodeDialect(), host: "claude-code", dir: dir}
	pre, _ := s.shell("refused", "echo 7 > levy.txt", "")
	encoded, _ := json.Marshal(withFields(s.common("session-1", dir, ""), pre[0])) // plain values
	hook := wrapped(box, box.Home, powerless, "hook", s.host)
	hook.Stdin = strings.NewReader(string(encoded))
	if err := hook.Run(); err != nil {
		t.Fatal(err)
	}
	if failures := home.Home(box.Data).Failures(); len(failures) != 1 || !strings.Contains(failures[0].Message, "denied access") {
		t.Errorf("a hook that is denied too noted %+v", failures)
	}

	s.ask("Add the levy.")
	s.run("echo 8 > levy.txt", "")
	if why := box.Run(dir, "why", "levy.txt:1"); !strings.Contains(why, "Add the levy.") {
		t.Errorf("why gave\n%s\nafter %+v", why, home.Home(box.Data).Failures())
	}
}
