package codex

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Hooks know the tools by these names, so the log does too.
const (
	shellTool = "Bash"
	patchTool = "apply_patch"
)

// tool is a call's description, and the patch that it would apply.
type tool struct {
	adapt.Tool
	patch, patchDir string
}

func describe(name string, args adapt.Object, dir string) tool {
	switch name {
	case patchTool:
		return patching(args.Text("command", "input", "patch", ""), dir)
	case shellTool, "exec_command", "shell", "shell_command", "local_shell", "container.exec":
		if workdir := args.Text("workdir", "working_directory"); workdir != "" {
			dir = paths.Join(dir, workdir)
		}
		return running(commandLine(args.Get("cmd", "command")), dir)
	case "view_image", "read_file":
		return tool{Tool: adapt.Describe(name, event.Reading, args, dir)}
	default:
		return tool{Tool: adapt.Describe(name, "", args, dir)}
	}
}

func patching(patch, dir string) tool {
	return tool{adapt.PatchTool(patchTool, patch, dir), patch, dir}
}

// running describes a command. The host applies one that is only a patch itself,
// without a shell.
func running(command, dir string) tool {
	t := tool{Tool: adapt.Command(shellTool, command, dir)}
	lead, _, found := strings.Cut(command, adapt.PatchOpening)
	if !found || !strings.Contains(lead, "apply_patch") && !strings.Contains(lead, "applypatch") {
		return t
	}
	if rest, moves := strings.CutPrefix(lead, "cd "); moves {
		if folder, after, chained := strings.Cut(rest, "&&"); chained {
			dir, lead = paths.Join(dir, strings.Trim(folder, ` "'`)), after
		}
	}
	_, tail, _ := strings.Cut(command, "\n*** End Patch")
	if strings.HasPrefix(strings.TrimSpace(lead), "apply") && len(strings.Fields(tail)) <= 1 {
		return patching(command, dir)
	}
	t.patch, t.patchDir = command, dir
	return t
}

// commandLine reads a command that is a string or a list of arguments.
func commandLine(command adapt.Value) string {
	if command.IsString() {
		return command.Text()
	}
	var words []string
	for _, word := range command.List() {
		words = append(words, word.Text())
	}
	if call := shell.CallOf(words); len(call.Wrapping) == 0 && call.Script() != "" {
		return call.Script()
	}
	return strings.Join(words, " ")
}

// callID names a call in both views. Forks copy calls with their ids, so the
// session counts only where the id is a short one.
func callID(session, id string) string {
	if adapt.Unique(id) {
		return event.NewID("call", id)
	}
	return event.NewID(session, "call", id)
}

// scriptEcho pairs a call that a script made with the script's text, where the
// rollout has no record of the call itself.
func scriptEcho(t tool) string { return event.NewID("script", t.Name, text.Squeeze(t.Input)) }

// outcome is what a tool's output says.
type outcome struct {
	status event.Status
	output string
	// process is set for a command that goes on.
	process string
}

// readOutput reads any of the forms in which the model is given a result: JSON,
// a header and then "Output:", or bare text.
func readOutput(text string) outcome {
	if fields := adapt.Value(text).Object(); fields.Get("output").IsString() {
		o := outcome{status: event.Completed, output: fields.Text("output")}
		switch code := cmp.Or(fields.Text("exit_code"), fields.Get("metadata").Object().Text("exit_code")); {
		case code != "":
			o.status = exitStatus(code)
		case fields.Get("session_id") != nil:
			o.status, o.process = event.Running, fields.Text("session_id")
		}
		return o
	}
	head, body, found := strings.Cut(text, "\nOutput:")
	if !found || !adapt.HasAnyPrefix(text, "Chunk ID:", "Command:", "Exit code:", "Wall time") {
		return outcome{status: bareStatus(text), output: text}
	}
	o := outcome{status: event.Completed, output: strings.TrimPrefix(body, "\n")}
	for line := range strings.SplitSeq(head, "\n") {
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case adapt.HasAnyPrefix(line, "Exit code: ", "Process exited with code "):
			o.status = exitStatus(last)
		case strings.HasPrefix(line, "Process running with session ID "):
			o.status, o.process = event.Running, last
		}
	}
	return o
}

func exitStatus(code string) event.Status {
	if n, err := strconv.Atoi(code); err == nil && n != 0 {
		return event.Failed
	}
	return event.Completed
}

// bareStatus judges text without a header, which is how the host words a failure.
func bareStatus(text string) event.Status {
	line, _, _ := strings.Cut(text[:min(len(text), 80)], "\n")
	switch {
	case strings.HasPrefix(line, "aborted") || strings.Contains(line, "rejected by user") || strings.Contains(line, "aborted by user"):
		return event.Interrupted
	case adapt.HasAnyPrefix(line, "{", "["):
		return event.Completed
	case strings.Contains(line, " failed:") || adapt.HasAnyPrefix(line, "failed ", "exec_command failed", "err:", "error:", "execution error", "patch rejected", "unsupported call"):
		return event.Failed
	default:
		return event.Completed
	}
}

// applied reports whether an output says that a patch went in. The host marks a
// failed patch with no flag.
func applied(output string) bool {
	return strings.Contains(output, "Success. Updated the following files")
}

// mcpOutput reads an MCP tool's result.
func mcpOutput(result adapt.Object) outcome {
	o := outcome{status: event.Completed, output: cmp.Or(result.Get("content").Content(), result.Text("structuredContent"))}
	if result.Get("isError").True() {
		o.status = event.Failed
	}
	return o
}
