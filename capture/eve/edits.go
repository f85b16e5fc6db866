package eve

import (
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// readings are a call's file as the hook read it in the sandbox. They count only if
// there is an After, and then a nil Before means that the call made the file.
type readings struct {
	Before *string `json:"before"`
	After  *string `json:"after"`
}

// changed reports what a call did to files, or learnt about them.
func (d *decoder) changed(c *call) {
	d.Edited(c.Call, c.result.changes...) // a command that fails may have made some
	if c.result.status(c.Name) != event.Completed || c.Paths == nil {
		return
	}

	output, file := c.result.fields, c.result.file
	path := c.Paths[0]
	if resolved := output.Text("path"); paths.IsAbs(resolved) {
		path = d.local(resolved)
	}
	switch {
	case c.Name == "read_file":
		if content, whole := unnumbered(output); whole {
			d.files[path] = content
		}
	case file.After != nil && !c.overlapped:
		d.wrote(c, path, file.Before == nil, file)
	case c.Name == "write_file":
		file = readings{After: new(c.args.Text("content"))}
		if content, known := d.files[path]; known {
			file.Before = &content
		}
		d.wrote(c, path, output.Text("existed") == "false", file)
	case c.Class == event.Editing:
		clear(d.files)
		for _, edit := range adapt.Intended(c.args, d.sandbox) {
			edit.Path = d.local(edit.Path)
			if edit.From != "" {
				edit.From = d.local(edit.From)
			}
			d.Edited(c.Call, edit)
		}
	}
}

func (d *decoder) wrote(c *call, path string, created bool, file readings) {
	op := event.Modify
	if created {
		op = event.Create
	}
	d.Edited(c.Call, adapt.Whole(op, path, file.Before, file.After))
	d.files[path] = *file.After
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
