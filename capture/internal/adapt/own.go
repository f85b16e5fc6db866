package adapt

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/shell"
)

// mindlog's own answers are not recorded: they may be about any project, and the
// log would quote itself. These rules tell them from everybody else's.

// isOwnCall recognises a call of one of mindlog's MCP tools or resources, made
// directly or through a tool of the host that passes calls on.
func isOwnCall(name string, args Object) bool {
	if isOwnTool(name, args) || strings.HasPrefix(args.Text("uri"), "mindlog://") {
		return true
	}
	passedOn := args.Get("arguments", "args", "input", "params")
	inner := args.Text("toolName", "tool_name", "tool", "name")
	if passedOn != nil && inner != "" {
		server := args.Text("server", "server_name", "serverName")
		return isOwnTool(Join("__", server, inner), passedOn.Object())
	}
	script := args.Text("code", "script")
	return slices.ContainsFunc(api.OwnTools(), func(own string) bool { return strings.Contains(script, "mindlog__"+own+"(") })
}

// isOwnTool recognises mindlog's tools under any host's prefix, and under any name
// that the user gave the server.
func isOwnTool(name string, args Object) bool {
	for _, own := range api.OwnTools() {
		prefix, found := strings.CutSuffix(name, own)
		switch {
		case !found:
		case strings.Contains(strings.ToLower(name), "mindlog"):
			return true
		case own == "file_history": // other servers have one too
			return isServerPrefix(prefix, 1) && args.Text("path") != "" && args.Get("owner", "repo", "repository", "repo_path", "ref", "branch") == nil
		default:
			return isServerPrefix(prefix, len(prefix))
		}
	}
	return false
}

// isServerPrefix reports whether a prefix can be all of a server's name. Where a
// host joins the two like words, only their number tells "memory_" from "forge_get_".
func isServerPrefix(prefix string, maxWords int) bool {
	if prefix == "" || strings.HasSuffix(prefix, "__") || HasAnyPrefix(prefix[len(prefix)-1:], "/", ":", ".") {
		return true
	}
	words := strings.Split(strings.ReplaceAll(strings.TrimPrefix(prefix, "mcp_"), "-", "_"), "_")
	return words[len(words)-1] == "" && len(words)-1 <= maxWords && !strings.Contains(prefix, "__")
}

// MayAsk reports whether any step of a command line may print from mindlog's log.
func MayAsk(command string) bool {
	if strings.Contains(command, "mindlog") && shell.MayRun(command, isQuery) {
		return true
	}
	// The protocol can be spoken by hand, to the server's input or over HTTP.
	callsTool := strings.Contains(command, "tools/call") && slices.ContainsFunc(api.OwnTools(), func(own string) bool { return strings.Contains(command, own) })
	return (callsTool || strings.Contains(command, "mindlog://")) && shell.MayRun(command, func(words []string) bool {
		return len(words) > 0 && slices.Contains([]string{"mcp-server", "curl", "wget", "inspector"}, programName(words[0]))
	})
}

// isQuery reports whether a program and its arguments ask mindlog about its log.
func isQuery(words []string) bool {
	if len(words) > 2 && words[0] == "go" && words[1] == "run" {
		words = words[2:]
	}
	if len(words) < 2 || programName(words[0]) != "mindlog" {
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
	if !strings.Contains(command, "mindlog") {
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
