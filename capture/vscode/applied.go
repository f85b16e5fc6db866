package vscode

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// response is what the editor showed of a turn's edits.
type response struct {
	exists, usedTools bool
	// applied are the edits that no call has taken yet. The editor keeps only the new
	// text, which may repeat what the file had, so they are uncertain.
	applied []event.Edit
}

func responseOf(parts []adapt.Value) *response {
	r := &response{exists: parts != nil}
	for _, item := range parts {
		part := item.Object()
		switch part.Text("kind") {
		case "toolInvocationSerialized":
			r.usedTools = true
		case "textEditGroup":
			path := adapt.LocalPath(part.Get("uri").Object().Text("fsPath", "path"))
			r.applied = append(r.applied, event.Edit{Op: event.Modify, Path: path, Hunks: hunksOf(part), Uncertain: true})
		}
	}
	return r
}

func hunksOf(group adapt.Object) (hunks []event.Hunk) {
	for _, batch := range group.Get("edits").List() {
		for _, edit := range batch.List() {
			if text := strings.Trim(edit.Object().Text("text"), "\r\n"); text != "" {
				hunks = append(hunks, adapt.Replacement("", text))
			}
		}
	}
	return hunks
}

// take returns the next edit of each of a call's files.
func (r *response) take(files []string) (edits []event.Edit) {
	for _, file := range files {
		i := slices.IndexFunc(r.applied, func(edit event.Edit) bool { return paths.Holds(file, edit.Path) })
		if i >= 0 {
			edits = append(edits, r.applied[i])
			r.applied = slices.Delete(r.applied, i, i+1)
		}
	}
	return edits
}

// editedWithoutTools adds the edits of a turn in the editor's Edit mode, which no hook sees.
func (c *conversation) editedWithoutTools(r *response) {
	for _, edit := range r.applied {
		if r.usedTools || edit.Hunks == nil {
			continue
		}
		file := adapt.Object{{Name: "filePath", Value: adapt.Marshal(edit.Path)}}
		call := adapt.Call{ID: c.counter.ID(&c.Batch, event.Did, edit.Path), Tool: adapt.Describe("edit", event.Editing, file, c.Dir)}
		c.Ran(call, event.Completed, "")
		c.Edited(call, edit)
	}
}
