package copilot

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// record is one line of an event file.
type record struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Timestamp string       `json:"timestamp"`
	Agent     string       `json:"agentId"`
	Data      adapt.Object `json:"data"`
}

type reader struct {
	adapt.Batch
	calls adapt.Calls
	// held is the reason that a hook gave for holding a stop. It comes back as an unmarked prompt.
	held string
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec record
	if err := adapt.Unmarshal(data, &rec); err != nil {
		return nil, fmt.Errorf("not a Copilot CLI event: %w", err)
	}
	r.Agent = rec.Agent
	r.At = adapt.Time(rec.Timestamp, r.At)
	id := event.NewID(rec.ID, rec.Timestamp)

	switch p := rec.Data; rec.Type {
	case "session.start", "session.resume", "session.context_changed":
		r.Session = cmp.Or(p.Text("sessionId"), r.Session)
		r.Dir = cmp.Or(p.Get("context").Object().Text("cwd"), p.Text("cwd"), r.Dir)
		r.Version = cmp.Or(p.Text("copilotVersion"), r.Version)
		r.Branch = cmp.Or(p.Get("context").Object().Text("branch"), p.Text("branch"))
		if rec.Type == "session.resume" {
			r.Resumed(id, false)
		}
	case "session.title_changed":
		r.Titled(p.Text("title"))
	case "session.compaction_complete":
		if p.Get("success").True() {
			r.Compacted(id, p.Text("summaryContent"))
		}
	case "hook.end":
		if p.Text("hookType") == "agentStop" && rec.Agent == "" {
			r.held = strings.TrimSpace(p.Get("output").Object().Text("reason"))
		}
	case "user.message":
		r.user(id, p)
	case "system.notification":
		r.notified(id, p)
	case "assistant.message":
		r.Model = cmp.Or(p.Text("model"), r.Model)
		r.Words(event.Thought, event.NewID(id, "thought"), p.Text("reasoningText"))
		r.Words(event.Said, id, p.Text("content"))
	case "tool.execution_start":
		args := p.Get("arguments").Args()
		call := dialect.NewCall(&r.Batch, id, p.Text("toolCallId"), p.Text("toolName"), args)
		call.Task = args.Text("shellId")
		r.calls.Begin(&r.Batch, call)
	case "tool.execution_complete":
		r.result(p)
	case "subagent.started":
		r.Agent = ""
		r.Work(id, adapt.Started(rec.Agent, "subagent", p.Text("agentDescription")))
	case "subagent.completed", "subagent.failed":
		r.Agent = ""
		r.Work(id, adapt.Ended(rec.Agent))
	case "abort", "system.message", "assistant.turn_start", "assistant.turn_end", "assistant.reasoning", "tool.user_requested":
	default:
		if !adapt.HasAnyPrefix(rec.Type, "session.", "hook.", "subagent.", "permission.", "skill.") {
			r.NoteUnknown(rec.Type)
		}
	}
	return r.Take(), nil
}

func (r *reader) user(id string, p adapt.Object) {
	text := strings.TrimSpace(p.Text("content"))
	switch {
	case r.Agent != "":
		r.Prompt(id, text)
	case adapt.Own(r.held) && text == r.held, p.Get("isAutopilotContinuation").True():
	case text == r.held:
		r.Woke(event.HookFeedback, id, text)
	case cmp.Or(p.Text("source"), "user") == "user":
		r.Prompt(id, text)
	}
}

// notified reports the end of a background command or agent.
func (r *reader) notified(id string, p adapt.Object) {
	text := cmp.Or(adapt.Element(p.Text("content"), "system_notification"), p.Text("content"))
	if task := p.Get("kind").Object().Text("shellId", "agentId"); task != "" {
		r.Woke(event.TaskFinished, id, text).Work = adapt.Ended(task)
	}
}

func (r *reader) result(p adapt.Object) {
	call, found := r.calls.End(&r.Batch, p.Text("toolCallId"))
	if !found {
		return
	}

	told := p.Get("result").Object()
	content := told.Text("content")
	result := resultOf(call.Name, call.Task, content)
	failure := p.Get("error").Object()
	shell := runningShell(content)
	switch {
	case failure.Text("code") == "rejected" || failure.Text("code") == "denied":
		result = adapt.Result{Status: event.Interrupted, Output: failure.Text("message")}
	case !p.Get("success").True():
		result = adapt.Result{Status: event.Failed, Output: failure.Text("message")}
	case call.Class == event.Shell && shell != "":
		result.Work = adapt.Started(shell, "shell", call.Target)
	case call.Name == "edit" && len(call.Paths) == 1:
		if hunks := hunksOf(told.Text("detailedContent")); hunks != nil {
			result.Edits = []event.Edit{{Op: event.Modify, Path: call.Paths[0], Hunks: hunks}}
		}
	}
	r.Conclude(call, result)
}

// hunksOf reads the host's diff, which ends a file with a blank line that it does not have.
func hunksOf(diff string) []event.Hunk { return adapt.Unified(strings.TrimSuffix(diff, "\n \n")) }
