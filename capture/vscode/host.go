// Package vscode adapts the hooks and history of Copilot Chat in VS Code, from
// published descriptions.
//
// Start at [Host]. Its NewReader reads the transcript that hooks name, and its Open
// a chat session, which the editor keeps for longer. Both give the same events.
package vscode

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Copilot Chat in VS Code. It implements [capture.Archive] and [capture.Source].
type Host struct{}

// Name returns "vscode".
func (Host) Name() string { return "vscode" }

// extension names the folder of a workspace's storage that holds the transcripts.
const extension = "GitHub.copilot-chat"

// rewriting is the tool whose arguments only sketch an edit, which another model then makes.
const rewriting = "insert_edit_into_file"

var classes = map[string]event.Class{
	"run_in_terminal": event.Shell, "read_file": event.Reading,
	"create_file": event.Editing, "replace_string_in_file": event.Editing, "multi_replace_string_in_file": event.Editing, "apply_patch": event.Editing,
	rewriting: event.Editing,
}

var dialect = &adapt.Dialect{
	Title:            "VS Code",
	Classes:          classes,
	Read:             readHook,
	Result:           hookResult,
	SilentCompaction: true,
}

func readHook(payload []byte) (*adapt.Hook, error) {
	var p struct {
		adapt.Hook
		// Early versions spell two fields in this way.
		EarlyEvent   string `json:"hookEventName"`
		EarlySession string `json:"sessionId"`
	}
	if err := adapt.Unmarshal(payload, &p); err != nil {
		return nil, err
	}

	p.Event = cmp.Or(p.Event, p.EarlyEvent)
	p.Session = cmp.Or(p.Session, p.EarlySession)
	p.Call = callID(p.Call)
	if p.Event == "PreCompact" { // nothing follows a compaction
		p.Event = "PostCompact"
	}
	return &p.Hook, nil
}

// callID removes the ending that the transcript's id of a call lacks.
func callID(id string) string {
	id, _, _ = strings.Cut(id, "__vscode-")
	return id
}

func hookResult(h *adapt.Hook) adapt.Result {
	result := resultOf(h.Tool, h.Response.Content())
	if h.Tool == rewriting { // the hooks' readings of the file fill it in
		result.Edits = []event.Edit{{Op: event.Modify, Path: paths.Join(h.Dir, adapt.FileOf(h.Input))}}
	}
	return result
}

func resultOf(tool, output string) adapt.Result {
	result := adapt.Result{Output: output, Created: tool == "create_file"} // it refuses to overwrite
	// An editing tool reports its failure as a result like any other.
	if classes[tool] == event.Editing && adapt.HasAnyPrefix(output, "String replacement failed", "Applying patch failed", "ERROR") {
		result.Status = event.Failed
	}
	if strings.HasPrefix(output, "The user chose to skip the tool call") {
		result.Status = event.Interrupted
	}
	return result
}

// Inspect implements [capture.Host].
func (h Host) Inspect(payload []byte) (capture.Signal, error) {
	signal, err := dialect.Inspect(payload)
	switch {
	case slices.ContainsFunc(signal.Transcripts, h.Owns):
		signal.Roots = adapt.WorkspaceRoots(storageOf(signal.Transcripts[0]))
	case os.Getenv("COPILOT_CLI") != "": // it reads the same folder of hooks, and has its own adapter
		signal.Phase = capture.Ignored
	}
	return signal, err
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	if reply.Hold == "" {
		return adapt.Respond(signal, reply)
	}
	return adapt.Marshal(map[string]map[string]string{"hookSpecificOutput": {"hookEventName": signal.Event, "decision": "block", "reason": reply.Hold}})
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return dialect.NewDecoder() }

// Owns implements [capture.Guest]: VS Code runs Copilot CLI's hooks, and can run Claude Code's.
func (Host) Owns(transcript string) bool { return strings.Contains(transcript, extension) }

// Folders implements [capture.Keeper].
func (Host) Folders(home string, getenv func(string) string) []string {
	var folders []string
	for _, app := range []string{"Code", "Code - Insiders"} {
		user := filepath.Join(adapt.Here(home, getenv).AppFolder(app), "User")
		for _, pattern := range []string{"workspaceStorage/*/chatSessions", "workspaceStorage/*/" + extension + "/transcripts", "globalStorage/" + windowless} {
			folders = append(folders, adapt.Below(user, pattern)...)
		}
	}
	return folders
}

// windowless names the folder of the chats that had no folder open.
const windowless = "emptyWindowChatSessions"

// Claims implements [capture.Source].
func (Host) Claims(path string) bool {
	folder := filepath.Base(filepath.Dir(path))
	return (folder == "chatSessions" || folder == windowless) && strings.HasPrefix(filepath.Ext(path), ".json")
}

// Open implements [capture.Source].
func (Host) Open(path string) capture.Transcript { return chatFile(path) }

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	return fields.Text("type") == "session.start" && fields.Get("data").Object().Get("vscodeVersion") != nil
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader {
	return &reader{conversation: newConversation(path, storageOf(path))}
}

// storageOf is the workspace's storage that holds a transcript.
func storageOf(transcript string) string { return filepath.Join(transcript, "..", "..", "..") }

// Identify implements [capture.Client]. Whether a call's conversation is the hooks'
// session is not documented, so it is only likely.
func (Host) Identify(client string, meta map[string]any, _ func(string) string) (capture.Origin, bool) {
	conversation, _ := meta["vscode.conversationId"].(string)
	return capture.Origin{Likely: conversation}, conversation != "" || strings.HasPrefix(client, "Visual Studio Code")
}

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	user := filepath.Join(m.AppFolder("Code"), "User")
	hooks := &wiring.Hooks{
		Events:   []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop"},
		Flat:     true,
		Fields:   []wiring.Field{{Name: "type", Value: "command"}},
		Timeout:  wiring.Field{Name: "timeout", Value: wiring.HookSeconds},
		FailOpen: true, // Copilot CLI runs these too
	}
	server := &wiring.Server{Table: "servers", Fields: []wiring.Field{{Name: "type", Value: "stdio"}}}

	return wiring.Setup{
		Title:     dialect.Title,
		Installed: wiring.Exists(filepath.Join(user, "globalStorage", strings.ToLower(extension))),
		Files: []wiring.File{
			{Role: "hooks", Path: filepath.Join(m.UserHome, ".copilot", "hooks", "mindlog-vscode.json"), Hooks: hooks},
			{Role: "servers", Path: filepath.Join(user, "mcp.json"), Server: server},
		},
		Next:        "Reload the window, and trust the mindlog server when it asks.",
		Probe:       `{"hook_event_name":"UserPromptSubmit","session_id":"doctor","prompt":"doctor"}`,
		NoReasoning: "Choose a model that thinks.",
	}
}
