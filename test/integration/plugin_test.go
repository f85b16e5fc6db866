package integration

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/internal/version"
)

// pluginUser has Claude Code's plug-in, and not yet the programs.
type pluginUser struct {
	*testbox.Box
	root string
}

func newPluginUser(t *testing.T) pluginUser {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the plug-ins need sh")
	}

	b := testbox.New(t)
	u := pluginUser{b, filepath.Join(b.Home, ".claude", "plugins", "the cache")}
	if err := os.CopyFS(u.root, os.DirFS("../../plugins/claude-code")); err != nil {
		t.Fatal(err)
	}
	b.Env = append(b.Env, "CLAUDE_PLUGIN_ROOT="+u.root, "PATH=/usr/bin:/bin")
	b.Folder(".claude", map[string]string{
		"settings.json":                  `{"enabledPlugins": {"mindlog@mindlog": true}}`,
		"plugins/installed_plugins.json": `{"plugins": {"mindlog@mindlog": [{"installPath": ` + conf.Quote(u.root) + `}]}}`,
	})
	return u
}

func (u pluginUser) installPrograms() {
	u.Sh(u.Home, "mkdir -p .local/bin && ln -s '"+u.Bin+"/mindlog' .local/bin")
}

// fire runs the plug-in's hook as its hooks file spells it. That must always succeed.
func (u pluginUser) fire(event, prompt string) string {
	u.T.Helper()
	hooks := conf.Read("../../plugins/claude-code/" + wiring.PluginHooks)
	line, _ := hooks.Get("hooks", event, "0", "hooks", "0", "command").(string)
	return u.Sh(u.Home, `echo '{"hook_event_name":"`+event+`","session_id":"s","prompt":"`+prompt+`"}' | `+line)
}

func (u pluginUser) listTools() string {
	u.T.Helper()
	return u.Sh(u.Home, `sh "$CLAUDE_PLUGIN_ROOT/hooks/mindlog.sh" serve claude-code --brief <<END
{"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}},"jsonrpc":"2.0","id":0}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":"b","method":"tools/list"}
END`)
}

func (u pluginUser) expectNoTools() {
	u.T.Helper()
	answers := strings.Split(strings.TrimSpace(u.listTools()), "\n")
	if len(answers) != 2 || !strings.Contains(answers[0], `"id":0,"result"`) || answers[1] != `{"jsonrpc":"2.0","id":"b","result":{"tools":[]}}` {
		u.T.Errorf("the server answered %q", answers)
	}
}

func TestAPluginWithoutMindlogSaysSoOnce(t *testing.T) {
	u := newPluginUser(t)
	for _, folder := range []string{"/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin"} {
		if wiring.Exists(folder + "/mindlog") {
			t.Skip("this machine has mindlog in", folder)
		}
	}

	report, _ := setupDoctor(u.Box, u.Home)
	setupExpect(t, setupHost(report, "claude-code").Findings, "hook", wiring.Problem, "finds no mindlog")

	if said := u.fire("UserPromptSubmit", "Hello."); said != "" {
		t.Errorf("at a prompt it said %s", said)
	}
	said, err := conf.ParseJSON([]byte(u.fire("SessionStart", "")))
	if err != nil {
		t.Fatal(err)
	}
	if message, _ := said.Get("systemMessage").(string); !strings.Contains(message, "Install it") {
		t.Errorf("at the first start it said %v", said.Get())
	}
	if again := u.fire("SessionStart", ""); again != "" {
		t.Errorf("at the second start it said %s", again)
	}
	u.expectNoTools()

	u.Sh(u.Home, `rm -r "$CLAUDE_PLUGIN_ROOT"`) // as an update may, under a running session
	u.fire("PreToolUse", "")
}

func TestAPluginWorksExceptWhereInitsWiringDoes(t *testing.T) {
	u := newPluginUser(t)
	u.installPrograms()
	expectWorking := func(prompt string) {
		t.Helper()
		u.fire("UserPromptSubmit", prompt)
		if tools := u.listTools(); !strings.Contains(tools, "why_line") {
			t.Errorf("%s The server answered %s", prompt, tools)
		}
	}

	expectWorking("Alone.")
	report, code := setupDoctor(u.Box, u.Home)
	setupExpect(t, setupHost(report, "claude-code").Findings, "wired", wiring.OK, "by the plug-in")
	if code != 0 {
		t.Errorf("doctor found %+v", report)
	}

	u.Run(u.Home, "init", "--host", "claude-code", "--yes")
	u.fire("UserPromptSubmit", "Beside init.")
	u.expectNoTools()

	for _, name := range []string{".claude/settings.json", ".claude.json"} {
		path := filepath.Join(u.Home, name)
		u.WriteFile(path, strings.ReplaceAll(u.ReadFile(path), filepath.Base(u.Bin), "gone"))
	}
	expectWorking("Beside wiring whose programs are gone.")

	if said := u.Run(u.Home, "uninstall", "--yes"); !strings.Contains(said, "goes on recording") {
		t.Errorf("uninstall said %s", said)
	}
	expectWorking("After uninstall.")
	wantTimeline(t, u.Box, "heard: Alone.", "heard: Beside wiring whose programs are gone.", "heard: After uninstall.")
}

func TestDoctorAcceptsAPluginBesideAServerOfTheUsers(t *testing.T) {
	u := newPluginUser(t)
	u.installPrograms()
	u.WriteFile(filepath.Join(u.Home, ".claude.json"), `{"mcpServers": {"mindlog": {"command": `+conf.Quote(u.Bin+"/mcp-server")+`}}}`)

	u.expectNoTools()
	if report, code := setupDoctor(u.Box, u.Home); code != 0 {
		t.Errorf("doctor found %+v", report)
	}
}

func TestCodexsPluginWorksWhileInitsHooksAreUntrusted(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	b.Run(b.Home, "init", "--host", "codex", "--yes")

	b.Try(b.Home, `{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"Hello."}`, "hook", "codex", "--plugin=UserPromptSubmit")
	wantTimeline(t, b, "heard: Hello.")
}

func TestOnlyANewerMindlogUpdatesTheWiredCopy(t *testing.T) {
	t.Parallel()
	for copied, want := range map[string]string{"0.0.1": version.Version, "99.0.0": "99.0.0"} {
		b := testbox.New(t)
		b.WriteFile(filepath.Join(b.Data, "bin", "version"), copied)
		b.Run(b.Home, "version")

		programs, _ := filepath.Glob(filepath.Join(b.Data, "bin", "m*"))
		if got := b.ReadFile(filepath.Join(b.Data, "bin", "version")); got != want || (len(programs) == 2) != (want != copied) {
			t.Errorf("a copy of %s became %s, with %q", copied, got, programs)
		}
	}
}
