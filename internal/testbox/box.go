package testbox

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/api"
)

// Box is a user's home and a data folder of their own. Programs run in it with
// nothing of the real environment but PATH.
type Box struct {
	T testing.TB
	// Bin holds the programs, Home is HOME, and Data is MINDLOG_HOME.
	Bin, Home, Data string
	// Env is added to the environment of every program.
	Env []string
	// races is where the race detector of any program in the box reports.
	races string
}

// New returns an empty box, whose daemon is stopped when the test ends.
func New(t testing.TB) *Box {
	t.Helper()
	if bin == "" {
		t.Fatal("the package's TestMain must call testbox.Main")
	}
	root, err := os.MkdirTemp("", "ml") // t.TempDir's names are too long for a socket
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	b := &Box{T: t, Bin: bin, Home: filepath.Join(root, "home"), Data: filepath.Join(root, "data"), races: filepath.Join(root, "race")}
	b.WriteFile(filepath.Join(b.Home, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	t.Cleanup(func() {
		b.Try(b.Home, "", "stop")
		if log, _ := os.ReadFile(filepath.Join(b.Data, "daemon.log")); t.Failed() {
			t.Logf("daemon.log:\n%s", log[max(len(log)-4000, 0):])
		}
		reports, _ := filepath.Glob(b.races + ".*")
		for _, report := range reports {
			t.Errorf("a program found a data race:\n%s", b.ReadFile(report))
		}
		_ = os.RemoveAll(root) // a leftover temporary folder fails no test
	})
	return b
}

// Environ is the environment of the box's programs.
func (b *Box) Environ() []string {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.Home, "USERPROFILE=" + b.Home, "MINDLOG_HOME=" + b.Data,
		"TZ=UTC", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0 log_path=" + b.races}
	if runtime.GOOS == "windows" {
		env = append(env, "TEMP="+os.TempDir(), "LOCALAPPDATA="+filepath.Join(b.Home, "AppData", "Local"), "APPDATA="+filepath.Join(b.Home, "AppData", "Roaming"))
	}
	return append(env, b.Env...)
}

// Command prepares "mindlog" or "mcp-server" to run in dir.
func (b *Box) Command(dir, name string, args ...string) *exec.Cmd {
	command := exec.Command(program(b.Bin, name), args...)
	command.Dir, command.Env = dir, b.Environ()
	return command
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs mindlog in dir, and lets it fail.
func (b *Box) Try(dir, stdin string, args ...string) Result {
	b.T.Helper()
	return b.finish(b.Command(dir, "mindlog", args...), stdin)
}

func (b *Box) finish(command *exec.Cmd, stdin string) Result {
	b.T.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		b.T.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run runs mindlog in dir, and returns its output. It must succeed.
func (b *Box) Run(dir string, args ...string) string {
	b.T.Helper()
	result := b.Try(dir, "", args...)
	if result.Code != 0 {
		b.T.Fatalf("mindlog %s exited %d: %s", strings.Join(args, " "), result.Code, result.Stderr)
	}
	return result.Stdout
}

// JSON runs mindlog with --json in dir, and decodes its output.
func JSON[T any](b *Box, dir string, args ...string) (answer T) {
	b.T.Helper()
	if err := json.Unmarshal([]byte(b.Run(dir, append(args, "--json")...)), &answer); err != nil {
		b.T.Fatal(err)
	}
	return answer
}

// Entries is the whole log, of every project.
func (b *Box) Entries() []api.Entry {
	b.T.Helper()
	return JSON[api.Entries](b, b.Home, "log", "--project", "all", "--limit", "0").Entries
}

// Timeline is the whole log as "kind: text".
func (b *Box) Timeline() (lines []string) {
	b.T.Helper()
	for _, entry := range b.Entries() {
		lines = append(lines, string(entry.Kind)+": "+entry.Text)
	}
	return lines
}

// TrySh runs a shell command in dir, and lets it fail.
func (b *Box) TrySh(dir, script string) Result {
	b.T.Helper()
	NeedShell(b.T, script)
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = dir, b.Environ()
	return b.finish(command, "")
}

// Sh runs a shell command in dir, as a person would. It must succeed.
func (b *Box) Sh(dir, script string) string {
	b.T.Helper()
	result := b.TrySh(dir, script)
	if result.Code != 0 {
		b.T.Fatalf("%s: exit %d: %s", script, result.Code, result.Stderr)
	}
	return result.Stdout
}

// Folder makes a folder in the home, with files.
func (b *Box) Folder(name string, files map[string]string) string {
	b.T.Helper()
	dir := filepath.Join(b.Home, name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		b.T.Fatal(err)
	}
	for file, content := range files {
		b.WriteFile(filepath.Join(dir, file), content)
	}
	return dir
}

// Repo makes a git repository in the home, whose first commit holds files.
func (b *Box) Repo(name string, files map[string]string) string {
	b.T.Helper()
	dir := b.Folder(name, files)
	b.Sh(dir, "git init -q && git add -A && git commit -q --allow-empty -m 'Start "+rand.Text()+"'")
	return dir
}

// WriteFile writes a file, and makes its folders.
func (b *Box) WriteFile(path, content string) {
	b.T.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		b.T.Fatal(err)
	}
}

// ReadFile reads a file that must exist.
func (b *Box) ReadFile(path string) string {
	b.T.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		b.T.Fatal(err)
	}
	return string(content)
}
