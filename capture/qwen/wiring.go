package qwen

import (
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := m.Folder("QWEN_HOME", ".qwen")
	file := wiring.File{
		Role: "settings", Path: filepath.Join(dir, "settings.json"),
		Hooks: &wiring.Hooks{
			Events: []string{
				"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
				"Stop", "SubagentStop", "PostCompact", "SessionEnd",
			},
			Fields:  []wiring.Field{{Name: "type", Value: "command"}},
			Timeout: wiring.Field{Name: "timeout", Value: wiring.HookSeconds},
		},
		// Otherwise the model must search for the tools before it can call one.
		Server:  &wiring.Server{Table: "mcpServers", Fields: []wiring.Field{{Name: "alwaysLoadTools", Value: true}}},
		Refuses: []wiring.Extra{wiring.TrailingComma, wiring.UTF16},
	}
	if m.OS == "windows" {
		file.Hooks.Fields = append(file.Hooks.Fields, wiring.Field{Name: "shell", Value: "powershell"})
	}

	return wiring.Setup{
		Title:       dialect.Title,
		Installed:   wiring.Exists(dir) || m.OnPath("qwen"),
		Files:       []wiring.File{file},
		Next:        "Start a new session.",
		Probe:       `{"hook_event_name":"SessionEnd","session_id":"doctor"}`,
		NoReasoning: "Choose a model that thinks.",
		Check: func(_ []wiring.Hook, report *wiring.Checkup) {
			report.DisabledBy(m, "disableAllHooks", filepath.Join(m.Dir, ".qwen", "settings.json"), file.Path)
			report.ServerLeftOutBy(m, file.Path)
		},
	}
}
