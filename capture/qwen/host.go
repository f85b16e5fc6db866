// Package qwen adapts the hooks and chat files of Qwen Code.
//
// Start at [Host], whose NewReader reads a chat file.
package qwen

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Qwen Code. It implements [capture.Archive].
type Host struct{}

// Name returns "qwen".
func (Host) Name() string { return "qwen" }

var dialect = &adapt.Dialect{
	Title: "Qwen Code",
	Classes: map[string]event.Class{
		"run_shell_command": event.Shell, "read_file": event.Reading,
		"write_file": event.Editing, "edit": event.Editing, "replace": event.Editing, "notebook_edit": event.Editing,
	},
	Read: readHook,
	Result: func(h *adapt.Hook) adapt.Result {
		response := h.Response.Object()
		return resultOf(h.Tool, cmp.Or(response.Get("llmContent").Content(), h.Error.Text()), response.Get("returnDisplay"))
	},
	Task:       backgroundShell,
	WholeFiles: true,
}

func readHook(payload []byte) (*adapt.Hook, error) {
	var p struct {
		adapt.Hook
		// CallID is the transcript's id of the call, which tool_use_id is not.
		CallID    string      `json:"tool_call_id"`
		Submitted string      `json:"submitted_prompt"`
		Tasks     adapt.Value `json:"background_tasks"`
		Crons     adapt.Value `json:"crons"`
	}
	if err := adapt.Unmarshal(payload, &p); err != nil {
		return nil, err
	}

	p.Call = cmp.Or(p.CallID, p.Call)
	p.Summary = summaryIn(p.Summary)
	// The hook also fires after each round of tools, and for a hold's reason.
	p.Prompt = p.Submitted
	if p.Event == "UserPromptSubmit" && p.Prompt == "" {
		p.Event = "Continuation"
	}
	if p.Agent != "" && !strings.ContainsAny(p.Agent+p.Session, `/\`) {
		project := filepath.Dir(filepath.Dir(p.Transcript))
		p.Transcripts = []string{filepath.Join(project, "subagents", p.Session, "agent-"+p.Agent+".jsonl")}
	}
	if !p.Tasks.IsNull() {
		p.Running = func() *event.Work {
			return runningWork(slices.Concat(p.Tasks.List(), p.Crons.List(), shellsOf(&p.Hook)))
		}
	}
	return &p.Hook, nil
}

func summaryIn(text string) string { return cmp.Or(adapt.Element(text, "state_snapshot"), text) }

// resultOf reads what the model was shown of a call, and what the person was.
func resultOf(tool, shown string, display adapt.Value) adapt.Result {
	result := adapt.Result{Output: shown, Created: adapt.HasAnyPrefix(shown, "Successfully created", "Created new file")}
	fields := display.Object()
	switch {
	case fields.Text("type") == "shell_result":
		result.Output = fields.Text("output")
	case tool == "run_shell_command" && strings.HasPrefix(shown, "Command: "):
		_, output, _ := strings.Cut(shown, "\nOutput: ")
		if end := strings.LastIndex(output, "\nError: "); end >= 0 {
			result.Output = strings.TrimSuffix(output[:end], "(empty)")
		}
	case fields.Get("newContent") != nil && fields.Get("filePath") != nil && !fields.Get("truncatedForSession").True():
		result.Edits = []event.Edit{adapt.Whole(event.Modify, fields.Text("filePath"), fields.Get("originalContent").Optional(), fields.Get("newContent").Optional())}
	}
	return result
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) { return dialect.Inspect(payload) }

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return dialect.NewDecoder() }

// Owns implements [capture.Guest]: Qwen Code can be given Claude Code's hooks.
func (Host) Owns(transcript string) bool {
	chats := filepath.Dir(transcript)
	return filepath.Base(chats) == "chats" && filepath.Base(filepath.Dir(filepath.Dir(chats))) == "projects"
}

// Folders implements [capture.Archive].
func (Host) Folders(home string, getenv func(string) string) []string {
	return []string{filepath.Join(cmp.Or(getenv("QWEN_RUNTIME_DIR"), getenv("QWEN_HOME"), filepath.Join(home, ".qwen")), "projects")}
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	return fields.Get("uuid") != nil && (fields.Get("systemPayload") != nil || fields.Get("message").Object().Get("parts") != nil)
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader {
	return &reader{Batch: adapt.Batch{Session: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}}
}

// Identify implements [capture.Client]. The server outlives a session, so the id
// in its environment is only likely.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	origin := capture.Origin{Likely: getenv("QWEN_CODE_SESSION_ID")}
	return origin, strings.HasPrefix(client, "qwen-cli-mcp-client") || client == "" && origin.Likely != ""
}
