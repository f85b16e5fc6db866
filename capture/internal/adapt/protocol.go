package adapt

import (
	"cmp"
	"strconv"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Header is what the hook process reads of a payload in Claude Code's protocol,
// which most hosts follow.
type Header struct {
	Event           string `json:"hook_event_name"`
	Session         string `json:"session_id"`
	Transcript      string `json:"transcript_path"`
	Dir             string `json:"cwd"`
	Agent           string `json:"agent_id"`
	AgentTranscript string `json:"agent_transcript_path"`
	Source          string `json:"source"`
	Tool            string `json:"tool_name"`
	Call            string `json:"tool_use_id"`
	Input           Object `json:"tool_input"`
	Answer          string `json:"last_assistant_message"`
	Held            *bool  `json:"stop_hook_active"`
}

// Signal tells what the protocol itself says: all but the meaning of a tool call.
func (h *Header) Signal() capture.Signal {
	signal := capture.Signal{Event: h.Event, Session: h.Session, Dir: h.Dir, Call: h.Call}
	switch {
	case h.Event == "Stop":
		signal.Phase = capture.Stopping
		signal.Answer = h.Answer
		signal.Unheld = h.Held != nil && !*h.Held
	case h.Event == "SessionStart" && h.Source == "compact":
		signal.Brief = capture.BriefNow
	case h.Event == "SessionStart":
		signal.Brief = capture.BriefIfWanted
		if h.Agent == "" && h.Source != "resume" && h.Source != "fork" {
			signal.Notice = capture.AtStart
		}
	case h.Event == "PostToolUse" || h.Event == "PostToolUseFailure":
		signal.Notice = capture.AfterCall
	}
	return signal
}

// Respond words a reply in Claude Code's protocol.
func Respond(signal capture.Signal, reply capture.Reply) []byte {
	switch {
	case reply.Hold != "":
		// Context would hold the turn too, but only on recent versions of Claude Code.
		return Marshal(map[string]string{"decision": "block", "reason": reply.Hold})
	case reply.Context != "":
		return Marshal(map[string]map[string]string{"hookSpecificOutput": {"hookEventName": signal.Event, "additionalContext": reply.Context}})
	default:
		return nil
	}
}

// Lifecycle adds what a hook tells of the session's beginning, of an agent's answer
// and of the session's end. Key names the hook call.
func (b *Batch) Lifecycle(h *Header, key string) {
	switch {
	case h.Event == "SessionStart" && (h.Source == "resume" || h.Source == "fork"):
		b.Resumed(event.NewID(key, "resume"), h.Source == "fork")
	case h.Event == "SessionStart" && h.Source == "compact":
		b.Compacted(event.NewID(key, "compaction"), "")
	case h.Event == "Stop" || h.Event == "SubagentStop":
		held := strconv.FormatBool(h.Held != nil && *h.Held)
		b.Words(event.Said, event.NewID(h.Session, h.Agent, cmp.Or(b.Turn, key), held, h.Answer), h.Answer)
		if h.Event == "SubagentStop" {
			b.SubagentEnded(h.Answer)
		}
	case h.Event == "SessionEnd":
		b.Mark(event.SessionEnded, event.NewID(key, "end"))
	}
}

// SubagentEnded marks a promise in a subagent's last answer. The main agent's stop is
// judged as it happens, but nobody holds a subagent's.
func (b *Batch) SubagentEnded(answer string) {
	if b.Agent == "" {
		return
	}
	if promise := followthrough.PromiseSentence(answer); promise != "" {
		b.Mark(event.Promised, event.NewID(b.Session, b.Agent, "promise", promise)).Text = Short(text.OneLine(promise))
	}
}
