// Package claudecode adapts the hooks and transcripts of Claude Code.
//
// Start at [Host], whose NewReader reads a transcript.
package claudecode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Claude Code. It implements [capture.Archive].
type Host struct{}

// Name returns "claude-code".
func (Host) Name() string { return "claude-code" }

// header is the part of a payload that the hook process reads.
type header struct {
	adapt.Header
	AgentType *string     `json:"agent_type"`
	Cursor    string      `json:"cursor_version"`
	Timestamp adapt.Value `json:"timestamp"`
}

// ignored reports whether a payload records nothing.
func (h *header) ignored() bool {
	// Cursor and Copilot CLI also run Claude Code's hooks, and have their own adapters.
	// Copilot's variable alone proves nothing: a Claude Code that it started has it too.
	if h.Cursor != "" || h.Timestamp != nil && (h.Transcript == "" && os.Getenv("COPILOT_CLI") != "" || strings.HasSuffix(h.Transcript, "events.jsonl")) {
		return true
	}
	switch h.Event {
	case "SubagentStop":
		return h.AgentType != nil && *h.AgentType == "" // the writer of a compaction's summary
	case "SessionStart", "SessionEnd", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
		"Stop", "SubagentStart", "PreCompact", "PostCompact":
		return false
	default:
		return true
	}
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) {
	var h header
	if err := adapt.Unmarshal(payload, &h); err != nil {
		return capture.Signal{}, fmt.Errorf("not a Claude Code hook payload: %w", err)
	}
	signal := h.Signal()
	if h.ignored() {
		return capture.Signal{Event: h.Event, Session: h.Session, Phase: capture.Ignored}, nil
	}
	if h.Session == "" {
		return capture.Signal{}, errors.New("the Claude Code hook payload has no session_id")
	}
	signal.Transcripts = h.transcripts()
	switch class := classes[h.Tool]; {
	case h.Event == "SessionStart" && h.Agent != "":
		signal.Brief = ""
	case class == event.Shell:
		signal.Phase, signal.Command = capture.ShellEnded, h.Input.Text("command")
		signal.Call = cmp.Or(h.Call, capture.CommandCall(h.Session, signal.Command))
		signal.Task = backgroundTask(payload)
		if h.Event == "PreToolUse" {
			signal.Phase = capture.ShellStarting
		}
	case class == event.Editing && adapt.FileOf(h.Input) != "":
		signal.Paths = []string{paths.Join(h.Dir, adapt.FileOf(h.Input))}
	case h.Event == "PreToolUse":
		adapt.Watch(&signal, capture.ShellStarting, h.Tool, h.Input)
	default:
		adapt.Watch(&signal, capture.ShellEnded, h.Tool, h.Input)
	}
	return signal, nil
}

// backgroundTask returns the task as which a command goes on after its call.
func backgroundTask(data []byte) string {
	if !bytes.Contains(data, []byte(`"backgroundTaskId"`)) { // spares the hook a second pass over a long output
		return ""
	}
	return adapt.Value(data).Object().Get("tool_response").Object().Text("backgroundTaskId")
}

func (h *header) transcripts() []string {
	if h.Transcript == "" {
		return nil
	}
	switch {
	case h.AgentTranscript != "":
		return []string{h.Transcript, h.AgentTranscript}
	case h.Agent != "" && !strings.ContainsAny(h.Agent, `/\`):
		return []string{h.Transcript, filepath.Join(sessionFolder(h.Transcript), "subagents", "agent-"+h.Agent+".jsonl")}
	default:
		return []string{h.Transcript}
	}
}

// sessionFolder is where the host keeps a session's subagents and long outputs,
// given the transcript of the session or of one of its subagents.
func sessionFolder(transcript string) string {
	if dir := filepath.Dir(transcript); filepath.Base(dir) == "subagents" {
		return filepath.Dir(dir)
	}
	return strings.TrimSuffix(transcript, filepath.Ext(transcript))
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return &decoder{} }

// Folders implements [capture.Archive].
func (Host) Folders(home string, getenv func(string) string) []string {
	return []string{filepath.Join(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects")}
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	switch fields.Text("type") {
	case "user", "assistant", "system", "attachment", "progress":
		return fields.Get("uuid", "sessionId") != nil && fields.Get("message", "attachment", "data", "subtype") != nil &&
			fields.Get("systemPayload") == nil && fields.Get("message").Object().Get("parts") == nil // Qwen Code's are much alike
	case "summary":
		return fields.Get("leafUuid") != nil
	case "file-history-snapshot", "queue-operation", "permission-mode":
		return true
	default:
		return false
	}
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader { return newReader(path) }

// Identify implements [capture.Client]. The server outlives a cleared or forked
// session, so the id in its environment is only likely.
func (Host) Identify(client string, meta map[string]any, getenv func(string) string) (capture.Origin, bool) {
	call, _ := meta["claudecode/toolUseId"].(string)
	origin := capture.Origin{Call: call, Likely: getenv("CLAUDE_CODE_SESSION_ID")}
	// Another agent that was started from this one's shell inherits the variable.
	inherited := strings.HasSuffix(client, "-mcp-client") || strings.Contains(strings.ToLower(client), "cursor") || getenv("CODEX_SESSION_ID") != "" || meta["threadId"] != nil
	return origin, client == "claude-code" || call != "" || origin.Likely != "" && !inherited
}
