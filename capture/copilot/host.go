// Package copilot adapts the hooks and event files of GitHub Copilot CLI.
//
// Start at [Host], whose NewReader reads an event file.
package copilot

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Copilot CLI. It implements [capture.Archive].
type Host struct{}

// Name returns "copilot".
func (Host) Name() string { return "copilot" }

var classes = map[string]event.Class{
	"bash": event.Shell, "powershell": event.Shell, "view": event.Reading,
	"create": event.Editing, "edit": event.Editing, "apply_patch": event.Editing,
}

var dialect = &adapt.Dialect{
	Title:            "Copilot CLI",
	Classes:          classes,
	Read:             readHook,
	Result:           func(h *adapt.Hook) adapt.Result { return resultOf(h.Tool, h.Input.Text("shellId"), h.Response.Text()) },
	Task:             func(h *adapt.Hook) string { return runningShell(h.Response.Text()) },
	ServerSeparator:  "-",
	SilentCompaction: true,
	NoCallIDs:        true,
	UnmarkedPrompts:  true,
}

func readHook(payload []byte) (*adapt.Hook, error) {
	var p adapt.Object
	if err := adapt.Unmarshal(payload, &p); err != nil {
		return nil, err
	}
	h := &adapt.Hook{
		Header: adapt.Header{
			Event: eventOf(p), Session: p.Text("sessionId"), Agent: p.Text("agentId"), Dir: p.Text("cwd"), Source: p.Text("source"),
			Transcript: p.Text("transcriptPath", "transcript_path"), Tool: p.Text("toolName"), Input: p.Get("toolArgs").Args(),
		},
		Timestamp: p.Get("timestamp"),
		Prompt:    p.Text("prompt"),
		Response:  p.Get("toolResult").Object().Get("textResultForLlm"),
		Error:     p.Get("error"),
	}
	// Inside a subagent the session's id is the subagent's.
	h.Session = cmp.Or(p.Text("parentAgentId"), h.Session)
	if h.Transcript == "" && !strings.ContainsAny(h.Session, `/\`) {
		h.Transcript = filepath.Join(sessionsFolder(adapt.Hooking()), h.Session, "events.jsonl")
	}
	if p.Get("stop_hook_active") != nil {
		h.Held = new(p.Get("stop_hook_active").True())
	}
	return h, nil
}

// eventOf tells a payload's event by its fields, since it names none. One that
// does is for hooks in another host's form.
func eventOf(p adapt.Object) string {
	has := func(name string) bool { return p.Get(name) != nil }
	switch {
	case has("hook_event_name"), has("hookEventName"):
		return ""
	case has("toolName") && has("toolResult"):
		return "PostToolUse"
	case has("toolName") && has("error"):
		return "PostToolUseFailure"
	case has("toolName"):
		return "PreToolUse"
	case has("prompt"):
		return "UserPromptSubmit"
	case has("source"):
		return "SessionStart"
	case has("stopReason") && has("agentId"):
		return "SubagentStop"
	case has("stopReason"):
		return "Stop"
	case has("reason"):
		return "SessionEnd"
	default:
		return ""
	}
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) {
	signal, err := dialect.Inspect(payload)
	if signal.Phase == capture.Stopping && len(signal.Transcripts) > 0 {
		signal.Answer = finalAnswer(signal.Transcripts[0], adapt.Value(payload).Object().Get("timestamp"))
	}
	return signal, err
}

// finalAnswer reads the answer of a stop from the end of the event file. The host
// writes that in the background, and has caught up once it has noted this hook's start.
func finalAnswer(transcript string, stopped adapt.Value) string {
	const (
		tail     = 64 << 10
		patience = time.Second
	)
	end := adapt.ReadPart(transcript, -tail)
	isWritten := paths.IsFolder(filepath.Dir(transcript)) // a quick first turn ends before the file is made
	for began := time.Now(); isWritten && !bytes.Contains(end, stopped) && time.Since(began) < patience; {
		time.Sleep(10 * time.Millisecond)
		end = adapt.ReadPart(transcript, -tail)
	}

	for _, line := range slices.Backward(bytes.Split(end, []byte("\n"))) {
		var rec record
		if adapt.Unmarshal(line, &rec) != nil || rec.Agent != "" {
			continue
		}
		switch {
		case rec.Type == "user.message", len(rec.Data.Get("toolRequests").List()) > 0:
			return ""
		case rec.Type == "assistant.message":
			return rec.Data.Text("content")
		}
	}
	return ""
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	if reply.Context != "" {
		return adapt.Marshal(map[string]string{"additionalContext": reply.Context})
	}
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return dialect.NewDecoder() }

func folder(m wiring.Machine) string         { return m.Folder("COPILOT_HOME", ".copilot") }
func sessionsFolder(m wiring.Machine) string { return filepath.Join(folder(m), "session-state") }

// Folders implements [capture.Archive]. It lists the event files, since a session's
// folder holds the agent's own files too. Older versions keep ID.jsonl.
func (Host) Folders(home string, getenv func(string) string) []string {
	sessions := sessionsFolder(adapt.Here(home, getenv))
	return append(adapt.Below(sessions, "*/events.jsonl"), adapt.Below(sessions, "*.jsonl")...)
}

// Recognize implements [capture.Archive].
func (Host) Recognize(data []byte) bool {
	var rec record
	return adapt.Unmarshal(data, &rec) == nil && rec.Type == "session.start" && rec.Data.Get("vscodeVersion") == nil
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader {
	return &reader{Batch: adapt.Batch{Session: filepath.Base(filepath.Dir(path))}}
}

// Identify implements [capture.Client]. The server outlives a session, so the id
// in its environment is only likely.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	origin := capture.Origin{Likely: getenv("COPILOT_AGENT_SESSION_ID")}
	return origin, client == "copilot-cli" || client == "" && origin.Likely != ""
}

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := folder(m)
	hooks := &wiring.Hooks{
		Events:   []string{"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "agentStop", "sessionEnd"},
		Flat:     true,
		Fields:   []wiring.Field{{Name: "type", Value: "command"}},
		Timeout:  wiring.Field{Name: "timeoutSec", Value: wiring.HookSeconds},
		FailOpen: true,
	}
	server := &wiring.Server{Table: "mcpServers", Fields: []wiring.Field{{Name: "type", Value: "local"}, {Name: "tools", Value: []any{"*"}}}}

	return wiring.Setup{
		Title: dialect.Title,
		// VS Code keeps its hooks in the same folder, and AWS has a program of the same name.
		Installed: wiring.Exists(sessionsFolder(m)) || wiring.Exists(filepath.Join(dir, "config.json")),
		Files: []wiring.File{
			{Role: "hooks", Path: filepath.Join(dir, "hooks", "mindlog.json"), Hooks: hooks, Refuses: refuses},
			{Role: "servers", Path: filepath.Join(dir, "mcp-config.json"), Server: server},
		},
		Next:        "Start a new session. Allow mindlog's tools when it asks.",
		Probe:       `{"sessionId":"doctor","reason":"complete"}`,
		NoReasoning: "Choose a model that thinks.",
		Check: func(_ []wiring.Hook, report *wiring.Checkup) {
			report.DisabledBy(m, "disableAllHooks", filepath.Join(dir, "settings.json"), filepath.Join(dir, "config.json"))
		},
	}
}

var refuses = []wiring.Extra{wiring.Comment, wiring.TrailingComma, wiring.BOM, wiring.UTF16}
