package adapt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// OpenCall is a call that awaits its result.
type OpenCall struct {
	Call
	// Intended are the edits that its arguments describe.
	Intended []event.Edit
	// Task is the background task that its arguments name, if its host's reader needs that.
	Task string
}

// Result is how a call ended.
type Result struct {
	// Status is Completed unless it says otherwise.
	Status event.Status
	Output string
	// Edits, if the result knows any, stand for the intended ones.
	Edits []event.Edit
	// Created means that a file which was written whole did not exist before.
	Created bool
	Work    *event.Work
}

// Describe describes a call of one of the host's tools.
func (d *Dialect) Describe(name string, args Object, dir string) Tool {
	class := d.Classes[name]
	if patch := patchIn(args); class == event.Editing && patch != "" {
		return PatchTool(name, patch, dir)
	}

	tool := Describe(name, class, args, dir)
	if class == event.Editing && tool.Paths == nil {
		var names []string
		for _, edit := range Intended(args, dir) {
			tool.Paths = append(tool.Paths, edit.Path)
			names = append(names, paths.Shorten(dir, edit.Path))
		}
		tool.Target = cmp.Or(Short(strings.Join(names, ", ")), tool.Target)
	}
	return tool
}

// NewCall describes a call. Place names where one view has it. Some models number
// their calls afresh in each reply, and such a call finds its other view by its Echo.
func (d *Dialect) NewCall(b *Batch, place, hostID, name string, args Object) OpenCall {
	call := OpenCall{Call: Call{HostID: hostID, Tool: d.Describe(name, args, b.Dir)}}
	if call.Class == event.Editing {
		call.Intended = Intended(args, b.Dir)
	}

	call.ID = event.NewID(place, "call", hostID)
	switch {
	case d.NoCallIDs:
		call.Echo = event.NewID("call", b.Agent, name, call.Input)
	case Unique(hostID):
		call.ID = event.NewID("call", hostID)
	default:
		call.Echo = event.NewID("call", b.Agent, hostID)
	}
	return call
}

// Conclude adds a call's result, and its edits if it succeeded.
func (b *Batch) Conclude(call OpenCall, result Result) { b.conclude(call, result, nil, nil) }

// conclude prefers what hooks read of the call's files, before and after it.
func (b *Batch) conclude(call OpenCall, result Result, before, after []capture.File) {
	status := cmp.Or(result.Status, event.Completed)
	output, _, _ := strings.Cut(result.Output, "\n\n"+capture.Marker+" ")
	b.Finish(call.Call, status, output).Work = result.Work
	if status != event.Completed {
		return
	}

	edits := result.Edits
	if edits == nil {
		edits = call.Intended
	}
	for _, edit := range edits {
		if result.Created && edit.After != nil {
			edit = Whole(event.Create, edit.Path, nil, &edit.After.Text)
		}
		b.Edited(call.Call, WithContents(edit, before, after))
	}
}

// WithContents replaces what a call says of a file by what the hooks read.
func WithContents(edit event.Edit, before, after []capture.File) event.Edit {
	old, hadBefore := Find(before, cmp.Or(edit.From, edit.Path))
	current, hadAfter := Find(after, edit.Path)
	if !hadBefore || !hadAfter || current.Exists == (edit.Op == event.Delete) {
		return edit
	}
	if observed, changed := Observed(old, current); changed && (old.Exists || edit.After != nil || edit.Op == event.Create) {
		return observed
	}
	return edit
}

func patchIn(args Object) string {
	if patch := args.Text("patchText", "patch", "input", ""); strings.Contains(patch, PatchOpening) {
		return patch
	}
	return ""
}

// Intended reads the edits that an editing tool's arguments describe: a patch, a
// file's whole content, or strings to replace. Hosts differ only in the names.
func Intended(args Object, dir string) []event.Edit {
	if patch := patchIn(args); patch != "" {
		return Patch(patch, dir)
	}
	if content := args.Get("content", "contents", "file_text").Optional(); content != nil && FileOf(args) != "" {
		return []event.Edit{Whole(event.Modify, paths.Join(dir, FileOf(args)), nil, content)}
	}

	steps := []Object{args}
	for _, step := range args.Get("edits", "replacements").List() {
		steps = append(steps, step.Object())
	}
	var edits []event.Edit
	for _, step := range steps {
		file := cmp.Or(FileOf(step), FileOf(args))
		replacement := step.Get("new_string", "newString", "new_str", "newText")
		if file == "" || replacement == nil {
			continue
		}

		path := paths.Join(dir, file)
		i := slices.IndexFunc(edits, func(edit event.Edit) bool { return edit.Path == path })
		if i < 0 {
			i = len(edits)
			edits = append(edits, event.Edit{Op: event.Modify, Path: path})
		}
		edits[i].Hunks = append(edits[i].Hunks, Replacement(step.Text("old_string", "oldString", "old_str", "oldText"), replacement.Text()))
	}
	return edits
}

// Calls holds a transcript's calls until their results come.
type Calls struct{ open map[string][]OpenCall }

// Begin adds a call to a batch, and keeps it.
func (c *Calls) Begin(b *Batch, call OpenCall) {
	if c.open == nil {
		c.open = map[string][]OpenCall{}
	}
	b.Start(call.Call)
	call.Input = ""
	c.open[b.Agent+call.HostID] = append(c.open[b.Agent+call.HostID], call)
}

// End returns the call that a result answers.
func (c *Calls) End(b *Batch, hostID string) (_ OpenCall, found bool) {
	return Shift(c.open, b.Agent+hostID)
}
