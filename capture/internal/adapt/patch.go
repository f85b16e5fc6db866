package adapt

import (
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// PatchOpening begins a patch in the format of the apply_patch tool.
const PatchOpening = "*** Begin Patch"

// Patch reads the first apply_patch patch in a text, whose paths start from dir.
func Patch(text, dir string) []event.Edit {
	_, text, _ = strings.Cut(text, PatchOpening)
	var edits []event.Edit
	var header string
	var body []string
	for _, line := range append(Lines(text), "*** End Patch") {
		if !strings.HasPrefix(line, "*** ") || HasAnyPrefix(line, "*** Move to:", "*** End of File") {
			body = append(body, line)
			continue
		}
		verb, file, _ := strings.Cut(header, ":")
		switch file = paths.Join(dir, strings.TrimSpace(file)); verb {
		case "*** Add File":
			edits = append(edits, Written(file, added(body)))
		case "*** Delete File":
			edits = append(edits, Whole(event.Delete, file, nil, nil))
		case "*** Update File":
			edits = append(edits, updated(file, dir, body))
		}
		if header, body = line, nil; strings.HasPrefix(line, "*** End Patch") {
			break
		}
	}
	return edits
}

// Written is the edit of a patch that adds a file. It may have overwritten one,
// so the earlier content stays unknown and a view that knows it is the fuller.
func Written(path, content string) event.Edit {
	edit := Whole(event.Create, path, nil, &content)
	edit.Before = nil
	return edit
}

func added(body []string) string {
	var content strings.Builder
	for _, line := range body {
		if line, found := strings.CutPrefix(line, "+"); found {
			content.WriteString(line)
			content.WriteByte('\n')
		}
	}
	return content.String()
}

func updated(file, dir string, body []string) event.Edit {
	edit := event.Edit{Op: event.Modify, Path: file}
	if len(body) > 0 {
		if to, moved := strings.CutPrefix(body[0], "*** Move to:"); moved {
			edit.Op, edit.From, edit.Path = event.Rename, file, paths.Join(dir, strings.TrimSpace(to))
		}
	}
	// The first hunk needs no header, and no header has line numbers.
	for _, hunk := range hunks(append([]string{"@@"}, body...)) {
		edit.Hunks = append(edit.Hunks, event.Hunk{Lines: minimal(hunk.Lines)})
	}
	return edit
}

// minimal turns lines that a patch removes and puts back into context. A model
// writes such patches; a diff program would not.
func minimal(lines []string) []string {
	var result, removed, added []string
	flush := func() {
		result = append(result, align(removed, added)...)
		removed, added = nil, nil
	}
	for _, line := range lines {
		switch line[0] {
		case '-':
			removed = append(removed, line[1:])
		case '+':
			added = append(added, line[1:])
		default:
			flush()
			result = append(result, line)
		}
	}
	flush()
	return result
}

// Unified reads the hunks of one file's unified diff.
func Unified(diff string) []event.Hunk { return hunks(Lines(diff)) }

func hunks(lines []string) []event.Hunk {
	var all []event.Hunk
	var current *event.Hunk
	flush := func() {
		if current != nil && len(current.Lines) > 0 {
			all = append(all, *current)
		}
	}
	for _, line := range lines {
		switch {
		case strings.HasPrefix(line, "@@"):
			flush()
			current = &event.Hunk{}
			if fields := strings.Fields(line); len(fields) > 2 {
				current.OldStart, current.NewStart = start(fields[1], "-"), start(fields[2], "+")
			}
		case current == nil:
		case line == "":
			current.Lines = append(current.Lines, " ")
		case HasAnyPrefix(line, " ", "+", "-"):
			current.Lines = append(current.Lines, line)
		}
	}
	flush()
	return all
}

// start reads one side of a hunk's header. An empty side names the line before it.
func start(side, sign string) int {
	side, signed := strings.CutPrefix(side, sign)
	first, count, _ := strings.Cut(side, ",")
	n, err := strconv.Atoi(first)
	if !signed || err != nil || n < 0 {
		return 0
	}
	if count == "0" {
		n++
	}
	return n
}

// PatchTool describes a call that applies a patch. It runs in the hook, and so
// reads only the headers.
func PatchTool(name, patch, dir string) Tool {
	tool := Tool{Name: name, Class: event.Editing, Input: patch}
	var names []string
	for line := range strings.Lines(patch) {
		verb, file, _ := strings.Cut(line, ":")
		switch verb {
		case "*** Move to":
			names = names[:max(len(names)-1, 0)]
		case "*** Add File", "*** Delete File", "*** Update File":
		default:
			continue
		}
		file = paths.Join(dir, strings.TrimSpace(file))
		tool.Paths, names = append(tool.Paths, file), append(names, paths.Shorten(dir, file))
	}
	tool.Target = Short(strings.Join(names, ", "))
	return tool
}
