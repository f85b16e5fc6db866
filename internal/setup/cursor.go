package setup

import (
	"path/filepath"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

// nativeShell is PowerShell on Windows and a POSIX shell elsewhere.
func (m *Machine) nativeShell() shell { return shell{m.OS == "windows", m.OS == "windows"} }

func (m *Machine) cursor() host {
	dir := filepath.Join(m.UserHome, ".cursor")
	hooks := &hookTable{
		m: m, host: "cursor", shell: m.nativeShell(), flat: true,
		events: []string{
			"sessionStart", "beforeSubmitPrompt", "afterAgentThought", "afterAgentResponse", "preToolUse",
			"postToolUse", "postToolUseFailure", "afterFileEdit", "preCompact", "stop", "sessionEnd",
		},
		handler: func(_, command string) conf.Object {
			return conf.Object{conf.M("command", command), conf.M("timeout", hookSeconds)}
		},
	}
	// Cursor need not start a user's servers in the open project, but fills in this variable.
	server := &serverEntry{m: m, table: "mcpServers", typed: true, args: []any{"--project", workspaceFolder}}
	return host{
		name: "cursor", title: "Cursor",
		installed: exists(dir) || m.onPath("cursor") || m.onPath("cursor-agent"),
		files: []file{
			{"hooks", filepath.Join(dir, "hooks.json"), &settings{hooks: hooks}},
			{"servers", filepath.Join(dir, "mcp.json"), &settings{server: server}},
		},
		next:        "Restart Cursor, and enable the mindlog server in its MCP settings if it asks.",
		probe:       `{"hook_event_name":"beforeSubmitPrompt","conversation_id":"doctor","prompt":"doctor"}`,
		noReasoning: "Choose a model that thinks.",
	}
}

const workspaceFolder = "${workspaceFolder}"
