package vscode

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// appliedEdit is the text that a response put into one file. The editor keeps only
// the new text, which may repeat what the file had, so the edit is uncertain.
type appliedEdit struct {
	event.Edit
	// claimed means that a call accounts for it.
	claimed bool
}

// appliedIn is nil only if there is no response to tell.
func appliedIn(response []adapt.Value) []*appliedEdit {
	if response == nil {
		return nil
	}

	applied := []*appliedEdit{}
	for _, item := range response {
		group := item.Object()
		if group.Text("kind") != "textEditGroup" {
			continue
		}

		path := adapt.LocalPath(group.Get("uri").Object().Text("fsPath", "path"))
		i := slices.IndexFunc(applied, func(edit *appliedEdit) bool { return edit.Path == path })
		if i < 0 {
			i = len(applied)
			applied = append(applied, &appliedEdit{Edit: event.Edit{Op: event.Modify, Path: path, Uncertain: true}})
		}
		applied[i].Hunks = append(applied[i].Hunks, hunksOf(group)...)
	}
	return applied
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

// claim returns what was applied to a call's files.
func claim(applied []*appliedEdit, paths []string) (edits []event.Edit) {
	for _, edit := range applied {
		if slices.ContainsFunc(paths, func(path string) bool { return strings.EqualFold(path, edit.Path) }) { // a drive's letter has either case
			edit.claimed = true
			edits = append(edits, edit.Edit)
		}
	}
	return edits
}

// unclaimed adds the edits that no call made, as in the editor's Edit mode.
func (c *conversation) unclaimed(applied []*appliedEdit) {
	for _, edit := range applied {
		if edit.claimed || edit.Hunks == nil {
			continue
		}
		file := adapt.Object{{Name: "filePath", Value: adapt.Marshal(edit.Path)}}
		call := adapt.Call{ID: c.counter.ID(&c.Batch, event.Did, edit.Path), Tool: adapt.Describe("edit", event.Editing, file, c.Dir)}
		c.Ran(call, event.Completed, "")
		c.Edited(call, edit.Edit)
	}
}
