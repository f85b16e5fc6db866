package adapt

import (
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Tool describes a call in the log's terms.
type Tool struct {
	Name   string
	Class  event.Class
	Target string
	Input  string
	Paths  []string
}

// Describe describes a call from its arguments, made in the folder dir.
func Describe(name string, class event.Class, args Object, dir string) Tool {
	if class == event.Shell {
		return Command(name, args.Text("command", "cmd", ""), dir)
	}
	tool := Tool{Name: name, Class: class, Input: args.Plain()}
	if class != event.Editing && isOwnCall(name, args) {
		tool.Class = event.Recall
	}
	file := FileOf(args)
	if file != "" && (class == event.Reading || class == event.Editing) {
		tool.Paths = []string{paths.Join(dir, file)}
	}
	switch subject := args.Text("pattern", "query", "url"); {
	case subject != "":
		tool.Target = subject
	case file != "":
		tool.Target = paths.Shorten(dir, file)
	default:
		tool.Target = subjectOf(args)
	}
	tool.Target = Short(tool.Target)
	return tool
}

// FileOf returns the file that a tool's arguments name. Hosts take a URL or a leading ~ for one too.
func FileOf(args Object) string {
	file := args.Get("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path")
	if !file.IsString() {
		return ""
	}

	name := file.Text()
	if strings.HasPrefix(name, "file://") {
		return LocalPath(name)
	}
	return paths.ExpandHome(name)
}

// subjectOf takes only arguments with known names. Any other might be a secret
// that nothing but its name gives away.
func subjectOf(args Object) string {
	subject := args.Get("subject", "title", "description", "skill", "name", "task_name", "agent_name", "question", "dir_path",
		"command", "prompt", "message", "q", "task_id", "taskId", "bash_id", "shell_id", "")
	if !subject.IsString() {
		return ""
	}
	return subject.Text()
}

// Command describes a shell command.
func Command(name, command, dir string) Tool {
	tool := Tool{Name: name, Class: event.Shell, Input: command}
	if isOwnCommand(command) {
		tool.Class = event.Recall
	}
	target := strings.TrimSpace(strings.TrimPrefix(command, "cd "+dir+" && "))
	for {
		line, rest, more := strings.Cut(target, "\n")
		if !more || !HasAnyPrefix(line, "#", "set -") && line != "cd "+dir {
			break
		}
		target = strings.TrimSpace(rest)
	}
	tool.Target = Short(target)
	return tool
}

// Short is a text's first line. Ingest shortens that further once it has redacted
// it. A very long line is cut here, between words: half a secret matches no rule.
func Short(text string) string {
	const most = 1000
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > most {
		line, rest = line[:max(strings.LastIndexAny(line[:most], " \t"), 0)], line
	}
	if line = strings.TrimSpace(line); rest != "" {
		return Join(" ", line, "…")
	}
	return line
}
