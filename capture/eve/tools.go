package eve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

var classes = map[string]event.Class{"bash": event.Shell, "read_file": event.Reading, "write_file": event.Editing, "edit_file": event.Editing}

// cutShort are the outcomes of a call that did not run to its end.
var cutShort = []string{"rejected", "cancelled", "interrupted", "abandoned"}

// call has no Name until it has been requested.
type call struct {
	adapt.Call
	agent  string
	args   adapt.Object
	result *result
	// overlapped means that another call edited its file at the same time.
	overlapped bool
}

type result struct {
	outcome string
	output  adapt.Value
	// fields are the output's, if it is an object.
	fields adapt.Object
	file   readings
	// changes are what a command did to this machine's files.
	changes []event.Edit
}

func (d *decoder) call(hostID string) *call {
	id := event.NewID(d.Session, d.Agent, d.Turn, "call", hostID)
	if d.calls[id] == nil {
		d.calls[id] = &call{Call: adapt.Call{ID: id, HostID: hostID}, agent: d.Agent}
	}
	return d.calls[id]
}

func (d *decoder) describe(name string, args adapt.Object) adapt.Tool {
	tool := adapt.Describe(name, classes[name], args, d.sandbox)
	if strings.HasSuffix(name, "apply_patch") {
		tool = adapt.PatchTool(name, args.Text("patchText"), d.sandbox)
	}
	for i, path := range tool.Paths {
		tool.Paths[i] = d.local(path)
	}
	return tool
}

func (d *decoder) requested(hostID, name string, args adapt.Object) {
	if name == "" {
		return
	}
	c := d.call(hostID)
	if c.Name != "" {
		return
	}

	c.args = args
	c.Tool = d.describe(name, args)
	d.Start(c.Call)
	for _, other := range d.calls {
		if other != c && other.result == nil && other.Class == event.Editing && c.Class == event.Editing && slices.Equal(other.Paths, c.Paths) {
			other.overlapped = true
			c.overlapped = true
		}
	}
	if c.result != nil {
		d.changed(c)
	}
}

func (d *decoder) answered(hostID, name string, r *result) {
	if name == "" {
		return
	}
	c := d.call(hostID)
	first := c.result == nil
	r.fields = r.output.Object()
	c.result = r

	status := r.status(name)
	e := d.Finish(c.Call, status, r.text())
	if c.Name == "" {
		e.Run.Tool = name
		e.Run.Class = d.describe(name, nil).Class
	}
	if status == event.Running {
		e.Work = adapt.Started(c.HostID, "shell", c.Target)
	}

	if c.Class != event.Reading && c.Class != event.Editing {
		clear(d.files)
	}
	if first && c.Name != "" {
		d.changed(c)
	}
}

// status looks into the output too: a failing command is a completed call.
func (r *result) status(tool string) event.Status {
	switch {
	case slices.Contains(cutShort, r.outcome):
		return event.Interrupted
	case r.outcome == "failed" || r.fields.Get("exitCode").Int() != 0:
		return event.Failed
	case tool == "bash" && r.fields.Text("status") == "running":
		return event.Running
	default:
		return event.Completed
	}
}

func (r *result) text() string {
	fields := r.fields
	switch {
	case fields == nil:
		return r.output.Text()
	case fields.Get("stdout", "stderr") != nil:
		return adapt.Join("\n", fields.Text("stdout"), fields.Text("stderr"))
	default:
		return cmp.Or(fields.Get("content").Content(), fields.Plain())
	}
}
