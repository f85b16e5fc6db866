package gemini

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type payload struct {
	header
	Timestamp string       `json:"timestamp"`
	Source    string       `json:"source"`
	Prompt    string       `json:"prompt"`
	Response  adapt.Object `json:"tool_response"`
}

type decoder struct {
	adapt.Batch
	// replies is what the turn had said at its last stop, which was held.
	replies string
}

// Pending is false: every payload stands alone.
func (*decoder) Pending() bool { return false }

func (d *decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	var p payload
	if err := adapt.Unmarshal(delivery.Payload, &p); err != nil {
		return nil, fmt.Errorf("not a Gemini CLI hook payload: %w", err)
	}
	d.Batch = adapt.Batch{Session: p.Session, Dir: cmp.Or(p.Dir, delivery.Signal.Dir), At: adapt.Time(p.Timestamp, delivery.At)}
	// Every hook of one event is given the same timestamp.
	id := event.NewID(p.Session, p.Event, cmp.Or(p.Timestamp, delivery.ID), p.Prompt, p.Tool, p.Input.Plain())
	switch p.Event {
	case "SessionStart":
		if p.Source == "resume" {
			d.Resumed(id, false)
		}
	case "BeforeAgent":
		input(&d.Batch, id, p.Prompt)
	case "AfterTool":
		r := result{shown: p.Response.Get("llmContent").Content(), display: p.Response.Get("returnDisplay"), status: event.Completed}
		if failure := p.Response.Get("error"); failure != nil {
			r.status, r.shown = event.Failed, cmp.Or(r.shown, failure.Object().Text("message"))
		}
		call := newCall(id, "", p.Tool, p.Input, d.Dir)
		ran(&d.Batch, call, p.Input, r)
		d.Edited(call, delivery.Changes...)
	case "AfterAgent":
		// The session file has the answer already, and exactly.
		if _, err := os.Stat(p.Transcript); err != nil || filepath.Ext(p.Transcript) != ".jsonl" {
			d.Words(event.Said, event.NewID(id, "said"), lastReply(cmp.Or(strings.TrimPrefix(p.Replies, d.replies+"\n"), p.Replies)))
		}
		d.replies = p.Replies
		d.Mark(event.TurnEnded, id)
	case "SessionEnd":
		d.Mark(event.SessionEnded, id)
	}
	return d.Take(), nil
}

// input reports a message in the user's role, without the host's additions.
func input(b *adapt.Batch, id, text string) {
	text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
	text = adapt.Unwrap(text, func(tag string) bool {
		return tag == "hook_context" || tag == "session_context" || tag == "system_note"
	})
	command, isShell := strings.CutPrefix(text, "I ran the following shell command:\n```sh\n")
	switch {
	case text == "" || adapt.HasAnyPrefix(text, capture.Marker, "System: Please continue.", "System: Potential loop detected",
		"<hook_context", "<session_context", "<state_snapshot", "This is the Gemini CLI. We are setting up"):
	case b.Agent != "":
		b.Woke(event.Delegated, id, text)
	case isShell:
		command, _, _ = strings.Cut(command, "\n```")
		b.Words(event.Heard, id, "!"+command)
	default:
		b.Words(event.Heard, id, text)
	}
}
