package testbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/render"
)

// Object is a JSON object.
type Object = map[string]any

// Session stands in for Claude Code: it changes real files, runs the real hook
// and writes a transcript. As in the real host, a tool's result and the final
// reply reach the transcript only after their hook has returned.
type Session struct {
	box *Box
	ID  string
	// Dir is the agent's working directory.
	Dir        string
	Transcript string
	// NoHooks makes the session write only its transcript, for an import.
	NoHooks bool
	// Timed, if set, hears how long each hook took.
	Timed func(event, tool string, took time.Duration)
	// Told is each context that a hook has given the agent.
	Told []string

	prompt, agent string
}

// Session starts a session in dir.
func (b *Box) Session(dir string) *Session {
	b.T.Helper()
	s := b.PastSession(dir)
	s.NoHooks = false
	s.Hook("SessionStart", Object{"source": "startup"})
	return s
}

// PastSession starts a session that runs no hook.
func (b *Box) PastSession(dir string) *Session {
	id := uuid()
	return &Session{box: b, ID: id, Dir: dir, NoHooks: true,
		Transcript: filepath.Join(b.Home, ".claude", "projects", strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(dir), id+".jsonl")}
}

func uuid() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (b *Box) encode(value any) string {
	b.T.Helper()
	encoded, err := render.JSON(value)
	if err != nil {
		b.T.Fatal(err)
	}
	return string(encoded)
}

// Hook fires a hook, and returns the context or the nudge in its reply.
func (s *Session) Hook(event string, fields Object) string {
	s.box.T.Helper()
	if s.NoHooks {
		return ""
	}
	payload := Object{"session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Dir, "hook_event_name": event}
	if s.prompt != "" {
		payload["prompt_id"] = s.prompt
	}
	if s.agent != "" {
		payload["agent_id"], payload["agent_type"] = s.agent, "general-purpose"
	}
	maps.Copy(payload, fields)
	stdin, began := s.box.encode(payload), time.Now()
	result := s.box.Try(s.Dir, stdin, "hook", "claude-code")
	if tool, _ := fields["tool_name"].(string); s.Timed != nil {
		s.Timed(event, tool, time.Since(began))
	}
	var reply struct {
		Reason   string `json:"reason"`
		Specific struct {
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	if result.Code != 0 || result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &reply) != nil {
		s.box.T.Errorf("the %s hook gave %+v", event, result)
	}
	if reply.Specific.Context != "" {
		s.Told = append(s.Told, reply.Specific.Context)
	}
	return reply.Reason + reply.Specific.Context
}

func (s *Session) file() string {
	if s.agent == "" {
		return s.Transcript
	}
	return filepath.Join(strings.TrimSuffix(s.Transcript, ".jsonl"), "subagents", "agent-"+s.agent+".jsonl")
}

// Log appends a message to the transcript.
func (s *Session) Log(role string, content any, fields Object) {
	s.box.T.Helper()
	message := Object{"role": role, "content": content}
	record := Object{"type": role, "message": message, "uuid": uuid(), "parentUuid": nil, "isSidechain": s.agent != "", "cwd": s.Dir,
		"sessionId": s.ID, "version": "2.1.328", "timestamp": time.Now().UTC().Format("2006-01-02T15:04:05.000Z")}
	if role == "assistant" {
		message["model"] = "test-model"
	} else {
		record["promptId"] = s.prompt
	}
	if s.agent != "" {
		record["agentId"] = s.agent
	}
	maps.Copy(record, fields)
	err := os.MkdirAll(filepath.Dir(s.file()), 0o755)
	file, openErr := os.OpenFile(s.file(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	_, writeErr := file.WriteString(s.box.encode(record) + "\n")
	if err := errors.Join(err, openErr, writeErr, file.Close()); err != nil {
		s.box.T.Error(err)
	}
}

// Prompt is a person typing.
func (s *Session) Prompt(text string) *Session {
	s.box.T.Helper()
	s.prompt = uuid()
	s.Hook("UserPromptSubmit", Object{"prompt": text})
	s.Log("user", text, Object{"origin": Object{"kind": "human"}})
	return s
}

// Think writes a block of reasoning.
func (s *Session) Think(text string) *Session {
	s.Log("assistant", []Object{{"type": "thinking", "thinking": text}}, nil)
	return s
}

// Say writes a block of text.
func (s *Session) Say(text string) *Session {
	s.Log("assistant", []Object{{"type": "text", "text": text}}, nil)
	return s
}

// Stop ends the turn with an answer and with the given background tasks
// running. It returns the nudge, if the hook holds the turn.
func (s *Session) Stop(answer string, running ...Object) string {
	s.box.T.Helper()
	nudge := s.Hook("Stop", Object{"stop_hook_active": false, "last_assistant_message": answer, "background_tasks": running, "session_crons": []Object{}})
	if s.Say(answer); nudge != "" {
		s.Log("user", "Stop hook feedback:\n"+nudge, Object{"isMeta": true})
	}
	return nudge
}

// Compact compacts the context, and returns what the hook gives back.
func (s *Session) Compact() string {
	s.box.T.Helper()
	s.Hook("PreCompact", Object{"trigger": "auto"})
	return s.Hook("SessionStart", Object{"source": "compact"})
}

// Subagent has a subagent do work on a task.
func (s *Session) Subagent(task string, work func()) {
	s.box.T.Helper()
	input := Object{"description": "Helper", "prompt": task, "subagent_type": "general-purpose"}
	call := s.Begin("Agent", input)
	s.agent = "a" + strings.ToLower(rand.Text()[:16])
	s.Hook("SubagentStart", nil)
	s.Log("user", task, nil)
	work()
	s.Hook("SubagentStop", Object{"agent_transcript_path": s.file(), "last_assistant_message": "Done."})
	s.Say("Done.")
	agent := s.agent
	s.agent = ""
	s.Finish(call, "Agent", input, Object{"status": "completed", "agentId": agent}, "Done.", false)
}
