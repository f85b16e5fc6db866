package gemini

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
)

const trustRemedy = "Hooks and servers run only in folders that you trust: say yes when gemini asks, or type /permissions in it."

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := filepath.Join(m.Folder("GEMINI_CLI_HOME"), ".gemini")
	file := wiring.File{
		Role: "settings", Path: filepath.Join(dir, "settings.json"),
		Hooks: &wiring.Hooks{
			Events:         []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"},
			Matchers:       map[string]string{"BeforeTool": "run_shell_command|mcp_.*"},
			FormerMatchers: []string{"run_shell_command"},
			Fields:         []wiring.Field{{Name: "name", Value: wiring.Name}, {Name: "type", Value: "command"}},
			Timeout:        wiring.Field{Name: "timeout", Value: wiring.HookSeconds * 1000},
		},
		Server:  &wiring.Server{Table: "mcpServers"},
		Refuses: []wiring.Extra{wiring.TrailingComma, wiring.BOM, wiring.UTF16},
	}

	return wiring.Setup{
		Title:       "Gemini CLI",
		Installed:   wiring.Exists(dir) || m.OnPath("gemini"),
		Files:       []wiring.File{file},
		Next:        trustRemedy,
		Probe:       `{"hook_event_name":"BeforeAgent","session_id":"doctor","prompt":"doctor"}`,
		NoReasoning: "Choose a model that thinks.",
		Check:       func(_ []wiring.Hook, report *wiring.Checkup) { check(m, file.Path, report) },
		Plugin:      func() *wiring.Plugin { return enabledPlugin(m, dir) },
	}
}

func check(m wiring.Machine, path string, report *wiring.Checkup) {
	settings := wiring.Read(path)
	disabled, _ := settings.Get("hooksConfig", "disabled").([]any)
	if settings.Get("hooksConfig", "enabled") == false || slices.Contains(disabled, any(wiring.Name)) {
		report.Disabled("hooksConfig in " + m.Short(path) + " turns mindlog's hooks off")
	}
	report.ServerLeftOutBy(m, path)

	rules := cmp.Or(m.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(filepath.Dir(path), "trustedFolders.json"))
	report.Trusted = new(trusts(m, settings, wiring.Read(rules)))
	if *report.Trusted {
		report.Add(wiring.OK, "trusted", "this folder is trusted", "")
	} else {
		report.Add(wiring.Warning, "trusted", m.Short(m.Dir)+" is not a trusted folder", trustRemedy)
	}
}

// trusts reports whether Gemini CLI trusts the working directory. Of the rules
// that cover it, the one with the longest path decides.
func trusts(m wiring.Machine, settings, rules wiring.Settings) bool {
	forced := m.Getenv("GEMINI_CLI_TRUST_WORKSPACE")
	if forced == "true" || forced == "false" {
		return forced == "true"
	}
	if settings.Get("security", "folderTrust", "enabled") == false {
		return true
	}

	var longest string
	levels, _ := rules.Get().(map[string]any)
	for path, level := range levels {
		covered := path
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if len(path) > len(longest) && paths.Holds(paths.Real(covered), paths.Real(m.Dir)) {
			longest = path
		}
	}
	return levels[longest] == "TRUST_FOLDER" || levels[longest] == "TRUST_PARENT"
}
