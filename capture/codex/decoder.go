package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type payload struct {
	adapt.Header
	Turn      string      `json:"turn_id"`
	Model     string      `json:"model"`
	AgentType string      `json:"agent_type"`
	Prompt    string      `json:"prompt"`
	Response  adapt.Value `json:"tool_response"`
}

type decoder struct {
	adapt.Batch
	repeats adapt.Repeats
	open    []openCall
}

// openCall has had its PreToolUse, and no PostToolUse yet.
type openCall struct {
	adapt.Call
	agent  string
	before []capture.File
}

// Pending reports whether a patch's files have been read before it, but not after.
func (d *decoder) Pending() bool {
	return slices.ContainsFunc(d.open, func(c openCall) bool { return c.before != nil })
}

func (d *decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	var p payload
	if err := adapt.Unmarshal(delivery.Payload, &p); err != nil {
		return nil, fmt.Errorf("not a Codex hook payload: %w", err)
	}
	d.Batch = adapt.Batch{Session: p.Session, Agent: p.Agent, Turn: p.Turn, Model: p.Model, Dir: cmp.Or(p.Dir, delivery.Signal.Dir), At: delivery.At}
	key := d.repeats.Key(delivery)
	d.Lifecycle(&p.Header, key)
	switch p.Event {
	case "UserPromptSubmit":
		input(&d.Batch, event.NewID(p.Session, cmp.Or(p.Turn, key), "prompt", p.Prompt), typed(p.Prompt))
	case "PreToolUse", "PostToolUse":
		d.tool(&p, delivery)
	case "SubagentStart":
		d.Agent = ""
		d.Work(event.NewID(key, "work"), adapt.Started(p.Agent, "subagent", p.AgentType))
	case "Stop", "SubagentStop":
		d.abandon(p.Agent)
		d.Agent = ""
		if p.Event == "Stop" {
			d.Mark(event.TurnEnded, event.NewID(key, "stop"))
		} else {
			d.Work(event.NewID(key, "work"), adapt.Ended(p.Agent))
		}
	case "Interrupt":
		for _, c := range d.abandon(p.Agent) {
			if c.Class != event.Editing {
				d.Finish(c.Call, event.Interrupted, "")
			}
		}
	case "SessionEnd":
		d.open = nil
	}
	return d.Take(), nil
}

// abandon forgets an agent's open calls. No hook follows a call that failed or
// that goes on in the background, so only the rollout can say how those ended.
func (d *decoder) abandon(agent string) (abandoned []openCall) {
	d.open = slices.DeleteFunc(d.open, func(c openCall) bool {
		if c.agent == agent {
			abandoned = append(abandoned, c)
		}
		return c.agent == agent
	})
	return abandoned
}

func (d *decoder) tool(p *payload, delivery *capture.Delivery) {
	t := describe(strings.TrimPrefix(p.Tool, "collaboration"), p.Input, d.Dir)
	call := adapt.Call{ID: callID(p.Session, cmp.Or(p.Call, delivery.ID)), HostID: p.Call, Tool: t.Tool}
	plain := call
	if strings.HasPrefix(p.Call, "exec-") {
		call.Echo = scriptEcho(t)
	}
	var before []capture.File
	if i := slices.IndexFunc(d.open, func(c openCall) bool { return c.ID == call.ID }); i >= 0 {
		before = d.open[i].before
		d.open = slices.Delete(d.open, i, i+1)
	}
	if p.Event == "PreToolUse" {
		d.Start(call)
		d.open = append(d.open, openCall{call, p.Agent, delivery.Files})
		return
	}

	// A command's exit code is only in the rollout, whose status prevails.
	o := outcome{status: event.Completed, output: p.Response.Text()}
	switch {
	case !p.Response.IsString():
		o = mcpOutput(p.Response.Object())
	case t.Name != shellTool || adapt.HasAnyPrefix(o.output, "Exit code: ", "Chunk ID: "):
		o = readOutput(o.output)
	}
	d.Ran(call, o.status, o.output)
	d.Edited(plain, delivery.Changes...)
	if t.Name == patchTool && o.status == event.Completed {
		for _, edit := range adapt.Patch(t.patch, t.patchDir) {
			d.Edited(plain, adapt.WithContents(edit, before, delivery.Files))
		}
	}
}
