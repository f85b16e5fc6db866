package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// editOf makes the fullest edit that a successful call allows: both contents,
// else the host's patch, else the strings that the call replaced.
func editOf(c call, r result) (_ event.Edit, changed bool) {
	if r.detail.Get("staged").True() { // it awaits review, and was not written
		return event.Edit{}, false
	}

	path := cmp.Or(adapt.FileOf(c.args), adapt.FileOf(r.detail))
	before := r.detail.Get("originalFile", "originalFileContents", "original_file").Optional()
	patch := hunksOf(r.detail.Get("structuredPatch"))
	var after *string
	op := event.Modify

	switch c.Name {
	case "NotebookEdit":
		if r.detail.Text("error") != "" {
			return event.Edit{}, false
		}
		after = r.detail.Get("updated_file").Optional()
	case "Write":
		after = cmp.Or(r.detail.Get("content").Optional(), c.args.Get("content").Optional())
		if r.detail.Text("type") == "create" || strings.HasPrefix(r.output, "File created") {
			op = event.Create
		}
	default:
		steps := replacements(c, r)
		if len(steps) > 0 && steps[0].old == "" && (before == nil || *before == "") {
			op, before = event.Create, new("")
		}
		if before != nil {
			after = rebuild(*before, steps, patch)
		}
		if after == nil {
			before = nil // it does not fit the edit, so it cannot be trusted
			if patch == nil {
				for _, step := range steps {
					patch = append(patch, adapt.Replacement(step.old, step.replacement))
				}
			}
		}
	}
	edit := adapt.Whole(op, path, before, after)
	if edit.Omitted == "" && (edit.Before == nil || edit.After == nil) {
		edit.Hunks = patch
	}
	// The person changed the proposal before accepting it.
	edit.Uncertain = r.detail.Get("userModified").True()
	return edit, true
}

type replacement struct {
	old, replacement string
	all              bool
}

// replacements prefers the result's strings, which are the ones that were applied.
func replacements(c call, r result) []replacement {
	if r.detail.Get("oldString") != nil {
		return []replacement{{r.detail.Text("oldString"), r.detail.Text("newString"), r.detail.Get("replaceAll").True()}}
	}
	var steps []replacement
	add := func(step adapt.Object) {
		if step.Get("new_string") != nil {
			steps = append(steps, replacement{step.Text("old_string"), step.Text("new_string"), step.Get("replace_all").True()})
		}
	}
	add(c.args)
	list := r.detail.Get("edits")
	if list == nil {
		list = c.args.Get("edits")
	}
	for _, step := range list.List() {
		add(step.Object())
	}
	return steps
}

// rebuild applies the steps, or returns nil if they do not fit. When the host
// deletes a string it may take the line end after it too; the patch tells.
func rebuild(before string, steps []replacement, patch []event.Hunk) *string {
	after := replace(before, steps, false)
	deletes := slices.ContainsFunc(steps, func(step replacement) bool { return step.replacement == "" })
	if after == nil || patch == nil || !deletes {
		return after
	}
	want := lineCount(before)
	for _, hunk := range patch {
		for _, line := range hunk.Lines {
			switch line[0] {
			case '+':
				want++
			case '-':
				want--
			}
		}
	}
	if lineCount(*after) != want {
		if other := replace(before, steps, true); other != nil && lineCount(*other) == want {
			return other
		}
	}
	return after
}

func lineCount(text string) int { return len(adapt.Lines(text)) }

func replace(text string, steps []replacement, takeLineEnd bool) *string {
	for _, step := range steps {
		old, count := step.old, 1
		if step.all && old != "" {
			count = -1
		}
		if takeLineEnd && step.replacement == "" && !strings.HasSuffix(old, "\n") && strings.Contains(text, old+"\n") {
			old += "\n"
		}
		if !strings.Contains(text, old) || count < 0 && strings.Count(text, old)*len(step.replacement) > 4*event.MaxFileSize {
			return nil
		}
		text = strings.Replace(text, old, step.replacement, count)
	}
	return &text
}

func hunksOf(structuredPatch adapt.Value) []event.Hunk {
	var patch []struct {
		OldStart int      `json:"oldStart"`
		NewStart int      `json:"newStart"`
		Lines    []string `json:"lines"`
	}
	if structuredPatch == nil || adapt.Unmarshal(structuredPatch, &patch) != nil {
		return nil
	}
	var hunks []event.Hunk
	for _, h := range patch {
		hunk := event.Hunk{OldStart: max(h.OldStart, 1), NewStart: max(h.NewStart, 1)}
		for _, line := range h.Lines {
			if line = cmp.Or(strings.TrimSuffix(line, "\r"), " "); adapt.HasAnyPrefix(line, " ", "+", "-") {
				hunk.Lines = append(hunk.Lines, line)
			}
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}
