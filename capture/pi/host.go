// Package pi adapts Pi's session files, and the events that mindlog's extension
// for it sends in Claude Code's hook protocol.
//
// Start at [Host], whose NewReader reads a session file.
package pi

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Pi. It implements [capture.Archive].
type Host struct{}

// Name returns "pi".
func (Host) Name() string { return "pi" }

var dialect = &adapt.Dialect{
	Title: "Pi",
	Classes: map[string]event.Class{
		"bash": event.Shell, "powershell": event.Shell, "read": event.Reading, "write": event.Editing, "edit": event.Editing,
	},
	Read: func(payload []byte) (*adapt.Hook, error) {
		var h adapt.Hook
		err := adapt.Unmarshal(payload, &h)
		h.Prompt = typed(h.Prompt)
		return &h, err
	},
}

// typed is a prompt without the files that the host put before it, and with a
// skill as the command that called it.
func typed(text string) string {
	text = withoutFiles(text)
	name, isSkill := strings.CutPrefix(text, `<skill name="`)
	if _, words, closed := strings.Cut(text, "</skill>"); isSkill && closed {
		name, _, _ = strings.Cut(name, `"`)
		return adapt.Join(" ", "/skill:"+name, strings.TrimSpace(words))
	}
	return text
}

// withoutFiles cuts off each <file> element. A text file's ends on a line of its own, and may hold that tag.
func withoutFiles(text string) string {
	for {
		text = strings.TrimSpace(text)
		opening, _, _ := strings.Cut(text, "\n")
		end := "\n</file>\n"
		if strings.Contains(opening, "</file>") || !strings.HasSuffix(opening, `">`) {
			end = "</file>"
		}

		_, rest, closed := strings.Cut(text+"\n", end)
		if !closed || !strings.HasPrefix(opening, `<file name="`) {
			return text
		}
		text = rest
	}
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) { return dialect.Inspect(payload) }

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return dialect.NewDecoder() }

func folder(m wiring.Machine) string { return m.Folder("PI_CODING_AGENT_DIR", ".pi", "agent") }

// Folders implements [capture.Archive].
func (Host) Folders(home string, getenv func(string) string) []string {
	return []string{cmp.Or(getenv("PI_CODING_AGENT_SESSION_DIR"), filepath.Join(folder(adapt.Here(home, getenv)), "sessions"))}
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	return fields.Text("type") == "session" && fields.Get("id") != nil && fields.Get("cwd") != nil ||
		fields.Text("type") == "message" && fields.Get("parentId") != nil && fields.Get("message") != nil
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader {
	return &reader{own: origin{session: sessionOf(path)}}
}

// Identify implements [capture.Client]. Only a shell command is told its session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	if client != "" {
		return capture.Origin{}, client == "pi"
	}
	session := getenv("PI_SESSION_ID")
	return capture.Origin{Session: session}, session != ""
}

//go:embed extension.ts
var extension string

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := folder(m)
	servers := filepath.Join(dir, "mcp.json")
	// Without "direct", the model reaches a tool only from a script.
	server := &wiring.Server{Table: "mcpServers", Fields: []wiring.Field{{Name: "exposure", Value: "direct"}}}
	return wiring.Setup{
		Title:     dialect.Title,
		Installed: wiring.Exists(dir), // other programs are called pi too
		Files: []wiring.File{
			{Role: "extension", Path: filepath.Join(dir, "extensions", "mindlog.ts"), Module: &wiring.Module{What: "the extension", Template: extension}},
			{Role: "servers", Path: servers, Server: server, Refuses: []wiring.Extra{wiring.Comment, wiring.TrailingComma, wiring.UTF16}},
		},
		Next:        "Start a new session, or type /reload.",
		Probe:       `{"hook_event_name":"SessionEnd","session_id":"doctor"}`,
		NoReasoning: "Choose a model that thinks, and a thinking level other than off.",
		Check:       func(_ []wiring.Hook, report *wiring.Checkup) { report.ServerDisabledBy(m, server.Table, servers) },
	}
}
