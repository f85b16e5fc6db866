package eve

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// workspace is the sandbox's working folder, which stands for the project's.
const workspace = "/workspace"

var classes = map[string]event.Class{"bash": event.Shell, "read_file": event.Reading, "write_file": event.Editing}

type call struct {
	adapt.Call
	agent           string
	request, result adapt.Object
}

func (d *decoder) call(hostID string) *call {
	id := event.NewID(d.Session, d.Agent, d.Turn, "call", hostID)
	if d.calls[id] == nil {
		d.calls[id] = &call{Call: adapt.Call{ID: id, HostID: hostID}, agent: d.Agent}
	}
	return d.calls[id]
}

// local gives a sandbox's path its place in the project.
func (d *decoder) local(path string) string {
	return paths.Join(d.Dir, paths.Shorten(workspace, path))
}

func nameOf(action adapt.Object) string { return action.Text("toolName", "name", "subagentName") }

func (d *decoder) describe(name string, args adapt.Object) adapt.Tool {
	tool := adapt.Describe(name, classes[name], args, workspace)
	if strings.HasSuffix(name, "apply_patch") {
		tool = adapt.PatchTool(name, args.Text("patchText"), workspace)
	}
	for i, path := range tool.Paths {
		tool.Paths[i] = d.local(path)
	}
	return tool
}

func (d *decoder) requested(action adapt.Object) {
	c := d.call(action.Text("callId"))
	if c.request != nil || nameOf(action) == "" {
		return
	}
	c.request, c.Tool = action, d.describe(nameOf(action), action.Get("input").Object())
	d.Start(c.Call)
	if c.result != nil && statusOf(c.result) == event.Completed {
		d.changed(c)
	}
}

func (d *decoder) answered(data adapt.Object) {
	result := data.Get("result").Object()
	if nameOf(result) == "" {
		return
	}
	c := d.call(result.Text("callId"))
	first := c.result == nil
	c.result = data
	status := statusOf(data)
	e := d.Finish(c.Call, status, outputOf(result.Get("output")))
	if c.request == nil {
		e.Run.Tool, e.Run.Class = nameOf(result), d.describe(nameOf(result), nil).Class
	}
	if status == event.Running {
		e.Work = adapt.Started(c.HostID, "shell", c.Target)
	}
	if c.Class != event.Reading && c.Class != event.Editing {
		clear(d.files)
	}
	if first && c.request != nil && status == event.Completed {
		d.changed(c)
	}
}

// statusOf looks into the output too: a failing command is a completed action.
func statusOf(data adapt.Object) event.Status {
	result := data.Get("result").Object()
	output := result.Get("output").Object()
	switch status := data.Text("status"); {
	case status == "rejected" || status == "cancelled":
		return event.Interrupted
	case status == "failed" || result.Get("isError").True() || output.Get("exitCode").Int() != 0:
		return event.Failed
	case nameOf(result) == "bash" && output.Text("status") == "running":
		return event.Running
	default:
		return event.Completed
	}
}

func outputOf(output adapt.Value) string {
	fields := output.Object()
	switch {
	case fields == nil:
		return output.Text()
	case fields.Get("stdout", "stderr") != nil:
		return adapt.Join("\n", fields.Text("stdout"), fields.Text("stderr"))
	default:
		return cmp.Or(fields.Get("content").Content(), fields.Plain())
	}
}

// changed reports what a successful call did to files, or learnt about them.
func (d *decoder) changed(c *call) {
	args, output := c.request.Get("input").Object(), c.result.Get("result").Object().Get("output").Object()
	path := d.local(cmp.Or(output.Text("path"), adapt.FileOf(args)))
	switch {
	case c.Name == "read_file":
		if content, whole := unnumbered(output); whole {
			d.files[path] = content
		}
	case c.Name == "write_file" && c.Paths != nil:
		op, after := event.Modify, args.Text("content")
		if output.Text("existed") == "false" {
			op = event.Create
		}
		var before *string
		if content, known := d.files[path]; known {
			before = &content
		}
		d.Edited(c.Call, adapt.Whole(op, path, before, &after))
		d.files[path] = after
	case c.Class == event.Editing:
		clear(d.files)
		for _, edit := range adapt.Patch(args.Text("patchText"), workspace) {
			if edit.Path = d.local(edit.Path); edit.From != "" {
				edit.From = d.local(edit.From)
			}
			d.Edited(c.Call, edit)
		}
	}
}

// unnumbered recovers a file's content from a read that showed all of it.
func unnumbered(output adapt.Object) (_ string, whole bool) {
	lines := adapt.Lines(output.Text("content"))
	if output.Get("truncated").True() || len(lines) != output.Get("totalLines").Int() {
		return "", false
	}
	var content strings.Builder
	for i, line := range lines {
		line, numbered := strings.CutPrefix(line, strconv.Itoa(i+1)+": ")
		if !numbered {
			return "", false
		}
		content.WriteString(line + "\n")
	}
	return content.String(), true
}
