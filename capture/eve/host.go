// Package eve adapts the hooks of the eve agent framework. They only observe:
// they can neither hold a turn nor add to its context.
//
// Start at [Host], whose NewDecoder reads the payloads.
package eve

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// Host is eve. A payload is a hook's two arguments, as {"event": …, "ctx": …}.
type Host struct{}

// Name returns "eve".
func (Host) Name() string { return "eve" }

type payload struct {
	Event struct {
		Type string       `json:"type"`
		Data adapt.Object `json:"data"`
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
	} `json:"ctx"`
}

func parse(data []byte) (*payload, error) {
	var p payload
	if err := adapt.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("not an eve hook payload: %w", err)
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

// Inspect implements [capture.Host].
func (Host) Inspect(data []byte) (capture.Signal, error) {
	p, err := parse(data)
	if err != nil {
		return capture.Signal{}, err
	}
	signal := capture.Signal{Event: p.Event.Type}
	signal.Session, _ = p.session()
	switch p.Event.Type {
	case "message.received", "reasoning.completed", "message.completed", "actions.requested", "action.result", "compaction.completed",
		"turn.completed", "turn.failed", "turn.cancelled", "session.completed", "session.failed":
		if signal.Session == "" {
			return capture.Signal{}, errors.New("the eve hook payload has no ctx.session.id")
		}
	default:
		signal.Phase = capture.Ignored
	}
	return signal, nil
}

// Respond implements [capture.Host]. eve reads no reply.
func (Host) Respond(capture.Signal, capture.Reply) []byte { return nil }

// NewDecoder implements [capture.Host].
func (Host) NewDecoder() capture.Decoder {
	return &decoder{calls: map[string]*call{}, steps: map[string]step{}, files: map[string]string{}}
}
