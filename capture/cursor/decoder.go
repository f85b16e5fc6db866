package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

type decoder struct {
	adapt.Batch
	repeats adapt.Repeats
	// calls are the latest of the turn. A command or an edit is told by the tool
	// hooks and again by a hook of its own, which has no call id.
	calls []*call
	// request is the turn's prompt, and told the roots whose log has it.
	request string
	told    []string
}

type call struct {
	adapt.Call
	before []capture.File
	// patch holds the edits of a call that applies one.
	patch []event.Edit
	// ended and retold say which of the two hooks has told the result.
	ended, retold bool
	edited        bool
}

// Pending reports whether a file has been read before an edit, but not after.
func (d *decoder) Pending() bool {
	return slices.ContainsFunc(d.calls, func(c *call) bool { return c.before != nil })
}

func (d *decoder) Decode(delivery *capture.Delivery) ([]capture.Observation, error) {
	p, err := parse(delivery.Payload)
	if err != nil {
		return nil, err
	}
	d.Batch = adapt.Batch{Session: p.session(), Turn: p.Text("generation_id"), Model: p.Text("model"), Dir: cmp.Or(p.dir(), delivery.Signal.Dir), At: delivery.At}
	id := event.NewID(d.repeats.Key(delivery), p.event())
	switch p.event() {
	case "beforeSubmitPrompt":
		if prompt := strings.TrimSpace(p.Text("prompt")); !strings.HasPrefix(prompt, capture.Marker) {
			d.Words(event.Heard, event.NewID(d.Session, cmp.Or(d.Turn, id), prompt), prompt)
			d.request = prompt
			d.told = []string{d.Dir}
		}
	case "afterAgentThought":
		d.Words(event.Thought, id, p.Text("text"))
	case "afterAgentResponse":
		d.Words(event.Said, id, p.Text("text"))
	case "preToolUse":
		c := d.call(id, p)
		c.before = delivery.Files
		d.Start(c.Call)
	case "postToolUse", "postToolUseFailure":
		d.ended(d.call(id, p), p, delivery)
	case "afterShellExecution", "afterFileEdit":
		d.retold(d.call(id, p), p, delivery)
	case "preCompact":
		d.Compacted(id, "")
	case "stop":
		d.calls = nil
		d.Mark(event.TurnEnded, id)
	case "sessionEnd":
		d.calls = nil
		d.Mark(event.SessionEnded, id)
	}
	return d.Take(), nil
}

// call finds the call that a payload is about, or begins one.
func (d *decoder) call(id string, p payload) *call {
	const remembered = 32
	tool, hostID := p.tool(), p.Text("tool_use_id")
	d.enterRoot(tool, p.roots())
	if hostID != "" {
		id = event.NewID(d.Session, "call", hostID)
	}
	if tool.Class == event.Reading { // an edit may be a Read and a Write with one id
		id = event.NewID(id, "read")
	}

	var alike *call
	for _, c := range slices.Backward(d.calls) {
		if c.ID == id || hostID != "" && c.HostID == hostID && c.Class == tool.Class {
			return c
		}
		if p.event() == "afterFileEdit" && c.patch != nil && len(tool.Paths) > 0 && slices.Contains(c.Paths, tool.Paths[0]) && (!c.ended || c == d.calls[len(d.calls)-1]) {
			return c
		}
		open := !c.retold
		if !strings.HasPrefix(p.event(), "after") {
			open = !c.ended && c.HostID == "" && p.event() != "preToolUse"
		}
		if alike == nil && open && c.Class == tool.Class && c.Target == tool.Target {
			alike = c
		}
	}
	if alike != nil {
		alike.HostID = cmp.Or(alike.HostID, hostID)
		return alike
	}
	c := &call{Call: adapt.Call{ID: id, HostID: hostID, Echo: echoOf(tool), Tool: tool}}
	if tool.Class == event.Editing && strings.Contains(tool.Input, adapt.PatchOpening) && adapt.FileOf(p.args()) == "" {
		c.patch = adapt.Intended(p.args(), p.dir())
	}
	d.calls = append(d.calls[max(len(d.calls)-remembered, 0):], c)
	return c
}

// enterRoot puts an edit in the root of the workspace that holds its file. The
// prompt was logged in the first root, so any other is told of it too.
func (d *decoder) enterRoot(tool adapt.Tool, roots []string) {
	if len(roots) < 2 || tool.Class != event.Editing || len(tool.Paths) == 0 {
		return
	}
	at := slices.IndexFunc(roots, func(root string) bool { return paths.Holds(paths.Real(root), paths.Real(tool.Paths[0])) })
	if at <= 0 {
		return
	}

	d.Dir = roots[at]
	if d.request != "" && !slices.Contains(d.told, d.Dir) {
		d.told = append(d.told, d.Dir)
		d.Add(event.Woke, event.NewID(d.Session, d.Turn, d.Dir, d.request), "Asked in the workspace of "+filepath.Base(roots[0])+": "+d.request).Cause = event.Carried
	}
}

func (d *decoder) ended(c *call, p payload, delivery *capture.Delivery) {
	status, output := event.Completed, p.Text("tool_output", "error_message")
	if fields := adapt.Value(output).Object(); fields.Get("output", "stdout", "stderr", "exitCode") != nil {
		output = adapt.Join("\n", fields.Text("output", "stdout"), fields.Text("stderr"))
		if fields.Get("exitCode").Int() != 0 {
			status = event.Failed
		}
	}
	switch {
	case p.Get("is_interrupt").True() || p.Text("failure_type") == "permission_denied":
		status = event.Interrupted
	case p.event() == "postToolUseFailure":
		status = event.Failed
	}
	d.Ran(c.Call, status, output)
	d.Edited(c.Call, delivery.Changes...)
	if c.Class == event.Editing && status == event.Completed {
		d.edit(c, delivery.Files, []adapt.Value{adapt.Value(p.Text("tool_input"))})
		for _, edit := range c.patch {
			d.Edited(c.Call, adapt.WithContents(edit, c.before, delivery.Files))
		}
	}
	c.ended, c.before = true, nil
}

func (d *decoder) retold(c *call, p payload, delivery *capture.Delivery) {
	// This hook knows no exit code, so it leaves the status to the tool hook that has one.
	status := event.Completed
	if c.HostID != "" {
		status = event.Running
	}
	d.Ran(c.Call, status, p.Text("output"))
	if c.retold = true; c.Class == event.Editing {
		d.edit(c, delivery.Files, p.Get("edits").List())
	}
}

// edit reports a call's edit once: from the file as the hooks read it, or else
// from the strings that were replaced.
func (d *decoder) edit(c *call, files []capture.File, steps []adapt.Value) {
	if c.edited || c.patch != nil || len(c.Paths) == 0 {
		return
	}
	before, readBefore := adapt.Find(c.before, c.Paths[0])
	after, readAfter := adapt.Find(files, c.Paths[0])
	edit, changed := adapt.Observed(before, after)
	if !readBefore || !readAfter || !changed {
		edit, changed = replaced(c.Paths[0], after, steps)
	}
	if changed {
		c.edited = true
		d.Edited(c.Call, edit)
	}
}

func replaced(path string, after capture.File, steps []adapt.Value) (_ event.Edit, known bool) {
	edit := event.Edit{Op: event.Modify, Path: path}
	before, undone := after.Text, after.Exists && after.Omitted == ""
	for _, item := range slices.Backward(steps) {
		step := item.Object()
		if content := step.Get("content", "contents").Optional(); content != nil {
			return adapt.Whole(event.Modify, path, nil, content), true
		}
		if step.Get("new_string") == nil {
			continue
		}
		old, replacement := step.Text("old_string"), step.Text("new_string")
		edit.Hunks = slices.Insert(edit.Hunks, 0, adapt.Replacement(old, replacement))
		undone = undone && replacement != "" && strings.Count(before, replacement) == 1
		before = strings.Replace(before, replacement, old, 1)
	}
	switch {
	case edit.Hunks == nil:
		return edit, false
	case undone && before == "":
		return adapt.Whole(event.Create, path, nil, &after.Text), true
	case undone:
		return adapt.Whole(event.Modify, path, &before, &after.Text), true
	default:
		return edit, true
	}
}
