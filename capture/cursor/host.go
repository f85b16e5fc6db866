// Package cursor adapts the hooks and history of Cursor, from published descriptions.
//
// Start at [Host], whose NewDecoder reads the payloads, Open the editor's and the
// command line's databases, and NewReader a transcript.
package cursor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is Cursor. It implements [capture.Archive] and [capture.Source].
type Host struct{}

// Name returns "cursor".
func (Host) Name() string { return "cursor" }

// payload is decoded as it is needed, since the types of its members are known
// only from documentation.
type payload struct{ adapt.Object }

func parse(data []byte) (payload, error) {
	var p payload
	if err := adapt.Unmarshal(data, &p.Object); err != nil {
		return p, fmt.Errorf("not a Cursor hook payload: %w", err)
	}
	if p.Get("") != nil {
		return p, errors.New("not a Cursor hook payload: it is not an object")
	}
	return p, nil
}

func (p payload) event() string   { return p.Text("hook_event_name") }
func (p payload) session() string { return p.Text("conversation_id", "session_id") }

func (p payload) dir() string {
	dir := adapt.LocalPath(p.Text("cwd"))
	if roots := p.roots(); len(roots) > 0 {
		return paths.Join(roots[0], dir)
	}
	return dir
}

func (p payload) roots() []string {
	var roots []string
	for _, root := range p.Get("workspace_roots").List() {
		roots = append(roots, adapt.LocalPath(root.Text()))
	}
	return roots
}

// args may be an object, or JSON in a string.
func (p payload) args() adapt.Object { return p.Get("tool_input").Args() }

// dialect knows the tools by the names that hooks give them.
var dialect = &adapt.Dialect{Classes: map[string]event.Class{
	"Shell": event.Shell, "Read": event.Reading, "ReadFile": event.Reading,
	"Write": event.Editing, "Edit": event.Editing, "MultiEdit": event.Editing, "StrReplace": event.Editing, "ApplyPatch": event.Editing, "Delete": event.Editing,
}}

// tool describes the call that a payload is about.
func (p payload) tool() adapt.Tool {
	switch p.event() {
	case "afterShellExecution":
		return adapt.Command("Shell", p.Text("command"), p.dir())
	case "afterFileEdit":
		return adapt.Describe("Write", event.Editing, adapt.Object{{Name: "file_path", Value: p.Get("file_path")}, {Name: "edits", Value: p.Get("edits")}}, p.dir())
	default:
		return dialect.Describe(p.Text("tool_name"), p.args(), p.dir())
	}
}

// Inspect implements [capture.Host].
func (Host) Inspect(data []byte) (capture.Signal, error) {
	p, err := parse(data)
	if err != nil {
		return capture.Signal{}, err
	}
	signal := capture.Signal{Event: p.event(), Session: p.session(), Dir: p.dir(), Roots: p.roots(), Call: p.Text("tool_use_id")}
	switch signal.Event {
	case "sessionStart":
		signal.Brief = capture.BriefIfWanted
		signal.Notice = capture.AtStart
	case "stop":
		// The payload has no answer: that came with afterAgentResponse.
		if cmp.Or(p.Text("status"), "completed") == "completed" {
			signal.Phase, signal.Unheld = capture.Stopping, p.Text("loop_count") == "0"
		}
	case "preToolUse":
		inspectTool(&signal, p.tool(), capture.ShellStarting)
		adapt.Watch(&signal, capture.ShellStarting, p.Text("tool_name"), p.args())
	case "postToolUse", "postToolUseFailure":
		signal.Brief = capture.BriefIfCompacted
		signal.Notice = capture.AfterCall
		inspectTool(&signal, p.tool(), capture.ShellEnded)
		adapt.Watch(&signal, capture.ShellEnded, p.Text("tool_name"), p.args())
	case "afterFileEdit":
		inspectTool(&signal, p.tool(), "")
	case "beforeSubmitPrompt", "afterAgentThought", "afterAgentResponse", "afterShellExecution", "preCompact", "sessionEnd":
	default:
		signal.Phase = capture.Ignored
		return signal, nil
	}
	if signal.Session == "" {
		return capture.Signal{}, errors.New("the Cursor hook payload has no conversation_id")
	}
	return signal, nil
}

func inspectTool(signal *capture.Signal, tool adapt.Tool, shellPhase capture.Phase) {
	switch tool.Class {
	case event.Shell:
		signal.Phase, signal.Command = shellPhase, tool.Input
		signal.Call = cmp.Or(signal.Call, capture.CommandCall(signal.Session, tool.Input))
	case event.Editing:
		signal.Paths, signal.Snapshot = tool.Paths, true
	}
}

// Respond implements [capture.Host]. A hook that could refuse an action must
// print JSON, and mindlog's neither refuses nor allows one.
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	switch {
	case reply.Hold != "":
		return adapt.Marshal(map[string]string{"followup_message": reply.Hold})
	case reply.Context != "":
		return adapt.Marshal(map[string]string{"additional_context": reply.Context})
	case signal.Event == "beforeSubmitPrompt":
		return []byte(`{"continue":true}`)
	case signal.Event == "preToolUse" || adapt.HasAnyPrefix(signal.Event, "before"):
		return []byte(`{}`)
	default:
		return nil
	}
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return &decoder{} }

// Identify implements [capture.Client]. The host tells a server its name, and
// nothing of the session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	return capture.Origin{}, strings.HasPrefix(strings.ToLower(client), "cursor") || client == "" && getenv("CURSOR_AGENT") != ""
}
