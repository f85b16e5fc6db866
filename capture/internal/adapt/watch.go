package adapt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/store/event"
)

// Hooks are not told whether an MCP tool writes, so the words of its name have to say.
var (
	readingVerbs = []string{"analyze", "check", "describe", "fetch", "find", "get", "list", "preview", "query", "read", "search", "show", "view"}
	// changingVerbs write files if the tool is given a path, or its name has one of fileNouns.
	changingVerbs = []string{
		"add", "append", "apply", "copy", "create", "delete", "edit", "editor", "insert", "modify", "move", "overwrite", "patch", "prepend",
		"put", "remove", "rename", "replace", "save", "set", "update", "write",
	}
	fileNouns = []string{"cell", "code", "diff", "edit", "edits", "file", "files", "lines", "notebook", "patch", "symbol", "text"}
	// sweepingVerbs may write more files than the tool is given.
	sweepingVerbs = []string{"fix", "format", "generate", "organize", "refactor", "refactoring", "reformat", "rename", "scaffold"}
	runningWords  = []string{"bash", "command", "exec", "execute", "process", "run", "shell", "terminal"}
)

// Watch has the files compared around a call of an MCP tool that may write some,
// as they are around a shell command. The phase is ShellStarting or ShellEnded.
// It reports whether the tool is such a one.
func Watch(signal *capture.Signal, phase capture.Phase, tool string, args Object) bool {
	command, writes := likeCommand(tool, args)
	if writes {
		signal.Phase = phase
		signal.Command = command
		signal.Call = cmp.Or(signal.Call, event.NewID(signal.Session, tool, command))
	}
	return writes
}

// likeCommand returns a shell command that can write the same files as an MCP tool.
func likeCommand(tool string, args Object) (command string, writes bool) {
	words := wordsOfTool(tool)
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	if len(words) == 0 || strings.Contains(tool, "mindlog") || leavesFiles(words, args) {
		return "", false
	}

	const unknownProgram = "mcp-tool"
	files := quotedPaths(args)
	switch {
	case has(runningWords) && args.Get("command", "cmd").IsString():
		return args.Text("command", "cmd"), true
	case slices.Contains(runningWords, words[0]) && has([]string{"cell", "code", "script"}):
		return unknownProgram, true
	case args.Get("source").IsString() && args.Get("destination").IsString() && has(changingVerbs):
		program := "mv "
		if slices.Contains(words, "copy") {
			program = "cp "
		}
		return program + quote(args.Text("source")) + " " + quote(args.Text("destination")), true
	case has(sweepingVerbs) && (files != "" || has(fileNouns) || !slices.Contains(words, "rename")):
		return "tee --" + files + "; " + unknownProgram, true
	case has(changingVerbs) && files != "":
		return "tee --" + files, true
	default:
		return unknownProgram, has(changingVerbs) && has(fileNouns)
	}
}

// leavesFiles reports whether a call only reads, or writes on another machine.
func leavesFiles(words []string, args Object) bool {
	reads := slices.Contains(readingVerbs, words[0]) && !slices.Contains(words, "replace")
	isRemote := args.Get("owner") != nil && args.Get("repo") != nil || args.Get("bucket") != nil
	return reads || isRemote || args.Text("command") == "view" || args.Get("dryRun", "dry_run").True()
}

// wordsOfTool splits an MCP tool's own name, without its server's. Other tools have no words.
func wordsOfTool(tool string) []string {
	var name string
	switch {
	case strings.HasPrefix(tool, "mcp__"):
		name = tool[strings.LastIndex(tool, "__"):]
	case strings.HasPrefix(tool, "mcp_"):
		_, name, _ = strings.Cut(tool[len("mcp_"):], "_")
	case strings.HasPrefix(tool, "MCP:"):
		name = tool[len("MCP:"):]
	}

	var spaced strings.Builder
	for _, r := range name {
		if !unicode.IsLower(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// quotedPaths lists the arguments that name files, each after a space.
func quotedPaths(args Object) string {
	var list strings.Builder
	for _, arg := range args {
		name := strings.TrimSuffix(strings.ToLower(arg.Name), "s")
		namesFile := strings.Contains(name, "path") || strings.HasSuffix(name, "file") || name == "filename" || name == "uri"
		if !namesFile || HasAnyPrefix(name, "project", "workspace", "root") {
			continue
		}
		for _, value := range append(arg.Value.List(), arg.Value) {
			if value.IsString() {
				list.WriteString(" " + quote(strings.TrimPrefix(value.Text(), "file://")))
			}
		}
	}
	return list.String()
}

func quote(path string) string { return shell.Quote(strings.ReplaceAll(path, `\`, "/")) }
