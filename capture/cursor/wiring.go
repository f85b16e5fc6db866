package cursor

import (
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := filepath.Join(m.UserHome, ".cursor")
	hooks := &wiring.Hooks{
		Flat: true,
		Events: []string{
			"sessionStart", "beforeSubmitPrompt", "afterAgentThought", "afterAgentResponse", "preToolUse",
			"postToolUse", "postToolUseFailure", "afterFileEdit", "preCompact", "stop", "sessionEnd",
		},
		Timeout: wiring.Field{Name: "timeout", Value: wiring.HookSeconds},
	}
	server := &wiring.Server{
		Table:  "mcpServers",
		Fields: []wiring.Field{{Name: "type", Value: "stdio"}},
		// Cursor need not start a user's servers in the open project, but fills in this variable.
		Args: []string{"--project", wiring.WorkspaceFolder},
	}

	return wiring.Setup{
		Title:     "Cursor",
		Installed: wiring.Exists(dir) || m.OnPath("cursor") || m.OnPath("cursor-agent"),
		Files: []wiring.File{
			{Role: "hooks", Path: filepath.Join(dir, "hooks.json"), Hooks: hooks},
			{Role: "servers", Path: filepath.Join(dir, "mcp.json"), Server: server},
		},
		Next:        "Restart Cursor, and enable the mindlog server in its MCP settings if it asks.",
		Probe:       `{"hook_event_name":"beforeSubmitPrompt","conversation_id":"doctor","prompt":"doctor"}`,
		NoReasoning: "Choose a model that thinks.",
	}
}
