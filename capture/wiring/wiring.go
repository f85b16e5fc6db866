// Package wiring describes, as data, how mindlog is wired into an agent host: which
// files hold its hooks and its MCP server, and what keeps them from running.
// "mindlog init", "uninstall" and "doctor" work from that description alone.
//
// Start at [Setup], which a host's Wiring method returns for a [Machine].
package wiring

import (
	"slices"

	"github.com/mindlog/mindlog/internal/conf"
)

// Name is what mindlog's entries are called in a host's settings.
const Name = "mindlog"

// HookSeconds is the time after which a host should give up on a hook. The hook's
// own deadline is shorter.
const HookSeconds = 10

// WorkspaceFolder is the argument that editors replace with the open project.
const WorkspaceFolder = "${workspaceFolder}"

// Setup is how one host is wired on one machine.
type Setup struct {
	Title     string
	Installed bool
	// InProject means that its files go into the user's project, and so only on request.
	InProject bool
	// Absent, if set, says why the files have no place to go.
	Absent error
	Files  []File
	// Next is what the user must do once the host is wired.
	Next string
	// Probe is a payload that the host's hook understands. A host without hooks has none.
	Probe string
	// NoReasoning is the remedy when none arrives although no setting is amiss.
	NoReasoning string
	// Check reports the host's own switches and trust that keep mindlog's hooks
	// from running. It may be nil.
	Check func(found []Hook, report *Checkup)
	// Plugin returns mindlog's plug-in if the host has it turned on, and otherwise
	// nil. It is itself nil for a host for which there is none.
	Plugin func() *Plugin
}

// File is one file that init writes to: a Module, or the user's settings with any
// of the other parts. Settings are TOML if the name says so, and otherwise JSON.
type File struct {
	// Role names the file among its host's, wherever it is. Receipts keep it.
	Role, Path string
	Hooks      *Hooks
	Server     *Server
	Reasoning  *Reasoning
	// Refuses is what makes the host reject a JSON file that mindlog can edit.
	Refuses []Extra
	Module  *Module
	// Unused means that this version of the host has no use for the file. Only uninstall looks for it.
	Unused bool
}

// Extra is something that only some readers of JSON accept.
type Extra string

// The extras.
const (
	Comment       Extra = "a comment"
	TrailingComma Extra = "a trailing comma"
	BOM           Extra = "a byte order mark"
	UTF16         Extra = "UTF-16 text"
)

// Field is the Name and Value of one member of an entry. Its value is a string, bool, int or []any.
type Field = conf.Member

// Hooks is the "hooks" object of a host's settings: for each event, a list of
// groups of handlers, or if Flat a list of handlers.
type Hooks struct {
	Events []string
	Flat   bool
	// Matchers limit events to some tools.
	Matchers map[string]string
	// FormerMatchers are those that earlier releases wrote, which init brings up to date.
	FormerMatchers []string
	// Fields come before a handler's command, and Timeout after it. Timeouts
	// replaces that value for some events.
	Fields   []Field
	Timeout  Field
	Timeouts map[string]int
	// Direct means that a handler with "args" is started without a shell. Init writes
	// that form on Windows, where the shell depends on what is installed.
	Direct bool
	// GitBash means that on Windows a command line is run by Git's bash if there is one,
	// and only otherwise by PowerShell.
	// BashPath is where the user has told the host to find it.
	GitBash  bool
	BashPath string
	// FailOpen means that the host refuses a tool whose hook fails, so that the
	// command must succeed even where mindlog is gone.
	FailOpen bool
	// TrustsByPosition means that the host asks again about a hook that has moved up its list.
	TrustsByPosition bool
}

// Server is mindlog's entry in a host's table of MCP servers.
type Server struct {
	Table string
	// Fields come before the command.
	Fields []Field
	Args   []string
	// OneList means that "command" lists the program and its arguments.
	OneList bool
	// EnvName is the name of its variables, if that is not "env".
	EnvName string
}

// Reasoning is a top-level key that asks the model for reasoning summaries.
type Reasoning struct {
	Key     string
	On, Off any
}

// Module is a TypeScript file that is mindlog's as a whole, until its user edits it.
type Module struct {
	// What names the file to the user, as in "the hook".
	What string
	// Template begins "// Written by `mindlog init`". Init fills in its constants
	// PROGRAM, PROJECT and ENV. One that starts no program has none.
	Template string
	Project  string
	// Serves means that PROGRAM is the MCP server, not the hook.
	Serves bool
}

// Hook is a handler that runs mindlog, as found in a host's settings.
type Hook struct {
	Event string
	// Path leads to it: "hooks", the event, an index, and unless flat "hooks" and an index.
	Path []string
}

// Checkup is what checks found.
type Checkup struct {
	Findings []Finding `json:"findings,omitempty"`
	// Trusted is nil for a host that asks for no trust of its own.
	Trusted *bool `json:"trusted,omitzero"`
}

// Add notes the outcome of one check.
func (c *Checkup) Add(level Level, check, detail, remedy string) {
	c.Findings = append(c.Findings, Finding{level, check, detail, remedy})
}

// Disabled notes a setting that keeps mindlog from running.
func (c *Checkup) Disabled(detail string) { c.Add(Problem, "enabled", detail, "Remove that setting.") }

// DisabledBy notes a switch that is on in the first of some settings files that has it.
func (c *Checkup) DisabledBy(m Machine, key string, files ...string) {
	for _, path := range files {
		if disabled, ok := Read(path).Get(key).(bool); ok {
			if disabled {
				c.Disabled(key + " is set in " + m.Short(path))
			}
			return
		}
	}
}

// ServerDisabledBy notes a settings file in which mindlog's entry in a table has "enabled": false.
func (c *Checkup) ServerDisabledBy(m Machine, table, path string) {
	if Read(path).Get(table, Name, "enabled") == false {
		c.Disabled(table + "." + Name + ".enabled is false in " + m.Short(path))
	}
}

// ServerLeftOutBy notes a settings file whose lists mcp.allowed and mcp.excluded keep mindlog's server from starting.
func (c *Checkup) ServerLeftOutBy(m Machine, path string) {
	settings := Read(path)
	allowed, _ := settings.Get("mcp", "allowed").([]any)
	excluded, _ := settings.Get("mcp", "excluded").([]any)
	if len(allowed) > 0 && !slices.Contains(allowed, any(Name)) || slices.Contains(excluded, any(Name)) {
		c.Add(Problem, "enabled", "mcp.allowed or mcp.excluded in "+m.Short(path)+" leaves mindlog's server out", "Allow it there.")
	}
}

// Finding is the outcome of one check.
type Finding struct {
	Level  Level  `json:"level"`
	Check  string `json:"check"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
}

// Level says how much a finding matters.
type Level string

// The levels. Only a Problem makes doctor fail.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)
