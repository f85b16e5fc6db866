package qwen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// record is one line of a chat file.
type record struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	Parent    string `json:"parentUuid"`
	Session   string `json:"sessionId"`
	Agent     string `json:"agentId"`
	Timestamp string `json:"timestamp"`
	Dir       string `json:"cwd"`
	Branch    string `json:"gitBranch"`
	Version   string `json:"version"`
	Model     string `json:"model"`
	// Provenance says whose words a user record holds. Older versions do not say.
	Provenance string `json:"provenance"`
	Fork       struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`

	Message struct {
		Parts []adapt.Object `json:"parts"`
	} `json:"message"`
	Payload adapt.Object `json:"systemPayload"`
	Result  adapt.Object `json:"toolCallResult"`
}

type reader struct {
	adapt.Batch
	calls adapt.Calls
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec record
	if err := adapt.Unmarshal(data, &rec); err != nil {
		return nil, fmt.Errorf("not a Qwen Code record: %w", err)
	}
	// A fork's copy of a record belongs to the session that it was copied from.
	r.Session = cmp.Or(rec.Fork.Session, rec.Session, r.Session)
	r.Agent = rec.Agent
	r.Dir = cmp.Or(rec.Dir, r.Dir)
	r.Model = cmp.Or(rec.Model, r.Model)
	r.Branch = cmp.Or(rec.Branch, r.Branch)
	r.Version = cmp.Or(rec.Version, r.Version)
	r.At = adapt.Time(rec.Timestamp, r.At)
	id := event.NewID(rec.UUID, rec.Timestamp)

	switch rec.Type {
	case "user":
		r.user(id, &rec)
	case "assistant":
		r.assistant(id, rec.Message.Parts)
	case "tool_result":
		r.results(&rec)
	case "system":
		r.system(id, &rec)
	default:
		r.NoteUnknown(rec.Type)
	}
	return r.Take(), nil
}

func (r *reader) user(id string, rec *record) {
	text := rec.Payload.Text("displayText")
	if text == "" && len(rec.Message.Parts) > 0 {
		text = rec.Message.Parts[0].Text("text") // later parts are files' bodies and hooks' context
	}

	switch {
	case rec.Subtype == "notification":
		r.Woke(event.TaskFinished, id, text)
	case rec.Subtype == "mid_turn_user_message" && r.Agent == "":
		r.Prompt(id, text)
		r.Amend(event.Heard, func(e *event.Event) { e.Cause = event.Interjected })
	case r.Agent == "" && (rec.Subtype == "cron" || cmp.Or(rec.Provenance, "real_user") != "real_user"):
		r.Woke("", id, text)
	default:
		r.Prompt(id, text)
		r.Amend(event.Heard, func(e *event.Event) { e.Parent = rec.Parent })
	}
}

func (r *reader) assistant(id string, parts []adapt.Object) {
	for i, part := range parts {
		place := event.NewID(id, strconv.Itoa(i))
		call := part.Get("functionCall").Object()
		switch {
		case call != nil:
			name := call.Text("name")
			args := call.Get("args").Object()
			if name == "tool_call" { // the way to a tool that is not always loaded
				name = cmp.Or(args.Text("name"), name)
				args = args.Get("arguments").Args()
			}
			r.calls.Begin(&r.Batch, dialect.NewCall(&r.Batch, place, call.Text("id"), name, args))
		case part.Get("thought").True():
			r.Words(event.Thought, place, part.Text("text"))
		case part.Get("text") != nil:
			r.Words(event.Said, place, part.Text("text"))
		case len(part) > 0 && part.Get("thoughtSignature", "inlineData", "fileData") == nil:
			r.NoteUnknown("part/" + part[0].Name)
		}
	}
}

func (r *reader) results(rec *record) {
	for _, part := range rec.Message.Parts {
		answer := part.Get("functionResponse").Object()
		call, found := r.calls.End(&r.Batch, answer.Text("id"))
		if answer == nil || !found {
			continue
		}

		response := answer.Get("response").Object()
		result := resultOf(call.Name, response.Text("output", "error"), rec.Result.Get("resultDisplay"))
		switch {
		case rec.Result.Text("status") == "cancelled" || strings.HasPrefix(response.Text("error"), "[Operation Cancelled]"):
			result.Status = event.Interrupted
		case rec.Result.Text("status") == "error" || response.Get("error") != nil:
			result.Status = event.Failed
		}
		r.Conclude(call, result)
	}
}

func (r *reader) system(id string, rec *record) {
	switch rec.Subtype {
	case "chat_compression":
		// The rest of the new history repeats old parts.
		var summary string
		if history := rec.Payload.Get("compressedHistory").List(); len(history) > 0 {
			summary = history[0].Object().Get("parts").Content()
		}
		r.Compacted(id, summaryIn(summary))
	case "custom_title":
		r.Titled(rec.Payload.Text("customTitle"))
	case "slash_command", "at_command", "ui_telemetry", "background_task_completed", "parent_session", "rewind",
		"attribution_snapshot", "file_history_snapshot", "branch_checkpoint", "omni_recall", "turn_result", "user_text_elements":
	default:
		if !adapt.HasAnyPrefix(rec.Subtype, "agent_", "session_", "goal_", "managed_") {
			r.NoteUnknown("system/" + rec.Subtype)
		}
	}
}
