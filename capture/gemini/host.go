// Package gemini adapts the hooks and session files of Gemini CLI.
//
// Start at [Host], whose NewReader reads a session file.
package gemini

import (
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

// Host is Gemini CLI. It implements [capture.Archive].
type Host struct{}

// Name returns "gemini".
func (Host) Name() string { return "gemini" }

// header is the part of a payload that the hook process reads.
type header struct {
	adapt.Header
	// Replies is all that the agent has said in the turn.
	Replies string `json:"prompt_response"`
}

// Inspect implements [capture.Host].
func (Host) Inspect(payload []byte) (capture.Signal, error) {
	var h header
	if err := adapt.Unmarshal(payload, &h); err != nil {
		return capture.Signal{}, fmt.Errorf("not a Gemini CLI hook payload: %w", err)
	}
	signal := capture.Signal{Event: h.Event, Session: h.Session, Dir: h.Dir}
	switch class := classes[h.Tool]; {
	case h.Event == "SessionStart" || h.Event == "SessionEnd":
		// No brief: context given at the start joins the first prompt, and the
		// host drops such a prompt from the history when it resumes.
	case h.Event == "BeforeAgent":
		signal.Brief = capture.BriefIfCompacted
		signal.Notice = capture.AtStart
	case h.Event == "AfterAgent":
		signal.Phase, signal.Answer = capture.Stopping, finalAnswer(h.Transcript, h.Replies)
	case h.Event == "BeforeTool" && class == event.Shell:
		signal.Phase = capture.ShellStarting
	case h.Event == "BeforeTool" && adapt.Watch(&signal, capture.ShellStarting, h.Tool, h.Input):
	case h.Event == "AfterTool":
		signal.Brief = capture.BriefIfCompacted
		signal.Notice = capture.AfterCall
		adapt.Watch(&signal, capture.ShellEnded, h.Tool, h.Input)
		if class == event.Shell {
			signal.Phase = capture.ShellEnded
		} else if file := adapt.FileOf(h.Input); class == event.Editing && file != "" {
			signal.Paths = []string{paths.Join(h.Dir, file)}
		}
	default:
		signal.Phase = capture.Ignored
		return signal, nil
	}
	if h.Session == "" {
		return capture.Signal{}, errors.New("the Gemini CLI hook payload has no session_id")
	}
	if classes[h.Tool] == event.Shell {
		signal.Command = h.Input.Text("command")
		signal.Call = capture.CommandCall(h.Session, signal.Command) // the host gives hooks no call id
	}
	signal.Transcripts = h.transcripts()
	return signal, nil
}

func (h *header) transcripts() []string {
	if h.Transcript == "" {
		return nil
	}
	paths := []string{h.Transcript}
	if strings.ContainsAny(h.Session, `/\.`) {
		return paths
	}
	folder := filepath.Join(filepath.Dir(h.Transcript), h.Session)
	subagents, _ := os.ReadDir(folder) // most sessions have none
	for _, file := range subagents {
		if filepath.Ext(file.Name()) == ".jsonl" {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder { return &decoder{} }

// Folders implements [capture.Archive]. It lists each project's chats, since the
// folders around them hold other JSON.
func (Host) Folders(home string, getenv func(string) string) []string {
	home = cmp.Or(getenv("GEMINI_CLI_HOME"), home)
	// Its sandbox on macOS may write only to the second.
	return append(adapt.Below(home, ".gemini/tmp/*/chats"), adapt.Below(home, ".cache/.gemini/tmp/*/chats")...)
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	return fields.Get("sessionId") != nil && fields.Get("projectHash") != nil || fields.Get("$set") != nil || fields.Text("type") == "gemini"
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader { return newReader(path) }

// Identify implements [capture.Client]. The host tells a server its name, and
// nothing of the session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	return capture.Origin{Likely: getenv("GEMINI_SESSION_ID")}, client == "gemini-cli-mcp-client" || client == "" && getenv("GEMINI_CLI") != ""
}
