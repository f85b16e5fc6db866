package adapt

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// mindlog's own answers are not recorded: they may be about any project, and the
// log would quote itself. These rules tell them from everybody else's.

// isOwnCall recognises a call of one of mindlog's MCP tools or resources, made
// directly or through a tool of the host that passes calls on.
func isOwnCall(name string, args Object) bool {
	if isOwnTool(name) || strings.HasPrefix(args.Text("uri"), "mindlog://") {
		return true
	}
	passedOn := args.Get("arguments", "args", "input", "params")
	inner := args.Text("toolName", "tool_name", "tool", "name")
	if passedOn != nil && inner != "" {
		server := args.Text("server", "server_name", "serverName")
		return isOwnTool(Join("__", server, inner))
	}
	script := args.Text("code", "script")
	return slices.ContainsFunc(api.OwnTools(), func(own string) bool { return strings.Contains(script, "mindlog__"+own+"(") })
}

// isOwnTool recognises mindlog's tools under any host's prefix, and under any name
// that the user gave the server. Other servers have a file_history too, so under
// another name only its answer tells.
func isOwnTool(name string) bool {
	return slices.ContainsFunc(api.OwnTools(), func(own string) bool {
		prefix, found := strings.CutSuffix(name, own)
		return found && (namesMindlog(name) || own != sharedName && endsServerName(prefix))
	})
}

const sharedName = "file_history"

func namesMindlog(words string) bool { return strings.Contains(strings.ToLower(words), "mindlog") }

// endsServerName reports whether a prefix can be all that a host puts before a tool's name.
func endsServerName(prefix string) bool {
	if prefix == "" || strings.HasSuffix(prefix, "__") {
		return true
	}
	last := prefix[len(prefix)-1:]
	return strings.ContainsAny(last, "/:.") || strings.ContainsAny(last, "_-") && !strings.Contains(prefix, "__")
}

// HoldsAnswer reports whether the output of a run that is not known for a call of
// mindlog may still come from its log.
func HoldsAnswer(run *event.Run) bool {
	if run.Class == event.Shell && mayAsk(run.Input.Text) {
		return true
	}
	isHistory := strings.HasSuffix(run.Tool, sharedName) || run.Class != event.Reading && strings.Contains(run.Input.Text, sharedName)
	return isHistory && api.ShowsEdits(run.Output.Text)
}

// mayAsk reports whether any step of a command line may print from mindlog's log.
func mayAsk(command string) bool {
	if namesMindlog(command) && shell.MayRun(command, isQuery) {
		return true
	}
	if !text.ContainsAny(command, api.OwnTools()...) && !strings.Contains(command, "mindlog://") {
		return false
	}

	// The protocol can be spoken by a client on the command line, or by hand.
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'\\=(", r) })
	if !slices.ContainsFunc(words, func(word string) bool { return isOwnTool(word) || strings.HasPrefix(word, "mindlog://") }) {
		return false
	}
	byHand := text.ContainsAny(command, "tools/call", "mindlog://")
	return shell.MayRun(command, func(words []string) bool {
		if len(words) == 0 {
			return false
		}
		name := programName(words[0])
		return strings.Contains(name, "mcp") || name == "inspector" || byHand && (name == "curl" || name == "wget")
	})
}

// isQuery reports whether a program and its arguments ask mindlog about its log.
func isQuery(words []string) bool {
	if len(words) > 2 && words[0] == "go" && words[1] == "run" {
		words = shell.Operands(words[2:])
	}
	if len(words) < 2 || slices.Contains(words, "--help") {
		return false
	}
	name := programName(words[0])
	if name != "mindlog" && !strings.HasPrefix(name, "$") { // the command names mindlog somewhere
		return false
	}

	// Flags, and their values, may come before the command.
	candidates := words[1:2]
	if strings.HasPrefix(words[1], "-") {
		candidates = words[2:]
	}
	return slices.ContainsFunc(candidates, func(word string) bool { return slices.Contains(api.OwnCommands(), word) })
}

// programName is a program's name without its folder, extension or package version.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	name, _, _ = strings.Cut(name, "@")
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".exe"), ".cmd")
}

// isOwnCommand recognises a command line that only asks mindlog, though it may
// change folder first and filter the answer. One that does more, such as writing
// a file, is a shell run like any other, and loses its output in redaction.
func isOwnCommand(command string) bool {
	if !namesMindlog(command) {
		return false
	}

	asks := false
	for step := range shell.Steps(command) {
		switch call := step.Call; {
		case len(step.Outputs()) > 0:
			return false
		case isQuery(call.Words):
			asks = true
		case !step.Filters && call.Name != "cd" && call.Name != "echo":
			return false
		}
	}
	return asks
}
