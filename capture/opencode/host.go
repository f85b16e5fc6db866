// Package opencode adapts OpenCode's database, and the events that mindlog's plug-in
// for it sends in Claude Code's hook protocol.
//
// Start at [Host], whose Open reads the database. That needs a database/sql driver
// named "sqlite", such as modernc.org/sqlite.
package opencode

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is OpenCode. It implements [capture.Source].
type Host struct{}

// Name returns "opencode".
func (Host) Name() string { return "opencode" }

var dialect = &adapt.Dialect{
	Title: "OpenCode",
	Classes: map[string]event.Class{
		"bash": event.Shell, "read": event.Reading,
		"write": event.Editing, "edit": event.Editing, "multiedit": event.Editing, "apply_patch": event.Editing, "patch": event.Editing,
	},
	ServerSeparator: "_",
	Result:          func(h *adapt.Hook) adapt.Result { return resultOf(h.Response.Object()) },
}

// resultOf reads a call's final state. Its diff is of no use, since that drops the
// indentation which a hunk's lines share.
func resultOf(state adapt.Object) adapt.Result {
	metadata := state.Get("metadata").Object()
	result := adapt.Result{Output: state.Get("output", "content", "error").Content(), Created: metadata.Text("exists") == "false"}
	// Of a long output the model is shown only the end, and a failing test is often named before that.
	if saved := metadata.Text("outputPath"); filepath.Base(filepath.Dir(saved)) == "tool-output" {
		result.Output = cmp.Or(adapt.SavedOutput(saved), result.Output)
	}

	switch failure := state.Text("error"); {
	case metadata.Get("interrupted").True() || strings.Contains(failure, "execution aborted") || strings.Contains(failure, "user rejected permission"):
		result.Status = event.Interrupted
	case failure != "" || metadata.Get("exit").Int() != 0:
		result.Status = event.Failed
	}
	return result
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) {
	signal, err := dialect.Inspect(payload)
	if signal.Transcripts == nil { // the host does not tell a plug-in where its database is
		signal.Transcripts = databases(adapt.Hooking())
	}
	return signal, err
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return dialect.NewDecoder() }

func dataFolder(m wiring.Machine) string {
	return filepath.Join(m.Folder("XDG_DATA_HOME", ".local", "share"), "opencode")
}

// databases lists that of each release channel.
func databases(m wiring.Machine) []string {
	if moved := m.Getenv("OPENCODE_DB"); moved != "" {
		return []string{paths.Join(dataFolder(m), moved)}
	}
	return adapt.Below(dataFolder(m), "opencode*.db")
}

// Folders implements [capture.Source].
func (Host) Folders(home string, getenv func(string) string) []string {
	m := adapt.Here(home, getenv)
	return append(databases(m), filepath.Join(dataFolder(m), "storage", "session"))
}

// Claims implements [capture.Source]. A database that was moved may have any name.
func (Host) Claims(path string) bool {
	name := filepath.Base(path)
	isDatabase := filepath.Ext(name) == ".db" || filepath.Ext(name) == ".sqlite"
	return isSessionFile(path) || isDatabase && (strings.HasPrefix(name, "opencode") || isOpenCodes(path))
}

// Open implements [capture.Source].
func (Host) Open(path string) capture.Transcript {
	if isSessionFile(path) {
		return sessionFile(path)
	}
	return database(path)
}

// Identify implements [capture.Client]. The plug-in tells a shell command its session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	if client != "" {
		return capture.Origin{}, client == "opencode"
	}
	return capture.Origin{Session: getenv("OPENCODE_SESSION_ID")}, getenv("OPENCODE") != ""
}

//go:embed plugin.ts
var plugin string

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := filepath.Join(m.Folder("XDG_CONFIG_HOME", ".config"), "opencode")
	plain, commented := filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc") // it merges the two
	config := plain
	if wiring.Exists(commented) && (!wiring.Exists(plain) || wiring.Read(commented).Get("mcp", wiring.Name, "command") != nil) {
		config = commented
	}
	server := &wiring.Server{Table: "mcp", Fields: []wiring.Field{{Name: "type", Value: "local"}}, OneList: true, EnvName: "environment"}

	return wiring.Setup{
		Title:     dialect.Title,
		Installed: wiring.Exists(dir) || wiring.Exists(dataFolder(m)) || m.OnPath("opencode"),
		Files: []wiring.File{
			{Role: "plugin", Path: filepath.Join(dir, "plugins", "mindlog.ts"), Module: &wiring.Module{What: "the plug-in", Template: plugin}},
			{Role: "config", Path: config, Server: server},
		},
		Next:        "Restart OpenCode.",
		Probe:       `{"hook_event_name":"SessionEnd","session_id":"doctor"}`,
		NoReasoning: "Choose a model that thinks.",
		Check: func(_ []wiring.Hook, report *wiring.Checkup) {
			report.ServerDisabledBy(m, server.Table, plain)
			report.ServerDisabledBy(m, server.Table, commented)
		},
	}
}
