package setup

import (
	"path/filepath"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

// hookSeconds is the time after which a host gives up on a hook. The hook's own
// deadline is shorter.
const hookSeconds = 10

func commandHandler(_, command string) conf.Object {
	return conf.Object{conf.M("type", "command"), conf.M("command", command), conf.M("timeout", hookSeconds)}
}

const promptProbe = `{"hook_event_name":"UserPromptSubmit","session_id":"doctor","prompt":"doctor"}`

func (m *Machine) claudeCode() host {
	dir := m.folder("CLAUDE_CONFIG_DIR", ".claude")
	settingsPath, statePath := filepath.Join(dir, "settings.json"), filepath.Join(m.folder("CLAUDE_CONFIG_DIR"), ".claude.json")
	refuses := []conf.Extra{conf.Comment, conf.TrailingComma}
	userSettings := &settings{
		hooks: &hookTable{
			m: m, host: "claude-code", shell: shell{windows: m.OS == "windows"}, handler: commandHandler,
			events: []string{
				"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
				"Stop", "SubagentStart", "SubagentStop", "PostCompact", "SessionEnd",
			},
			// Calls of our own tools must be in the log to tell whose session is "current".
			matchers: map[string]string{"PreToolUse": "Bash|PowerShell|mcp__mindlog__.*"},
		},
		reasoning: &reasoningSetting{"showThinkingSummaries", true, false},
		refuses:   refuses,
	}
	return host{
		name: "claude-code", title: "Claude Code",
		installed: exists(dir) || exists(statePath) || m.onPath("claude"),
		files: []file{
			{"settings", settingsPath, userSettings},
			{"servers", statePath, &settings{server: &serverEntry{m: m, table: "mcpServers", typed: true}, refuses: refuses}},
		},
		next:        "Start a new session. Allow mindlog's tools when it asks, or all at once with mcp__mindlog in /permissions.",
		probe:       promptProbe,
		noReasoning: "Headless runs (claude -p) also need --thinking-display summarized. Some models send none even so.",
		gates: func(r *HostReport) {
			project := filepath.Join(m.Dir, ".claude")
			for _, path := range []string{filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"), settingsPath} {
				if disabled, isSet := userSettings.read(path).Get("disableAllHooks").(bool); isSet {
					if disabled {
						r.add(Problem, "enabled", "disableAllHooks is set in "+m.Short(path), "Remove that setting.")
					}
					return
				}
			}
		},
	}
}

func (m *Machine) claudeDesktop() host {
	base := m.folder("XDG_CONFIG_HOME", ".config")
	switch m.OS {
	case "darwin":
		base = filepath.Join(m.UserHome, "Library", "Application Support")
	case "windows":
		base = m.folder("APPDATA", "AppData", "Roaming")
	}
	dir := filepath.Join(base, "Claude")
	return host{
		name: "claude-desktop", title: "Claude Desktop",
		installed: exists(dir),
		files: []file{{"servers", filepath.Join(dir, "claude_desktop_config.json"), &settings{
			// It has no project folder, so it reads them all.
			server: &serverEntry{m: m, table: "mcpServers", args: []any{"--project", "all"}},
		}}},
		next: "Quit Claude Desktop and open it again.",
	}
}
