package setup

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
)

// rig is a machine in a temporary folder, whose programs are empty files.
type rig struct {
	*testing.T
	*Machine
	env map[string]string
}

func newRig(t *testing.T, files map[string]string) *rig {
	if runtime.GOOS == "windows" {
		t.Skip("the expected paths and modes are POSIX ones")
	}
	root := disk.Target(t.TempDir())
	r := &rig{T: t, env: map[string]string{}}
	r.Machine = &Machine{
		Machine: wiring.Machine{
			OS: "linux", UserHome: root + "/the user", Dir: root + "/the user/shop",
			Getenv: func(name string) string { return r.env[name] },
		},
		Data: home.Home(root + "/data"),
	}
	r.moveTo("it's here")
	r.write("shop/agent/instructions.md", "Be brief.")
	for name, content := range files {
		r.write(name, content)
	}
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.UserHome, name) }

func (r *rig) write(name, content string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(content), 0o644))
}

func (r *rig) read(name string) string {
	r.Helper()
	content, err := os.ReadFile(r.path(name))
	r.must(err)
	return string(content)
}

func (r *rig) replace(name, old, text string) {
	r.Helper()
	if !strings.Contains(r.read(name), old) {
		r.Fatalf("%s lacks %q:\n%s", name, old, r.read(name))
	}
	r.write(name, strings.Replace(r.read(name), old, text, 1))
}

func (r *rig) moveTo(folder string) {
	r.Program = r.path("../" + folder + "/mindlog")
	r.write("../"+folder+"/mcp-server", "")
}

// tree is every file and folder in the user's home.
func (r *rig) tree() map[string]string {
	tree := map[string]string{}
	r.must(fs.WalkDir(os.DirFS(r.UserHome), ".", func(name string, entry fs.DirEntry, err error) error {
		if tree[name] = "a folder"; err == nil && !entry.IsDir() {
			tree[name] = r.read(name)
		}
		return err
	}))
	return tree
}

func (r *rig) expectTree(want map[string]string) {
	r.Helper()
	got := r.tree()
	names := maps.Clone(got)
	maps.Copy(names, want)
	for name := range names {
		if content, ok := got[name]; content != want[name] || !ok {
			r.Errorf("%s is %q (exists: %v), want %q", name, content, ok, want[name])
		} else if _, wanted := want[name]; !wanted {
			r.Errorf("%s is left over", name)
		}
	}
}

func (r *rig) tryInit(hosts ...string) *Plan {
	r.Helper()
	plan, err := r.PlanInit(hosts, true)
	r.must(err)
	plan.Apply()
	return plan
}

func (r *rig) init(hosts ...string) *Plan {
	r.Helper()
	plan := r.tryInit(hosts...)
	r.must(plan.Err())
	return plan
}

func (r *rig) uninstall() {
	r.Helper()
	plan, err := r.PlanUninstall(nil)
	r.must(err)
	plan.Apply()
	r.must(plan.Err())
}

func (r *rig) json(name string, path ...string) any {
	r.Helper()
	doc, err := conf.ParseJSON([]byte(r.read(name)))
	r.must(err)
	return doc.Get(path...)
}

func (r *rig) expectWired(names ...string) {
	r.Helper()
	hosts, err := r.named(names)
	r.must(err)
	for _, h := range hosts {
		if found := r.inspect(h); len(found.missing) > 0 || found.reasoningOff != "" || slices.ContainsFunc(found.Findings, isUnparsable) {
			r.Errorf("%s: %+v", h.name, found)
		}
	}
}

func isUnparsable(f wiring.Finding) bool { return strings.HasPrefix(f.Remedy, "Mend the file") }

const claudeSettings = ".claude/settings.json"

func usedFiles() map[string]string {
	return map[string]string{
		claudeSettings: "{\n    \"showThinkingSummaries\": false,\n    \"hooks\": {\n        \"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}],\n" +
			"        \"SessionEnd\": []\n    }\n}\n",
		".claude.json":          `{"big": 12345678901234567890, "mcpServers": {"other": {"command": "x"}}, "text": "\u00e9<>"}`,
		".codex/config.toml":    "# mine\r\nmodel_reasoning_summary = 'none' # quiet\r\n\r\n[mcp_servers.other]\r\ncommand = \"x\"",
		".codex/hooks.json":     "",
		".gemini/settings.json": "\ufeff// top\n{\n\t\"theme\": \"dark\", // why\n\t/* end */\n}\n",
		".cursor/hooks.json":    `{"version": 1, "hooks": {"stop": [{"command": "./mine.sh"}]}}`,
		".cursor/mcp.json":      "{\n  \"mcpServers\": {}\n}",
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, files := range map[string]map[string]string{"no files": nil, "used files": usedFiles()} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, files)
			before := r.tree()
			r.init(HostNames()...)
			r.expectWired()
			wired := r.tree()
			for _, c := range r.init(HostNames()...).Changes() {
				if len(c.Steps) > 0 {
					t.Errorf("a second init would %v in %s", c.Steps, c.Path)
				}
			}
			r.expectTree(wired)

			r.moveTo("elsewhere")
			r.init(HostNames()...)
			for name, content := range r.tree() {
				if strings.Contains(content, "s here") || strings.Count(content, "elsewhere") != strings.Count(wired[name], "s here") {
					t.Errorf("after a move %s is\n%s", name, content)
				}
			}

			r.Dir = r.UserHome // eve's files are found by their receipts
			r.uninstall()
			r.expectTree(before)
		})
	}
}

func TestUninstallKeepsWhatTheUserAddedSince(t *testing.T) {
	for _, again := range []bool{false, true} {
		r := newRig(t, usedFiles())
		want := r.tree()
		r.init(HostNames()...)
		for name, edit := range map[string][2]string{
			claudeSettings:          {`"showThinking`, `"model": "opus",` + "\n    " + `"showThinking`},
			".claude.json":          {`"big"`, `"starts": 2, "big"`},
			".codex/config.toml":    {"# mine", "# still mine"},
			".gemini/settings.json": {"dark", "light"},
			".cursor/hooks.json":    {"mine.sh", "ours.sh"},
			".cursor/mcp.json":      {"{", "{ // servers"},
		} {
			r.replace(name, edit[0], edit[1])
			want[name] = strings.Replace(want[name], edit[0], edit[1], 1)
		}
		if again {
			r.moveTo("elsewhere")
			r.init(HostNames()...)
		}
		r.uninstall()
		r.expectTree(want)
	}
}

func TestAFileThatInitMadeStaysOnceItHoldsMore(t *testing.T) {
	r := newRig(t, nil)
	r.init("claude-code")
	r.replace(claudeSettings, `"Stop": [`+"\n      {\n        \"hooks\": [", `"Stop": [{"hooks": [{"command": "mine"},`)
	r.uninstall()
	if got := strings.Join(strings.Fields(r.read(claudeSettings)), ""); got != `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}` {
		t.Errorf("left %s", got)
	}
}

func TestUninstallNeedsNoReceipt(t *testing.T) {
	r := newRig(t, usedFiles())
	r.init(HostNames()...)
	r.must(os.RemoveAll(string(r.Data)))
	r.uninstall()
	for name, content := range r.tree() {
		if strings.Contains(content, "mindlog") {
			t.Errorf("%s is still wired:\n%s", name, content)
		}
	}
}

func TestReasoningThatTheUserTurnedOnStays(t *testing.T) {
	r := newRig(t, nil)
	plan, err := r.PlanInit([]string{"claude-code"}, true)
	r.must(err)
	plan.Reasoning = false
	plan.Apply()
	if r.json(claudeSettings, "showThinkingSummaries") != nil {
		t.Fatal("the offer was declined, and the setting made")
	}
	r.replace(claudeSettings, "{", `{"showThinkingSummaries": true,`)
	r.init("claude-code")
	r.uninstall()
	if r.json(claudeSettings, "showThinkingSummaries") != true {
		t.Errorf("left %s", r.read(claudeSettings))
	}
}

func TestEntriesWrittenByHandAreTheUsers(t *testing.T) {
	r := newRig(t, map[string]string{
		claudeSettings: `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/usr/bin/nice /opt/mindlog hook claude-code"}]}]}}`,
		".claude.json": `{"mcpServers": {"mindlog": {"type": "http", "url": "http://127.0.0.1:1/mcp"}}}`,
	})
	before := r.tree()
	r.init("claude-code")
	if stop := r.json(claudeSettings, "hooks", "Stop").([]any); len(stop) != 1 || r.read(".claude.json") != before[".claude.json"] {
		t.Errorf("init doubled or changed an entry: %v %s", stop, r.read(".claude.json"))
	}
	r.uninstall()
	r.expectTree(before)
}

func TestABadFileIsNamedAndTheRestIsDone(t *testing.T) {
	bad := map[string]string{claudeSettings: "{\n\"a\": oops}", ".codex/config.toml": "[a\n", ".cursor/hooks.json": `{"hooks": []}`, "shop/agent/hooks/mindlog.ts": "mine"}
	r := newRig(t, bad)
	r.write(".claude.json", "{}")
	r.must(os.Chmod(r.path(".claude.json"), 0o444))
	bad[".claude.json"] = "{}"
	err := r.tryInit(HostNames()...).Err()
	for name, content := range bad {
		if err == nil || !strings.Contains(err.Error(), r.path(name)) || r.read(name) != content {
			t.Errorf("%s became %q, and the error is %v", name, r.read(name), err)
		}
	}
	r.expectWired("gemini", "claude-desktop")
	r.uninstall()
}

func TestLinksModesAndBackups(t *testing.T) {
	r := newRig(t, map[string]string{"dotfiles/gemini.json": "{}\n", ".gemini/other": ""})
	r.must(os.Chmod(r.path("dotfiles/gemini.json"), 0o640))
	r.must(os.Symlink("../dotfiles/gemini.json", r.path(".gemini/settings.json")))
	plan := r.init("gemini")
	link, _ := os.Readlink(r.path(".gemini/settings.json"))
	info, err := os.Stat(r.path("dotfiles/gemini.json"))
	r.must(err)
	backup, _ := os.ReadFile(plan.Changes()[0].Backup)
	if link == "" || info.Mode() != 0o640 || string(backup) != "{}\n" {
		t.Errorf("link %q, mode %v, backup %q", link, info.Mode(), backup)
	}
	r.expectWired("gemini")
}

func TestAChangeWhileTheUserDecidesIsKept(t *testing.T) {
	r := newRig(t, map[string]string{".claude.json": `{"starts": 1}`})
	plan, err := r.PlanInit(nil, true)
	r.must(err)
	r.write(".claude.json", `{"starts": 2}`)
	plan.Apply()
	if r.json(".claude.json", "starts") != 2.0 || r.json(".claude.json", "mcpServers") == nil {
		t.Errorf("got %s", r.read(".claude.json"))
	}
}

func TestTheEnvironmentChoosesFoldersAndIsCarried(t *testing.T) {
	r := newRig(t, nil)
	before := r.tree()
	r.env = map[string]string{"CLAUDE_CONFIG_DIR": r.path("a"), "CODEX_HOME": r.path("b"), "GEMINI_CLI_HOME": r.path("c"), "MINDLOG_HOME": string(r.Data)}
	r.init("claude-code", "codex", "gemini", "eve")
	for _, name := range []string{"a/settings.json", "a/.claude.json", "b/hooks.json", "b/config.toml", "c/.gemini/settings.json", "shop/agent/hooks/mindlog.ts"} {
		if !strings.Contains(r.read(name), string(r.Data)) {
			t.Errorf("%s does not carry the data folder:\n%s", name, r.read(name))
		}
	}
	clear(r.env)
	r.uninstall()
	r.expectTree(before)
}

func TestAProjectIsWrittenToOnlyOnRequest(t *testing.T) {
	r := newRig(t, map[string]string{".codex/log": ""})
	if plan := r.init(); len(plan.Hosts) != 1 || plan.Hosts[0].Name != "codex" || len(plan.Hints) != 1 {
		t.Errorf("planned %+v", plan)
	}
	r.init("eve")
	r.replace("shop/agent/hooks/mindlog.ts", "10_000", "5_000")
	r.init("eve")
	r.uninstall()
	if !strings.Contains(r.read("shop/agent/hooks/mindlog.ts"), " 5_000") || wiring.Exists(r.path("shop/agent/connections")) {
		t.Errorf("the edited file must stay and the other go: %v", maps.Keys(r.tree()))
	}
}
