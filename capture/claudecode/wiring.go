package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
)

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := m.Folder("CLAUDE_CONFIG_DIR", ".claude")
	settings := filepath.Join(dir, "settings.json")
	state := filepath.Join(m.Folder("CLAUDE_CONFIG_DIR"), ".claude.json")
	refuses := []wiring.Extra{wiring.Comment, wiring.TrailingComma}

	hooks := &wiring.Hooks{
		Events: []string{
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
			"Stop", "SubagentStart", "SubagentStop", "PostCompact", "SessionEnd",
		},
		// Any MCP tool may write files, and calls of our own tell whose session is "current".
		Matchers:       map[string]string{"PreToolUse": "Bash|PowerShell|mcp__.*"},
		FormerMatchers: []string{"Bash|PowerShell|mcp__mindlog__.*"},
		Fields:         []wiring.Field{{Name: "type", Value: "command"}},
		Timeout:        wiring.Field{Name: "timeout", Value: wiring.HookSeconds},
		Direct:         true,
		GitBash:        true,
		BashPath:       m.Getenv("CLAUDE_CODE_GIT_BASH_PATH"),
	}
	reasoning := &wiring.Reasoning{Key: "showThinkingSummaries", On: true, Off: false}
	server := &wiring.Server{Table: "mcpServers", Fields: []wiring.Field{{Name: "type", Value: "stdio"}}}

	return wiring.Setup{
		Title:     "Claude Code",
		Installed: wiring.Exists(dir) || wiring.Exists(state) || m.OnPath("claude"),
		Files: []wiring.File{
			{Role: "settings", Path: settings, Hooks: hooks, Reasoning: reasoning, Refuses: refuses},
			{Role: "servers", Path: state, Server: server, Refuses: refuses},
		},
		Next:        "Start a new session. Allow mindlog's tools when it asks, or all at once with mcp__mindlog in /permissions.",
		Probe:       `{"hook_event_name":"UserPromptSubmit","session_id":"doctor","prompt":"doctor"}`,
		NoReasoning: "Headless runs (claude -p) also need --thinking-display summarized. Some models send none even so.",
		Check:       func(_ []wiring.Hook, report *wiring.Checkup) { checkEnabled(m, settings, report) },
		Plugin:      func() *wiring.Plugin { return enabledPlugin(m, dir) },
	}
}

func checkEnabled(m wiring.Machine, userSettings string, report *wiring.Checkup) {
	project := filepath.Join(m.Dir, ".claude")
	report.DisabledBy(m, "disableAllHooks", filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"), userSettings)

	// The settings that an organisation's server sends are kept beside the user's.
	for _, path := range append(managedSettings(m), filepath.Join(filepath.Dir(userSettings), "remote-settings.json")) {
		checkManaged(m, path, report)
	}
}

func managedSettings(m wiring.Machine) []string {
	dir := "/etc/claude-code"
	switch m.OS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = filepath.Join(cmp.Or(m.Getenv("ProgramFiles"), `C:\Program Files`), "ClaudeCode")
	}
	return append(adapt.Below(dir, "managed-settings.d/*.json"), filepath.Join(dir, "managed-settings.json"))
}

// checkManaged names the settings with which an administrator turns a user's hooks off.
func checkManaged(m wiring.Machine, path string, report *wiring.Checkup) {
	settings := wiring.Read(path)
	for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"} {
		restricted, _ := settings.Get(key).([]any)
		if settings.Get(key) == true || slices.Contains(restricted, any("hooks")) {
			report.Add(wiring.Problem, "enabled", key+" in the managed settings "+m.Short(path)+" turns your hooks off",
				"Ask your administrator to allow mindlog's hooks. Until then, `mindlog import` records what the transcripts hold.")
		}
	}
}
