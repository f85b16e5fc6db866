package setup

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

const geminiTrustRemedy = "Hooks and servers run only in folders that you trust: say yes when gemini asks, or type /permissions in it."

func (m *Machine) gemini() host {
	dir := filepath.Join(m.folder("GEMINI_CLI_HOME"), ".gemini")
	path := filepath.Join(dir, "settings.json")
	userSettings := &settings{
		hooks: &hookTable{
			m: m, host: "gemini", shell: m.nativeShell(),
			events:   []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"},
			matchers: map[string]string{"BeforeTool": "run_shell_command"},
			handler: func(_, command string) conf.Object {
				return conf.Object{
					conf.M("name", serverName), conf.M("type", "command"), conf.M("command", command), conf.M("timeout", hookSeconds*1000),
				}
			},
		},
		server:  &serverEntry{m: m, table: "mcpServers"},
		refuses: []conf.Extra{conf.TrailingComma, conf.BOM, conf.UTF16},
	}
	return host{
		name: "gemini", title: "Gemini CLI",
		installed:   exists(dir) || m.onPath("gemini"),
		files:       []file{{"settings", path, userSettings}},
		next:        geminiTrustRemedy,
		probe:       `{"hook_event_name":"BeforeAgent","session_id":"doctor","prompt":"doctor"}`,
		noReasoning: "Choose a model that thinks.",
		gates: func(r *HostReport) {
			doc := userSettings.read(path)
			disabled, _ := doc.Get("hooksConfig", "disabled").([]any)
			if doc.Get("hooksConfig", "enabled") == false || slices.Contains(disabled, any(serverName)) {
				r.add(Problem, "enabled", "hooksConfig in "+m.Short(path)+" turns mindlog's hooks off", "Remove that setting.")
			}
			rules := userSettings.read(cmp.Or(m.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(dir, "trustedFolders.json")))
			if r.Trusted = new(m.geminiTrusts(doc, rules)); *r.Trusted {
				r.add(OK, "trusted", "this folder is trusted", "")
			} else {
				r.add(Warning, "trusted", m.Short(m.Dir)+" is not a trusted folder", geminiTrustRemedy)
			}
		},
	}
}

// geminiTrusts reports whether Gemini CLI trusts the working directory. Of the
// rules that cover it, the one with the longest path decides.
func (m *Machine) geminiTrusts(userSettings, rules conf.Document) bool {
	if forced := m.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "true" || forced == "false" {
		return forced == "true"
	}
	if userSettings.Get("security", "folderTrust", "enabled") == false {
		return true
	}
	trusted, longest := false, -1
	levels, _ := rules.Get().(map[string]any)
	for path, level := range levels {
		covered := path
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if rest, err := filepath.Rel(realPath(covered), realPath(m.Dir)); err == nil && filepath.IsLocal(rest) && len(path) > longest {
			trusted, longest = level == "TRUST_FOLDER" || level == "TRUST_PARENT", len(path)
		}
	}
	return trusted
}
