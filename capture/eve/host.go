// Package eve adapts the hooks of the eve agent framework. eve 0.84 renamed their
// events. The former ones are read too, but they only observe: they can neither
// hold a turn nor add to its context.
//
// Start at [Host], whose NewDecoder reads the payloads.
package eve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Host is eve. A payload is a hook's two arguments, as {"event": …, "ctx": …}, with
// what mindlog's hook file has looked up for it.
type Host struct{}

// Name returns "eve".
func (Host) Name() string { return "eve" }

type payload struct {
	Event struct {
		Type  string       `json:"type"`
		Data  adapt.Object `json:"data"`
		Scope adapt.Object `json:"scope"`
		// Meta is only in the former events.
		Meta struct {
			ID string `json:"id"`
			At string `json:"at"`
		} `json:"meta"`
	} `json:"event"`
	Context struct {
		Session struct {
			ID     string       `json:"id"`
			Parent adapt.Object `json:"parent"`
		} `json:"session"`
		Now string `json:"now"`
	} `json:"ctx"`

	Model string `json:"model"`
	// Source says who sent a message.
	Source adapt.Object `json:"source"`
	Call   struct {
		Name  string       `json:"name"`
		Input adapt.Object `json:"input"`
	} `json:"call"`
	// Host is the working folder of an agent that has a HostSandbox, and Sandbox that of a call in any sandbox.
	Host    string   `json:"host"`
	Sandbox string   `json:"sandbox"`
	File    readings `json:"file"`
	Answer  string   `json:"answer"`
	// Holds means that this eve can go on with a turn that has ended.
	Holds bool `json:"holds"`
}

var events = []string{
	"session.started", "delivery.consumed", "content.completed", "call.started", "call.settled", "context.settled", "turn.settled", "session.ended",
}

func parse(data []byte) (*payload, error) {
	var p payload
	if err := adapt.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("not an eve hook payload: %w", err)
	}

	for i, arg := range p.Call.Input {
		if p.Call.Name == "edit_file" && arg.Name == "path" { // it takes a path as one is mentioned
			p.Call.Input[i].Value = adapt.Marshal(strings.TrimPrefix(arg.Value.Text(), "@"))
		}
	}
	return &p, nil
}

// session is the root's for a subagent, whose own session is its agent id.
func (p *payload) session() (session, agent string) {
	own := p.Context.Session
	if root := own.Parent.Text("rootSessionId", "sessionId"); root != "" {
		return root, own.ID
	}
	return cmp.Or(own.ID, p.Event.Data.Text("sessionId")), ""
}

func (p *payload) completed() bool { return p.Event.Data.Text("outcome") == "completed" }

func (p *payload) compacted() bool { return p.Event.Data.Text("kind") == "compaction" && p.completed() }

// Inspect implements [capture.Host].
func (Host) Inspect(data []byte) (capture.Signal, error) {
	p, err := parse(data)
	if err != nil {
		return capture.Signal{}, err
	}
	session, agent := p.session()
	signal := capture.Signal{Event: p.Event.Type, Session: session, Dir: p.folderHere()}
	if !slices.Contains(events, signal.Event) && !slices.Contains(formerEvents, signal.Event) {
		signal.Phase = capture.Ignored
		return signal, nil
	}
	if session == "" {
		return capture.Signal{}, errors.New("the eve hook payload has no ctx.session.id")
	}

	switch {
	case signal.Event == "call.started" || signal.Event == "call.settled":
		inspectCall(p, &signal)
	case agent != "":
	case signal.Event == "session.started" && p.Context.Now != "": // the former event of that name reads no reply
		signal.Brief = capture.BriefIfWanted
		signal.Notice = capture.AtStart
	case signal.Event == "context.settled" && p.compacted():
		signal.Brief = capture.BriefNow
	case signal.Event == "turn.settled" && p.completed() && p.Holds:
		signal.Phase = capture.Stopping
		signal.Answer = p.Answer
	}
	return signal, nil
}

func inspectCall(p *payload, signal *capture.Signal) {
	signal.Call = p.Event.Data.Text("callId")
	phase := capture.ShellStarting
	if p.Event.Type == "call.settled" {
		phase = capture.ShellEnded
		signal.Notice = capture.AfterCall
	}

	switch classes[p.Call.Name] {
	case event.Editing:
		if file := adapt.FileOf(p.Call.Input); file != "" {
			signal.Paths = []string{paths.Shorten(cmp.Or(p.Sandbox, workspace), file)}
		}
	case event.Shell:
		signal.Command = p.Call.Input.Text("command")
		if signal.Dir != "" {
			signal.Phase = phase
		}
	}
}

// Respond implements [capture.Host].
func (Host) Respond(signal capture.Signal, reply capture.Reply) []byte {
	return adapt.Respond(signal, reply)
}

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder {
	return &decoder{calls: map[string]*call{}, steps: map[string]step{}, files: map[string]string{}}
}
