package gemini

import (
	"cmp"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

var classes = map[string]event.Class{"run_shell_command": event.Shell, "read_file": event.Reading, "write_file": event.Editing, "replace": event.Editing}

// newCall describes a call. Its Echo is made of what both views spell alike: the
// host may resolve a path, or mend a string, between one and the other.
func newCall(id, hostID, name string, args adapt.Object, dir string) adapt.Call {
	file := adapt.FileOf(args)
	echo := event.NewID("call", name, file[strings.LastIndexAny(file, `/\`)+1:], args.Text("command", "pattern", "query", "instruction", "start_line"))
	return adapt.Call{ID: id, HostID: hostID, Echo: echo, Tool: adapt.Describe(name, classes[name], args, dir)}
}

type result struct {
	// shown is what the model was given, and display what the person was.
	shown   string
	display adapt.Value
	status  event.Status
}

// ran reports a finished call and its edit.
func ran(b *adapt.Batch, call adapt.Call, args adapt.Object, r result) {
	output, _, _ := strings.Cut(r.shown, "\n\n<hook_context>")
	output = strings.TrimSuffix(strings.TrimPrefix(output, "<untrusted_context>\n"), "\n</untrusted_context>")
	var work *event.Work
	if call.Name == "run_shell_command" && r.status == event.Completed {
		if _, rest, found := strings.Cut(output[:min(len(output), 80)], "background (PID: "); found {
			process, _, _ := strings.Cut(rest, ")")
			work = adapt.Started(process, "shell", call.Target)
		}
		output, r.status = shellOutput(output)
		if r.display.IsString() && strings.HasPrefix(output, "Output too large.") {
			output = r.display.Text()
		}
	}
	b.Ran(call, r.status, output).Work = work
	if call.Class == event.Editing && r.status == event.Completed {
		b.Edited(call, editOf(call.Name, args, r.display.Object(), output))
	}
}

// shellOutput strips the labels around a command's output. A command that failed
// counts as a successful call, and only its last lines say otherwise.
func shellOutput(text string) (string, event.Status) {
	if strings.HasPrefix(text, "Command was cancelled") || strings.HasPrefix(text, "Command was automatically cancelled") {
		return text, event.Interrupted
	}
	status := event.Completed
	for {
		end := strings.LastIndexByte(text, '\n')
		label, value, _ := strings.Cut(text[end+1:], ": ")
		if end < 0 {
			break
		}
		if label == "Exit Code" && value != "0" && value != "(none)" {
			status = event.Failed
		}
		if label != "Exit Code" && label != "Signal" && label != "Background PIDs" && label != "Process Group PGID" && text[end+1:] != "Error: (none)" {
			break
		}
		text = text[:end]
	}
	if _, output, found := strings.Cut(text, "\nOutput: "); found && strings.HasPrefix(text, "Command: ") {
		text = output
	}
	if text = strings.TrimPrefix(text, "Output: "); text == "(empty)" {
		text = ""
	}
	return text, status
}

func editOf(tool string, args, display adapt.Object, output string) event.Edit {
	path := cmp.Or(display.Text("filePath"), pathIn(output), adapt.FileOf(args))
	before, after := display.Get("originalContent").Optional(), display.Get("newContent").Optional()
	op := event.Modify
	if display.Get("isNewFile").True() || adapt.HasAnyPrefix(output, "Successfully created", "Created new file") {
		op = event.Create
	}
	if after == nil && tool == "write_file" {
		after = args.Get("content").Optional()
	}
	if after == nil && op == event.Create {
		after = args.Get("new_string").Optional()
	}
	edit := adapt.Whole(op, path, before, after)
	if after == nil {
		edit.Hunks = []event.Hunk{adapt.Replacement(args.Text("old_string"), args.Text("new_string"))}
	}
	edit.Uncertain = args.Get("modified_by_user").True()
	return edit
}

// pathIn reads the absolute path from the report of a write or a replacement.
func pathIn(output string) string {
	line, _, _ := strings.Cut(output, "\n")
	_, path, _ := strings.Cut(line, " file: ")
	for _, end := range []string{". Here is", ". User modified", " with provided content"} {
		path, _, _ = strings.Cut(path, end)
	}
	if count := strings.LastIndex(path, " ("); count >= 0 && strings.Contains(path[count:], "replacements)") {
		path = path[:count]
	}
	return strings.TrimSuffix(path, ".")
}
