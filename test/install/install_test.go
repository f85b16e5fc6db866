//go:build install

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/setup"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/internal/version"
)

// release is the commit whose store and wiring are upgraded.
const release = "422ca52b8d3973fbe9090b75bfc212eb4849a4c4"

func TestMain(m *testing.M) { testbox.Main(m) }

func TestEachWayOfInstallingDoesTheMainJob(t *testing.T) {
	for _, way := range slices.Concat(packages, others) {
		t.Run(way.name, func(t *testing.T) {
			b := testbox.New(t)
			repo := b.Repo("shop", nil)

			b.Bin = way.install(t, b)
			b.Run(repo, "init", "--host", "claude-code", "--yes")
			if failed := b.Try(repo, "", "nonesuch"); failed.Code != 1 || !strings.Contains(failed.Stderr, "nonesuch") {
				t.Errorf("a failing command gave %+v", failed)
			}
			const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
			if served := b.Try(repo, ping+"\n", "serve", "--brief"); !strings.Contains(served.Stdout, `"id":7`) {
				t.Errorf("serve gave %+v", served)
			}

			b.Run(repo, "stop")
			must(t, os.RemoveAll(filepath.Join(b.Home, npmFolder)))
			useWiring(t, b)
			addTax(b, repo, "tax.go")
			expectWhy(t, b, repo, "tax.go")
			expectHealthy(t, b, repo)
		})
	}
}

func TestEachPackageUpgradesTheRelease(t *testing.T) {
	released := buildRelease(t)
	for _, way := range packages {
		t.Run(way.name, func(t *testing.T) {
			const settings = "{\n  \"theme\": \"dark\"\n}\n"
			b := testbox.New(t)
			repo := b.Repo("shop", nil)
			b.WriteFile(settingsPath(b), settings)

			old := filepath.Join(b.Home, "old")
			must(t, os.CopyFS(old, os.DirFS(released)))
			b.Bin = old
			b.Run(repo, "init", "--host", "claude-code", "--host", "codex", "--host", "gemini", "--yes")
			addTax(b, repo, "before.go")
			timeline := b.Timeline()

			// The release's daemon is still running.
			b.Bin = way.install(t, b)
			if status := testbox.JSON[api.Status](b, repo, "status"); status.Version != version.Version {
				t.Errorf("the daemon is of version %s", status.Version)
			}
			if got := b.Timeline(); len(got) == 0 || !slices.Equal(got, timeline) {
				t.Errorf("the log is %q, and was %q", got, timeline)
			}
			b.Run(repo, "init", "--yes")
			must(t, os.RemoveAll(old))

			useWiring(t, b)
			addTax(b, repo, "after.go")
			expectWhy(t, b, repo, "before.go")
			expectWhy(t, b, repo, "after.go")
			expectHealthy(t, b, repo)
			b.Run(repo, "verify")

			b.Run(repo, "uninstall", "--yes")
			if left := b.ReadFile(settingsPath(b)); left != settings {
				t.Errorf("uninstall left %s", left)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a program with the developer's own environment, and so with Go's caches.
func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func buildRelease(t *testing.T) (bin string) {
	source := t.TempDir()
	run(t, repository, "git", "archive", "-o", filepath.Join(source, "source.tar"), release)
	run(t, source, "tar", "-xf", "source.tar")
	run(t, source, "env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-ldflags=-s -w", "-o", "bin/", "./cmd/...")
	return filepath.Join(source, "bin")
}

func settingsPath(b *testbox.Box) string { return filepath.Join(b.Home, ".claude", "settings.json") }

// useWiring makes the box run the programs that the host would.
func useWiring(t *testing.T, b *testbox.Box) {
	settings := conf.Read(settingsPath(b))
	hook, _ := settings.Get("hooks", "Stop", "0", "hooks", "0", "command").(string)
	server, _ := conf.Read(filepath.Join(b.Home, ".claude.json")).Get("mcpServers", "mindlog", "command").(string)

	b.Bin = filepath.Dir(server)
	if !strings.HasPrefix(hook, b.Bin+"/mindlog hook ") || settings.Get("hooks", "Stop", "1") != nil {
		t.Fatalf("the server is %s, and the hooks are %v", server, settings.Get("hooks", "Stop"))
	}
}

func addTax(b *testbox.Box, repo, file string) {
	s := b.Session(repo).Prompt("Add the tax to " + file).Think("Basis points keep " + file + " exact.")
	s.Write(file, "const rate = 2200 // "+file+"\n")
	s.Stop("The tax is in.")
}

// expectWhy asks as a person and as an agent.
func expectWhy(t *testing.T, b *testbox.Box, repo, file string) {
	t.Helper()
	for _, answer := range []string{
		b.Run(repo, "why", file+":1"),
		b.MCP(repo, "--brief").Raw("why_line", testbox.Object{"path": file, "line": 1}).Text,
	} {
		if !strings.Contains(answer, "Add the tax to "+file) || !strings.Contains(answer, "Basis points keep "+file) {
			t.Errorf("the reason for %s is %s", file, answer)
		}
	}
}

// expectHealthy has doctor run every hook and server that is wired.
func expectHealthy(t *testing.T, b *testbox.Box, repo string) {
	t.Helper()
	var report setup.Report
	decode(t, b.Try(repo, "", "doctor", "--json").Stdout, &report)

	ran := 0
	for _, host := range report.Hosts {
		for _, finding := range host.Findings {
			if !slices.Contains([]string{"hook", "server", "brief", "matcher", "failures"}, finding.Check) {
				continue
			}
			ran++
			if finding.Level != wiring.OK {
				t.Errorf("%s: %+v", host.Host, finding)
			}
		}
	}
	if ran == 0 {
		t.Errorf("doctor ran nothing: %+v", report)
	}
}
