// Package codex adapts the hooks and rollouts of Codex CLI.
//
// Start at [Host], whose NewReader reads a rollout.
package codex

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// Host is Codex CLI. It implements [capture.Archive].
type Host struct{}

// Name returns "codex".
func (Host) Name() string { return "codex" }

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) {
	var h adapt.Header
	if err := adapt.Unmarshal(payload, &h); err != nil {
		return capture.Signal{}, fmt.Errorf("not a Codex hook payload: %w", err)
	}
	signal := h.Signal()
	switch h.Event {
	case "PreToolUse", "PostToolUse":
		inspectTool(&h, &signal)
	case "SessionStart", "Stop", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Interrupt", "SessionEnd":
	default:
		signal.Phase = capture.Ignored
		return signal, nil
	}
	if h.Session == "" {
		return capture.Signal{}, errors.New("the Codex hook payload has no session_id")
	}
	for _, transcript := range []string{h.Transcript, h.AgentTranscript} {
		if transcript != "" {
			signal.Transcripts = append(signal.Transcripts, transcript)
		}
	}
	return signal, nil
}

func inspectTool(h *adapt.Header, signal *capture.Signal) {
	switch c := describe(h.Tool, h.Input, h.Dir); {
	case c.Name == patchTool:
		signal.Paths, signal.Snapshot = c.Paths, true
	case c.Name != shellTool && h.Event == "PreToolUse":
		adapt.Watch(signal, capture.ShellStarting, h.Tool, h.Input)
	case c.Name != shellTool:
		adapt.Watch(signal, capture.ShellEnded, h.Tool, h.Input)
	case h.Event == "PreToolUse":
		signal.Phase, signal.Command = capture.ShellStarting, c.Input
	default:
		signal.Phase, signal.Command = capture.ShellEnded, c.Input
	}
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return &decoder{} }

// Folders implements [capture.Archive].
func (Host) Folders(home string, getenv func(string) string) []string {
	root := cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	return []string{filepath.Join(root, "sessions"), filepath.Join(root, "archived_sessions")}
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	switch fields.Text("type") {
	case "session_meta", "turn_context", "response_item", "event_msg":
		return fields.Get("payload") != nil
	case "":
		// The oldest rollouts have a bare header, or are one document.
		return fields.Text("record_type") == "state" || fields.Get("session") != nil && fields.Get("items") != nil
	default:
		return false
	}
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader { return newReader(path) }

// Identify implements [capture.Client].
func (Host) Identify(client string, meta map[string]any, getenv func(string) string) (capture.Origin, bool) {
	session, _ := meta["sessionId"].(string)
	thread, _ := meta["threadId"].(string)
	turn, _ := meta["x-codex-turn-metadata"].(map[string]any)
	older, _ := turn["session_id"].(string)
	origin := capture.Origin{Session: cmp.Or(session, older, thread)}
	if client == "" { // a command in the agent's shell
		origin.Session = cmp.Or(origin.Session, getenv("CODEX_SESSION_ID"), getenv("CODEX_THREAD_ID"))
	}
	return origin, client == "codex-mcp-client" || origin.Session != ""
}
