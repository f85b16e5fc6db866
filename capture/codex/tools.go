package codex

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// call is a tool call of a rollout that awaits its output.
type call struct {
	adapt.Call
	patch, patchDir string
	args            adapt.Object
	// ended means that an event has told the result, which the output only repeats.
	ended bool
	// output is all that a command has printed, over any number of polls, and
	// reported how much of that the log has.
	output   strings.Builder
	reported int
	script   *script
}

func (r *reader) newCall(id string, t tool) *call {
	c := &call{Call: adapt.Call{ID: callID(r.Session, id), HostID: id, Tool: t.Tool}, patch: t.patch, patchDir: t.patchDir}
	if !adapt.Unique(id) {
		if r.counts[c.ID]++; r.counts[c.ID] > 1 {
			c.ID = event.NewID(c.ID, strconv.Itoa(r.counts[c.ID]))
		}
	}
	return c
}

func (r *reader) called(p adapt.Object) {
	id, name := p.Text("call_id", "id"), p.Text("name")
	if namespace := p.Text("namespace"); strings.HasPrefix(namespace, "mcp__") {
		name = strings.TrimSuffix(namespace, "__") + "__" + name
	}
	args := adapt.Value(p.Text("arguments")).Object()
	switch {
	case p.Get("action") != nil:
		name, args = "local_shell", p.Get("action").Object()
	case args == nil:
		args = adapt.Object{{Value: p.Get("input", "arguments")}}
	}
	c := r.newCall(id, describe(name, args, r.Dir))
	c.args = args
	r.calls[id] = append(r.calls[id], c)
	switch {
	case name == "exec" && p.Get("input") != nil:
		c.script = r.newScript(c, p.Text("input"))
	case name == "wait" && args.Get("cell_id") != nil:
		c.script = r.waitingScript(args.Text("cell_id"))
		c.ended = c.script == nil
	case name == "write_stdin" && args.Text("chars") == "":
		// A poll is only more of the command's output.
	default:
		r.Start(c.Call)
	}
}

func (r *reader) answered(id string, output adapt.Value) {
	c, found := adapt.Shift(r.calls, id)
	switch {
	case !found || c.ended:
		return
	case c.script != nil:
		r.scriptAnswered(c.script, output)
		return
	}
	text := output.Content()
	if fields := output.Object(); fields != nil {
		text = fields.Text("content", "output")
	}
	o := readOutput(text)
	if c.Name != "write_stdin" {
		r.conclude(c, o)
		return
	}
	if c.args.Text("chars") != "" {
		r.Finish(c.Call, bareStatus(text), "")
	}
	if bareStatus(text) == event.Completed || strings.Contains(text, "Unknown process") {
		r.polled(c.args.Text("session_id"), o)
	}
}

// conclude reports a call's result from the output that the model was given.
func (r *reader) conclude(c *call, o outcome) {
	succeeded := c.patch != "" && applied(o.output)
	if c.Name == patchTool && !succeeded && o.status == event.Completed {
		o.status = event.Failed
	}
	e := r.Finish(c.Call, o.status, o.output)
	switch {
	case o.process != "":
		e.Work = adapt.Started(o.process, "shell", c.Target)
		c.reported, _ = c.output.WriteString(o.output)
		r.processes[o.process] = c
	case o.status == event.Completed:
		e.Work = agentWork(c, o.output)
	}
	if succeeded {
		r.Edited(c.Call, adapt.Patch(c.patch, c.patchDir)...)
	}
}

// agentWork tells which subagents a call started, or saw the end of.
func agentWork(c *call, output string) *event.Work {
	switch c.Name {
	case "spawn_agent":
		if agent := adapt.Value(output).Object().Text("agent_id"); agent != "" {
			return adapt.Started(agent, "subagent", c.Target)
		}
	case "close_agent":
		return adapt.Ended(c.args.Text("target", "id"))
	case "wait_agent", "wait":
		var ended []string
		for _, agent := range adapt.Value(output).Object().Get("status").Object() {
			ended = append(ended, agent.Name)
		}
		if ended != nil {
			return adapt.Ended(ended...)
		}
	}
	return nil
}

// polled adds to the output of a command that went on after its call.
func (r *reader) polled(process string, o outcome) {
	c, known := r.processes[process]
	if known && o.status == event.Running {
		r.stillRuns(process)
	}
	if c == nil {
		return
	}
	c.output.WriteString(o.output)
	if o.status != event.Running {
		r.Finish(c.Call, o.status, c.output.String())
		r.processEnded(process)
	}
}

// stillRuns is a sign of life, without which a command backs no promise in a later turn.
func (r *reader) stillRuns(process string) {
	r.Work(r.id("", "running", process), adapt.Started(process, "shell", ""))
}

// processEnded is a record of its own, so that the end has its own time.
func (r *reader) processEnded(process string) {
	if _, running := r.processes[process]; running {
		delete(r.processes, process)
		r.Work(r.id("", "ended", process), adapt.Ended(process))
	}
}

// endTurn reports what no later record may complete.
func (r *reader) endTurn(aborted bool) {
	status := event.Running
	if aborted {
		status = event.Interrupted
		r.Mark(event.BrokenOff, r.id("event", string(event.BrokenOff), ""))
	}
	for _, s := range slices.Clone(r.scripts) {
		r.scriptEnded(s, status)
	}
	for _, process := range slices.Sorted(maps.Keys(r.processes)) {
		if c := r.processes[process]; c != nil && c.output.Len() > c.reported {
			c.reported = c.output.Len()
			r.Finish(c.Call, event.Running, c.output.String())
		}
	}
}

// ended finds the call whose result an event tells. A call that a script made
// has no other record, so it is described here.
func (r *reader) ended(id string, started time.Time, describe func() tool) *call {
	for _, c := range r.calls[id] {
		if !c.ended && c.script == nil {
			c.ended = true
			return c
		}
	}
	for _, c := range r.processes {
		if c != nil && c.HostID == id && c.Class != event.Editing {
			return c
		}
	}
	t := describe()
	c := r.newCall(id, r.claim(t))
	r.Start(c.Call).At = started
	return c
}

func (r *reader) commandEnded(id string, p adapt.Object, started time.Time) {
	if source := p.Text("source"); source == "user_shell" || source == "unified_exec_interaction" {
		return
	}
	c := r.ended(id, started, func() tool {
		return running(commandLine(p.Get("command")), cmp.Or(adapt.LocalPath(p.Text("cwd")), r.Dir))
	})
	status := exitStatus(p.Text("exit_code"))
	if p.Text("status") == "declined" || p.Text("exit_code") == "-1" {
		status = event.Interrupted
	}
	output := cmp.Or(p.Text("aggregated_output"), adapt.Join("\n", p.Text("stdout"), p.Text("stderr")))
	r.conclude(c, outcome{status: status, output: output})
	r.processEnded(p.Text("process_id"))
}

func (r *reader) patchEnded(id string, p adapt.Object, succeeded bool) {
	var edits []event.Edit
	for _, change := range p.Get("changes").Object() {
		edits = append(edits, editOf(change.Name, change.Value.Object()))
	}
	slices.SortFunc(edits, func(a, b event.Edit) int { return strings.Compare(a.Path, b.Path) })
	c := r.ended(id, r.At, func() tool {
		t := tool{Tool: adapt.Tool{Name: patchTool, Class: event.Editing}}
		var names []string
		for _, edit := range edits {
			t.Paths, names = append(t.Paths, edit.Path), append(names, paths.Shorten(r.Dir, edit.Path))
		}
		t.Target = adapt.Short(strings.Join(names, ", "))
		return t
	})
	output := adapt.Join("\n", p.Text("stdout"), p.Text("stderr"))
	switch {
	case succeeded:
		r.Finish(c.Call, event.Completed, output)
		r.Edited(c.Call, edits...)
	case p.Text("status") == "declined":
		r.Finish(c.Call, event.Interrupted, output)
	default:
		r.Finish(c.Call, event.Failed, output)
	}
}

func editOf(path string, change adapt.Object) event.Edit {
	kind := change.Text("type")
	if kind == "" && len(change) == 1 { // older versions nest the change under its type
		kind, change = change[0].Name, change[0].Value.Object()
	}
	switch kind {
	case "add":
		return adapt.Written(path, change.Text("content"))
	case "delete":
		return adapt.Whole(event.Delete, path, change.Get("content").Optional(), nil)
	}
	edit := event.Edit{Op: event.Modify, Path: path, Hunks: adapt.Unified(change.Text("unified_diff"))}
	if to := change.Text("move_path"); to != "" {
		edit.Op, edit.From, edit.Path = event.Rename, path, to
	}
	return edit
}

func (r *reader) mcpEnded(id string, invocation adapt.Object, result adapt.Value, failure string) {
	c := r.ended(id, r.At, func() tool {
		return describe("mcp__"+invocation.Text("server")+"__"+invocation.Text("tool"), invocation.Get("arguments").Object(), r.Dir)
	})
	o := mcpOutput(result.Object())
	if failure != "" {
		o = outcome{status: event.Failed, output: failure}
	}
	r.Finish(c.Call, o.status, o.output)
}
