package claudecode

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type payload struct {
	header
	Turn        string       `json:"prompt_id"`
	Prompt      string       `json:"prompt"`
	Response    adapt.Object `json:"tool_response"`
	Error       adapt.Value  `json:"error"`
	Interrupted bool         `json:"is_interrupt"`
	Tasks       adapt.Value  `json:"background_tasks"`
	Crons       adapt.Value  `json:"session_crons"`
	Summary     string       `json:"compact_summary"`
}

type decoder struct {
	session
	repeats adapt.Repeats
	// compaction is the latest compaction's ID. Its summary comes a hook later.
	compaction string
}

// Pending is false: every payload stands alone, and the transcript repeats all
// that the decoder remembers.
func (*decoder) Pending() bool { return false }

func (d *decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	var p payload
	if err := adapt.Unmarshal(delivery.Payload, &p); err != nil {
		return nil, fmt.Errorf("not a Claude Code hook payload: %w", err)
	}
	if p.ignored() {
		return nil, nil
	}
	d.Batch = adapt.Batch{Session: p.Session, Agent: p.Agent, Turn: p.Turn, Dir: cmp.Or(p.Dir, delivery.Signal.Dir), At: delivery.At}
	d.transcript = p.Transcript
	key := d.repeats.Key(delivery)
	d.Lifecycle(&p.Header, key)
	switch p.Event {
	case "SessionStart":
		if p.Source == "compact" {
			d.compaction = d.Observations[0].ID
		}
	case "PreCompact":
		d.compaction = ""
	case "PostCompact":
		if d.compaction != "" {
			d.Compacted(d.compaction, cmp.Or(adapt.Element(p.Summary, "summary"), p.Summary))
		}
	case "UserPromptSubmit":
		d.input(event.NewID(p.Session, cmp.Or(p.Turn, key), "prompt", p.Prompt), p.Prompt, p.Source == "" || p.Source == "user" || p.Source == "sdk")
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		d.tool(&p, delivery)
	case "Stop":
		d.Mark(event.TurnEnded, event.NewID(key, "stop")).Work = d.work(&p)
	}
	return d.Take(), nil
}

func (d *decoder) tool(p *payload, delivery *capture.Delivery) {
	c := d.newCall(p.Call, p.Tool, p.Input)
	if c.ID == "" {
		// Copilot CLI runs these hooks too, and gives no call id.
		c.ID = event.NewID(p.Session, p.Agent, cmp.Or(p.Call, delivery.ID), c.Name, c.Target)
		if p.Call == "" && p.Event == "PreToolUse" {
			return
		}
	}
	d.Start(c.Call)
	switch p.Event {
	case "PostToolUse":
		d.finish(c, result{detail: p.Response, output: render(c, p.Response)})
	case "PostToolUseFailure":
		d.finish(c, result{output: p.Error.Text(), failed: true, interrupted: p.Interrupted})
	}
	d.Edited(c.Call, delivery.Changes...)
}

// work is the host's own list of what runs. Older versions give none.
func (d *decoder) work(p *payload) *event.Work {
	if p.Tasks.IsNull() {
		return nil
	}
	work := &event.Work{Complete: true}
	for _, item := range p.Tasks.List() {
		task := item.Object()
		if taskEnds[task.Text("status")] == "" {
			work.Started = append(work.Started, event.Task{ID: task.Text("id"), Type: task.Text("type"), Description: task.Text("description", "command")})
		}
	}
	for _, item := range p.Crons.List() {
		cron := item.Object()
		d.schedule(cron.Text("prompt"))
		work.Started = append(work.Started, event.Task{ID: cron.Text("id"), Type: "schedule", Description: adapt.Short(cron.Text("prompt", "schedule", "cron"))})
	}
	return work
}

// render words a hook's structured result as the model is shown it. That comes
// close enough to the transcript's text for one copy to serve both.
func render(c call, response adapt.Object) string {
	switch c.Class {
	case event.Shell:
		if response.Get("isImage").True() {
			return ""
		}
		return adapt.Join("\n", response.Text("stdout", ""), response.Text("stderr"))
	case event.Reading:
		file := response.Get("file").Object()
		var numbered []string
		first := max(file.Get("startLine").Int(), 1)
		if content := file.Text("content"); content != "" {
			for i, line := range strings.Split(content, "\n") {
				numbered = append(numbered, strconv.Itoa(first+i)+"\t"+line)
			}
		}
		return strings.Join(numbered, "\n")
	case event.Editing:
		return ""
	}
	if text := response.Get("", "content", "result").Content(); text != "" {
		return text
	}
	var names []string
	for _, name := range response.Get("filenames").List() {
		names = append(names, name.Text())
	}
	return strings.Join(names, "\n")
}
