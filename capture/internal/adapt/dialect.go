package adapt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/store/event"
)

// Dialect is how a host that follows Claude Code's hook protocol differs from the
// others. Its methods do the work of [capture.Host].
type Dialect struct {
	// Title names the host in errors.
	Title string
	// Classes are those of the host's own tools.
	Classes map[string]event.Class
	// Read decodes a payload. Nil means that it is a Hook as it stands.
	Read func(payload []byte) (*Hook, error)
	// Result reads the response of a call. Nil means that it is the output.
	Result func(*Hook) Result
	// Task returns the task as which a command goes on after its call, if it does. It is nil for a host without such tasks.
	Task func(*Hook) string
	// ServerSeparator follows the server in an MCP tool's name, where that has no prefix.
	ServerSeparator string
	// WholeFiles means that a result has a file's old content, so no hook need read it.
	WholeFiles bool
	// SilentCompaction means that no hook follows a compaction.
	SilentCompaction bool
	// NoCallIDs means that only the transcript has them.
	NoCallIDs bool
	// UnmarkedPrompts means that a hook cannot tell a person's prompt from another
	// hook's reason for a hold, so that prompts are left to the transcript if there is one.
	UnmarkedPrompts bool
}

// Hook is a payload in the protocol.
type Hook struct {
	Header
	Timestamp   Value  `json:"timestamp"`
	Prompt      string `json:"prompt"`
	Response    Value  `json:"tool_response"`
	Error       Value  `json:"error"`
	Interrupted bool   `json:"is_interrupt"`
	Summary     string `json:"compact_summary"`

	// Transcripts are those besides the header's.
	Transcripts []string `json:"-"`
	// Running, if set, finds all that runs at a stop. Only the decoder asks, so the agent does not wait for it.
	Running func() *event.Work `json:"-"`
}

var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostCompact", "Stop", "SubagentStop", "SessionEnd",
}

func (d *Dialect) read(payload []byte) (h *Hook, err error) {
	if d.Read != nil {
		h, err = d.Read(payload)
	} else {
		h = new(Hook)
		err = Unmarshal(payload, h)
	}
	if err != nil {
		return nil, fmt.Errorf("not a hook payload of %s: %w", d.Title, err)
	}
	return h, nil
}

// Inspect implements [capture.Host].
func (d *Dialect) Inspect(payload []byte) (capture.Signal, error) {
	h, err := d.read(payload)
	if err != nil {
		return capture.Signal{}, err
	}
	signal := h.Signal()
	if h.Transcript != "" {
		signal.Transcripts = append([]string{h.Transcript}, h.Transcripts...)
	}
	if !slices.Contains(hookEvents, h.Event) {
		signal.Phase = capture.Ignored
		return signal, nil
	}
	if h.Session == "" {
		return capture.Signal{}, fmt.Errorf("the hook payload of %s names no session", d.Title)
	}

	if h.Agent != "" {
		signal.Brief = ""
	} else if d.SilentCompaction && (h.Event == "UserPromptSubmit" || h.Event == "PostToolUse") {
		signal.Brief = capture.BriefIfCompacted
	}
	if h.Tool != "" {
		d.inspectTool(h, &signal)
	}
	return signal, nil
}

func (d *Dialect) inspectTool(h *Hook, signal *capture.Signal) {
	signal.Call = h.callKey()
	phase := capture.ShellEnded
	if h.Event == "PreToolUse" {
		phase = capture.ShellStarting
	}

	switch d.Classes[h.Tool] {
	case "":
		Watch(signal, phase, d.mcpName(h.Tool), h.Input)
	case event.Shell:
		signal.Phase = phase
		signal.Command = h.Input.Text("command")
		if h.Call == "" {
			signal.Call = capture.CommandCall(h.Session, signal.Command)
		}
		signal.Task = d.taskOf(h)
	case event.Editing:
		signal.Paths = d.Describe(h.Tool, h.Input, h.Dir).Paths
		signal.Snapshot = !d.WholeFiles
	}
}

func (d *Dialect) taskOf(h *Hook) string {
	if d.Task == nil || h.Event != "PostToolUse" || d.Classes[h.Tool] != event.Shell {
		return ""
	}
	return d.Task(h)
}

// mcpName spells the name of an MCP tool as Watch knows it.
func (d *Dialect) mcpName(tool string) string {
	if server, name, found := strings.Cut(tool, d.ServerSeparator); found && d.ServerSeparator != "" {
		return "mcp__" + server + "__" + name
	}
	return tool
}

// callKey is the same for the two hooks around a call.
func (h *Hook) callKey() string {
	if h.Call != "" {
		return h.Agent + h.Call
	}
	return event.NewID(h.Session, h.Agent, h.Tool, h.Input.Plain())
}

// NewDecoder implements [capture.Host].
func (d *Dialect) NewDecoder() capture.Decoder {
	return &hookDecoder{dialect: d, open: map[string]*startedCall{}}
}

type hookDecoder struct {
	Batch
	dialect *Dialect
	repeats Repeats
	open    map[string]*startedCall
}

// startedCall has had the hook before it, and not yet the one after.
type startedCall struct {
	at     time.Time
	paths  []string
	before []capture.File
}

// Pending reports whether a file has been read before an edit, but not after.
func (d *hookDecoder) Pending() bool {
	for _, started := range d.open {
		if started.before != nil {
			return true
		}
	}
	return false
}

func (d *hookDecoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	h, err := d.dialect.read(delivery.Payload)
	if err != nil {
		return nil, err
	}
	d.Batch = Batch{Session: h.Session, Agent: h.Agent, Dir: cmp.Or(h.Dir, delivery.Signal.Dir), At: h.Timestamp.Time(delivery.At)}
	key := d.repeats.Key(delivery)
	if h.Timestamp != nil { // every hook of one event is given the same
		key = event.NewID(string(delivery.Payload))
	}

	switch h.Event {
	case "SessionStart":
		if h.Source == "resume" || h.Source == "fork" {
			d.Resumed(key, h.Source == "fork")
		}
		if h.Source == "compact" && h.Summary != "" {
			d.Compacted(key, h.Summary)
		}
	case "PostCompact":
		d.Compacted(key, h.Summary)
	case "UserPromptSubmit":
		if !d.dialect.UnmarkedPrompts || !slices.ContainsFunc(delivery.Signal.Transcripts, wiring.Exists) {
			d.Prompt(key, h.Prompt)
		}
	case "PreToolUse":
		d.started(h, delivery)
	case "PostToolUse", "PostToolUseFailure":
		d.ended(h, key, delivery)
	case "SubagentStop":
		d.Words(event.Said, key, h.Answer)
		d.SubagentEnded(h.Answer)
	case "Stop":
		clear(d.open)
		d.Words(event.Said, event.NewID(key, "answer"), h.Answer)
		mark := d.Mark(event.TurnEnded, key)
		if h.Running != nil {
			mark.Work = h.Running()
		}
	case "SessionEnd":
		clear(d.open)
		d.Mark(event.SessionEnded, key)
	}
	return d.Take(), nil
}

// started notes a call. Of two that edit one file at the same time, the readings
// of the file could show both changes, so neither has any.
func (d *hookDecoder) started(h *Hook, delivery *capture.Delivery) {
	delete(d.open, h.callKey())
	call := &startedCall{at: d.At, paths: delivery.Signal.Paths, before: delivery.Files}
	for _, other := range d.open {
		if slices.ContainsFunc(other.paths, func(path string) bool { return slices.Contains(call.paths, path) }) {
			other.before = nil
			call.before = nil
		}
	}
	d.open[h.callKey()] = call
}

func (d *hookDecoder) ended(h *Hook, key string, delivery *capture.Delivery) {
	started := cmp.Or(d.open[h.callKey()], &startedCall{at: d.At})
	delete(d.open, h.callKey())

	result := Result{Output: h.Response.Content()}
	if d.dialect.Result != nil {
		result = d.dialect.Result(h)
	}
	switch {
	case h.Interrupted:
		result.Status = event.Interrupted
	case h.Event == "PostToolUseFailure":
		result.Status = event.Failed
	}
	result.Output = cmp.Or(result.Output, h.Error.Text())

	call := d.dialect.NewCall(&d.Batch, key, h.Call, h.Tool, h.Input)
	if task := d.dialect.taskOf(h); task != "" {
		result.Work = Started(task, "shell", call.Target)
	}
	d.Start(call.Call).At = started.at
	d.conclude(call, result, started.before, delivery.Files)
	d.Edited(call.Call, delivery.Changes...)
}

// Prompt adds a message in the user's role: a person's, or a subagent's task.
func (b *Batch) Prompt(id, text string) {
	text = strings.TrimSpace(text)
	switch {
	case text == "" || strings.HasPrefix(text, capture.Marker):
	case b.Agent != "":
		b.Woke(event.Delegated, id, text)
	default:
		b.Words(event.Heard, id, text)
	}
}
