//go:build hosts

package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/wiring"
)

const serverInstructions = "mindlog is your memory"

// pluginTools is what each host puts before the names of the plug-in's tools.
var pluginTools = map[string]string{"claude-code": "mcp__plugin_mindlog_mindlog__", "codex": "mcp__mindlog__", "gemini": "mcp_mindlog-extension_"}

// skillListing is what each host shows its model of the skill.
var skillListing = map[string]string{"claude-code": "mindlog:mindlog", "codex": "mindlog/SKILL.md", "gemini": "Ask the record of earlier"}

// eachPlugin gives test a host that has only the plug-in, installed as its user would.
// The programs are not yet where the plug-in looks.
func eachPlugin(t *testing.T, test func(*agent)) {
	for name, install := range map[string]func(*user) *agent{
		"claude-code": (*user).claudeCodePlugin, "codex": (*user).codexPlugin, "gemini": (*user).geminiExtension,
	} {
		t.Run(name, func(t *testing.T) { test(install(newUser(t))) })
	}
}

// clone copies what the hosts read of the repository.
func (u *user) clone() string {
	dir := filepath.Join(u.home, "my clone")
	u.must(os.Mkdir(dir, 0o755))

	command := u.command("cp", "-R", ".agents", ".claude-plugin", "gemini-extension.json", "hooks", "plugins", "skills", dir)
	command.Dir = "../.."
	u.output(command)
	return dir
}

func (u *user) claudeCodePlugin() *agent {
	a := u.claudeCode()
	u.mindlog("uninstall", "--yes")
	u.write(a.hooksFile, `{"permissions": {"allow": ["Bash", "Write", "mcp__mindlog", "mcp__plugin_mindlog_mindlog"]}}`)

	clone := u.clone()
	u.run(u.claudeProgram(), "plugin", "validate", clone) // it warns of Gemini CLI's hooks, which it never loads
	u.run(u.claudeProgram(), "plugin", "validate", "--strict", clone+"/plugins/claude-code")
	u.run(u.claudeProgram(), "plugin", "marketplace", "add", clone)
	u.run(u.claudeProgram(), "plugin", "install", wiring.PluginID)
	return a
}

func (u *user) codexPlugin() *agent {
	a := u.untrustedCodex()
	u.mindlog("uninstall", "--yes")
	config := strings.Replace(u.read(u.codexConfigPath()), "plugins = false, ", "", 1)
	u.write(u.codexConfigPath(), "model_reasoning_summary = \"detailed\"\n"+config) // which a plug-in cannot set

	u.run(installed("codex", ".bin", "codex"), "plugin", "marketplace", "add", u.clone())
	u.run(installed("codex", ".bin", "codex"), "plugin", "add", wiring.PluginID)
	if report := u.doctor("codex"); report.Trusted == nil || *report.Trusted {
		u.Errorf("doctor, before the hooks are reviewed: %+v", report)
	}
	u.reviewCodexHooks()
	return a
}

func (u *user) geminiExtension() *agent {
	a := u.gemini()
	u.mindlog("uninstall", "--yes")

	clone := u.clone()
	u.write(filepath.Dir(a.hooksFile)+"/trustedFolders.json", toJSON(object{u.project: "TRUST_FOLDER", clone: "TRUST_FOLDER"}))
	u.run(installed("gemini", ".bin", "gemini"), "extensions", "install", clone, "--consent")
	return a
}

// installPrograms does what "make install" does, into a folder that is not on the PATH.
func (u *user) installPrograms() {
	u.must(os.MkdirAll(u.home+"/.local/bin", 0o755))
	u.must(os.Symlink(filepath.Join(os.Getenv(binVariable), "mindlog"), u.home+"/.local/bin/mindlog"))
	u.env = append(u.env, u.dataVariable())
}

func TestAPluginRecordsAndExplainsAnEdit(t *testing.T) {
	eachPlugin(t, func(a *agent) {
		a.expectIn("the request without mindlog", a.ask("Hello.", reply{say: "Good morning."})[0], skillListing[a.name])
		a.expectLog()
		if _, err := os.Stat(a.home + "/.local/state/mindlog/told-" + a.name); err != nil {
			a.Errorf("the plug-in has not said that mindlog is missing: %v", err)
		}
		if !slices.ContainsFunc(a.doctor(a.name).Findings, func(f wiring.Finding) bool { return strings.Contains(f.Detail, "finds no mindlog") }) {
			a.Error("doctor does not see that the plug-in finds no mindlog")
		}

		a.installPrograms()
		a.callTool = prefixed(pluginTools[a.name])
		a.addDiscount()
		a.expectDiscountLog()
		a.expectWhy()
		a.expectHealthy(a.name)
	})
}

func TestAPluginStandsAsideForInit(t *testing.T) {
	eachPlugin(t, func(a *agent) {
		a.installPrograms()
		a.expectIn("init", a.mindlog("init", "--host", a.name, "--yes"), "plug-in")
		if a.name == "codex" {
			a.reviewCodexHooks()
		}

		a.addDiscount()
		a.expectDiscountLog()
		a.expectWhy()

		requests := a.ask("Go on.", reply{say: "I'll run the tests now and report back."}, reply{say: "I did not run them."})
		if len(requests) != 2 {
			a.Fatalf("%d requests, want the prompt and a hold", len(requests))
		}
		want := 1
		if a.name == "claude-code" {
			want = 2 // it shows one hook's reason as feedback, and again as that hook's error
		}
		if got := strings.Count(requests[1], capture.Marker) - strings.Count(requests[0], capture.Marker); got != want {
			a.Errorf("the model was told of the promise %d times, want %d", got, want)
		}
		if times := strings.Count(requests[0], serverInstructions); times != 1 {
			a.Errorf("the model was given the server's instructions %d times", times)
		}
		a.expectHealthy(a.name)
	})
}
