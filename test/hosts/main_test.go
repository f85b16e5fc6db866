//go:build hosts

package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// packages are what npm installs, each set in a folder of its own.
var packages = map[string]string{
	"claude-code": "@anthropic-ai/claude-code@2.1.358",
	"codex":       "@openai/codex@0.177.3",
	"gemini":      "@google/gemini-cli@0.72.0",
	"opencode":    "opencode-ai@1.19.5",
	"pi":          "@earendil-works/pi-coding-agent@1.11.0",
	"copilot":     "@github/copilot@1.0.102",
	"qwen":        "@qwen-code/qwen-code@0.24.4",
	"eve":         "eve@1.9.0 " + eveCompanions,
	"former-eve":  "eve@0.80.1 " + eveCompanions,
	"mcp":         "@modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/conformance@0.1.16",
}

const (
	eveCompanions = "ai@7.1.5 just-bash@3.6.0 zod@4.6.7 typescript@7.1.2 @types/node@24.19.3"
	// cacheVariable may name the folder for the packages.
	cacheVariable = "MINDLOG_HOSTS_CACHE"
	// binVariable tells the isolated run where mindlog's programs are.
	binVariable = "MINDLOG_HOSTS_BIN"
)

// cannotRun, if set, is why every test is skipped.
var cannotRun error

// TestMain does what needs the network, then runs the tests again in an empty
// environment and a network namespace that has only loopback.
func TestMain(m *testing.M) {
	if os.Getenv(binVariable) == "" {
		if cannotRun = checkMachine(); cannotRun == nil {
			exit(runIsolated())
		}
		fmt.Println("SKIPPING the real-host tests:", cannotRun)
	} else if err := checkIsolation(); err != nil {
		exit(err)
	}
	m.Run()
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func isolated(args ...string) *exec.Cmd {
	flags := "-n"
	if os.Getuid() != 0 {
		flags = "-rn"
	}
	cmd := exec.Command("unshare", append([]string{flags, "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, args...)...)
	node, _ := exec.LookPath("node") // checkMachine has looked for it
	cmd.Env = []string{"PATH=" + filepath.Dir(node) + ":/usr/bin:/bin:/usr/sbin:/sbin"}
	return cmd
}

func checkMachine() error {
	if runtime.GOOS != "linux" {
		return errors.New("they need Linux, for a network namespace")
	}
	var major int
	version, _ := exec.Command("node", "--version").Output() // no node, no version
	if _, err := fmt.Sscanf(string(version), "v%d", &major); err != nil || major < 24 {
		return fmt.Errorf("they need Node 24 or later and npm on the PATH, and found %q", strings.TrimSpace(string(version)))
	}
	if out, err := isolated("true").CombinedOutput(); err != nil {
		return fmt.Errorf("unshare and ip cannot make a network namespace: %w: %s", err, out)
	}
	return nil
}

func checkIsolation() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is up, and hosts may run only with loopback: unset %s", i.Name, binVariable)
		}
	}
	return err
}

func runIsolated() error {
	userCache, _ := os.UserCacheDir() // the temporary folder will do
	cache, err := filepath.Abs(cmp.Or(os.Getenv(cacheVariable), filepath.Join(cmp.Or(userCache, os.TempDir()), "mindlog-test-hosts")))
	if err != nil {
		return err
	}
	for name, specs := range packages {
		if err := install(filepath.Join(cache, name), specs); err != nil {
			return err
		}
	}
	bin, err := os.MkdirTemp("", "mindlog's tools ") // every host must cope with the quoting
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-pgo=off", "-o", bin+"/", "../../cmd/...").CombinedOutput(); err != nil {
		return fmt.Errorf("build mindlog: %w\n%s", err, out)
	}
	tests := isolated(os.Args...)
	tests.Env = append(tests.Env, cacheVariable+"="+cache, binVariable+"="+bin)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

func install(dir, specs string) error {
	stamp := filepath.Join(dir, "installed")
	if installed, _ := os.ReadFile(stamp); string(installed) == specs {
		return nil
	}
	fmt.Printf("installing %s in %s\n", specs, dir)
	args := append([]string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir}, strings.Fields(specs)...)
	if out, err := exec.Command("npm", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", specs, err, out)
	}
	return os.WriteFile(stamp, []byte(specs), 0o644)
}

// installed is a path in the node_modules of a set of packages.
func installed(set string, path ...string) string {
	return filepath.Join(os.Getenv(cacheVariable), set, "node_modules", filepath.Join(path...))
}
