package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

func TestWhichFoldersAreTransient(t *testing.T) {
	for folder, want := range map[string]bool{
		"/.local/libexec/mindlog": false,
		"/usr/libexec/mindlog":    false,
		"/go/bin":                 false,
		"/src/mindlog/bin":        false,
		"/src/my.cache.notes/bin": false,
		`\AppData\Local\Programs`: false,

		"/opt/homebrew/Caskroom/mindlog/latest/mindlog":    true,
		"/usr/local/Cellar/mindlog/HEAD-1a2b3c/libexec":    true,
		"/.npm/_npx/1a2b/node_modules/@scope/mindlog":      true,
		`\AppData\Roaming\npm\node_modules\@scope\mindlog`: true,
		"/.local/share/mise/installs/go/latest/bin":        true,
		"/.asdf/installs/golang/1.26/bin":                  true,
		"/.gvm/pkgsets/go1.26/global/bin":                  true,
		"/go/1.26.0/bin":                                   true,
		`\scoop\apps\mindlog\0.2.0`:                        true,
		"/Downloads/mindlog_0.2.0_darwin_arm64/mindlog":    true,
		"/nix/store/1a2b-mindlog/bin":                      true,
		"/tmp/go-build123/b001/exe":                        true,
		"/Library/Caches/tools":                            true,
		"/.cache/tools":                                    true,
	} {
		if got := isTransient(folder); got != want {
			t.Errorf("%s: %v", folder, got)
		}
	}
}

// installAt is moveTo with programs that tell where they came from.
func (r *rig) installAt(folder string) {
	r.moveTo(folder)
	r.write("../"+folder+"/mindlog", "mindlog of "+folder)
	r.write("../"+folder+"/mcp-server", "mcp-server of "+folder)
}

func (r *rig) link(name, target string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path("../"+name)), 0o755))
	r.must(os.Symlink(r.path("../"+target), r.path("../"+name)))
}

func (r *rig) expectPrograms(mindlog, server string) {
	r.Helper()
	hook, _ := r.json(".claude/settings.json", "hooks", "Stop", "0", "hooks", "0", "command").(string)
	if !strings.Contains(hook, r.path("../"+mindlog)) {
		r.Errorf("the hook is %s, want %s", hook, mindlog)
	}
	if got := r.json(".claude.json", "mcpServers", "mindlog", "command"); got != r.path("../"+server) {
		r.Errorf("the server is %v, want %s", got, server)
	}
}

func TestInitWiresTheLinksOfACask(t *testing.T) {
	const cask = "brew/Caskroom/mindlog/0.2.0/mindlog"
	r := newRig(t, nil)
	before := r.tree()
	r.installAt(cask)
	r.link("brew/bin/mindlog", cask+"/mindlog")
	r.link("brew/bin/mindlog-mcp-server", cask+"/mcp-server")

	r.init("claude-code")
	r.expectPrograms("brew/bin/mindlog", "brew/bin/mindlog-mcp-server")

	r.moveTo("elsewhere")
	r.init("claude-code")
	r.expectPrograms("elsewhere/mindlog", "elsewhere/mcp-server")

	r.uninstall()
	r.expectTree(before)
}

func TestInitWiresTheLinkOfAFormula(t *testing.T) {
	r := newRig(t, nil)
	r.installAt("brew/Cellar/mindlog/0.2.0/libexec")
	r.link("brew/opt/mindlog", "brew/Cellar/mindlog/0.2.0")

	r.init("claude-code")
	r.expectPrograms("brew/opt/mindlog/libexec/mindlog", "brew/opt/mindlog/libexec/mcp-server")
}

func TestInitWiresACopyOfProgramsThatMayVanish(t *testing.T) {
	r := newRig(t, nil)
	// The last is a cask that lacks its links.
	for _, folder := range []string{"npx/node_modules/mindlog", "brew/Caskroom/mindlog/0.2.0/mindlog"} {
		r.installAt(folder)
		r.init("claude-code", "opencode")
		r.must(os.RemoveAll(r.path("../" + folder)))

		r.expectPrograms("data/bin/mindlog", "data/bin/mcp-server")
		for _, name := range []string{"mindlog", "mcp-server"} {
			info, err := os.Stat(r.path("../data/bin/" + name))
			r.must(err)
			if got := r.read("../data/bin/" + name); got != name+" of "+folder || info.Mode()&0o100 == 0 {
				t.Errorf("the copy of %s is %q, with mode %v", name, got, info.Mode())
			}
		}
		for name, content := range r.tree() {
			if strings.Contains(content, folder) {
				t.Errorf("%s names %s", name, folder)
			}
		}
	}
}

func TestNothingIsWiredToACopyThatFailed(t *testing.T) {
	r := newRig(t, nil)
	r.installAt("npx/node_modules/mindlog")
	r.write("../data/bin", "a file in the way")

	if err := r.tryInit("claude-code").Err(); err == nil || wiring.Exists(r.path(".claude/settings.json")) {
		t.Errorf("init gave %v, and left %v", err, r.tree())
	}
}
