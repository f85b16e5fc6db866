package command

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
)

// Past these bounds a command is not read, and may write anything.
const (
	maxLength    = 1 << 20
	maxTargets   = 500
	maxElsewhere = 16

	maxScripts    = 8
	maxScriptSize = 64 << 10
)

// unknown marks a word that only the shell can expand.
const unknown = "\x00"

type reader struct {
	*Effects
	dir     string
	nesting int
	// input is where the current command's standard input comes from.
	input input
}

type input int

const (
	fromElsewhere input = iota
	fromTheCommand
	fromGit
)

// outputOf says what a command prints, given where its own input comes from.
func outputOf(call shell.Call, in input) input {
	switch call.Name {
	case "echo", "printf", "write-output":
		return fromTheCommand
	case "git", "gh", "jj":
		return fromGit
	case "cat", "tee":
		if call.Name == "tee" || len(call.Args) == 0 {
			return in
		}
	}
	return fromElsewhere
}

// Read finds the effects of a command that starts in the real folder dir.
func Read(text, dir string) *Effects {
	r := reader{Effects: &Effects{}, dir: dir}
	r.script(text)
	if text == "" { // the host has not said
		r.opaque()
	}
	return r.Effects
}

func (r *reader) script(text string) {
	if len(text) > maxLength || r.nesting > shell.MaxNesting {
		r.opaque(text)
		return
	}

	commands, whole := shell.Parse(text)
	if !whole {
		r.opaque(text)
		return
	}
	r.commands(commands)
}

func (r *reader) commands(commands []*shell.Command) {
	var piped input
	for _, c := range commands {
		switch {
		case len(c.Redirected(shell.FromText)) > 0:
			r.input = fromTheCommand
		case c.Piped:
			r.input = piped
		default:
			r.input = fromElsewhere
		}
		piped = outputOf(c.Call(), r.input)
		earlier := len(r.Targets)
		r.redirect(c, piped)
		r.noteElsewhere(c)

		unread := len(r.unread)
		r.program(shell.CallOf(marked(c.Words)))
		if len(r.unread) > unread {
			r.unread = append(r.unread, shell.Texts(c.Redirected(shell.FromText))...)
		}

		r.commands(c.Substitutions)
		if c.Subshell {
			inner := *r
			inner.commands(c.Body)
		} else {
			r.commands(c.Body)
		}
		if c.Then == "&" {
			r.Detached = append(r.Detached, r.Targets[earlier:]...)
		}
	}
}

func (r *reader) redirect(c *shell.Command, output input) {
	for _, file := range marked(c.Redirected(shell.ToFile)) {
		if c.PowerShell {
			file = strings.ReplaceAll(file, `\`, "/")
		}
		r.write(file)
		if output == fromTheCommand {
			r.typed = append(r.typed, file)
		}
	}
}

func (r *reader) noteElsewhere(c *shell.Command) {
	for _, word := range marked(slices.Concat(c.Words[min(len(c.Words), 1):], c.Redirected(shell.FromFile))) {
		word = strings.ReplaceAll(word, `\`, "/")
		leaves := paths.IsAbs(word) || strings.HasPrefix(word, "..") || strings.HasPrefix(word, "~/") || strings.Contains(word, "worktree")
		if !leaves || len(r.Elsewhere) == maxElsewhere {
			continue
		}
		if target, ok := r.resolve(word); ok {
			r.Elsewhere = append(r.Elsewhere, target.Path)
		}
	}
}

func marked(words []shell.Word) []string {
	texts := shell.Texts(words)
	for i, word := range words {
		if word.Dynamic {
			texts[i] += unknown
		}
	}
	return texts
}

func (r *reader) opaque(words ...string) {
	r.Reach = Anything
	r.unread = append(r.unread, strings.Join(words, " "))
}

// resolve turns a word into a target, unless the shell would have to expand it.
func (r *reader) resolve(word string) (Target, bool) {
	word = paths.Here.Native(word)
	if word == "" || strings.ContainsAny(word, unknown+`{\`) || strings.Contains(word, "**") {
		return Target{}, false
	}
	word = paths.ExpandHome(word)
	if strings.HasPrefix(word, "~") { // another user's
		return Target{}, false
	}
	if filepath.IsAbs(word) {
		return Target{Path: paths.Real(word)}, true
	}
	if paths.Foreign(word) {
		return Target{}, false
	}
	tail := path.Clean(word)
	for strings.HasPrefix(tail, "../") {
		tail = tail[len("../"):]
	}
	return Target{Path: paths.Real(filepath.Join(r.dir, word)), Tail: tail}, true
}

func (r *reader) write(words ...string) {
	for _, word := range words {
		if strings.HasPrefix(word, "/dev/") || paths.Here == paths.Windows && strings.EqualFold(word, "nul") {
			continue
		}
		target, ok := r.resolve(word)
		if !ok || target.Tail == "." || target.Tail == ".." || len(r.Targets) >= maxTargets {
			r.opaque(word)
			continue
		}
		r.Targets = append(r.Targets, target)
	}
}

// enter follows a change of folder.
func (r *reader) enter(word string) {
	if target, ok := r.resolve(word); ok && word != "-" {
		r.dir = target.Path
		r.Dirs = append(r.Dirs, r.dir)
	}
}

// shell reads the command or the script that a shell is given.
func (r *reader) shell(call shell.Call) {
	script := call.Script()
	switch {
	case call.Name == "cmd" || call.Name == "fish": // another language
		r.opaque(call.Words...)
	case script != "" && !strings.Contains(script, unknown) && !slices.Contains(call.Wrapping, "xargs"):
		r.nested(script)
	case len(call.Args) == 0 || strings.HasPrefix(call.Args[0], "-") || !r.scriptFile(call.Args[0], false):
		r.opaque(call.Words...)
	}
}

func (r *reader) nested(text string) {
	inner := *r
	inner.nesting++
	inner.script(text)
}

// scriptFile reads a shell script as part of the command, and reports whether
// that tells all that the script does.
func (r *reader) scriptFile(word string, needsShebang bool) bool {
	file, ok := r.resolve(word)
	if !ok || r.scripts >= maxScripts || r.Names(file.Path) {
		return false
	}
	if info, err := os.Stat(file.Path); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptSize {
		return false
	}
	text, err := os.ReadFile(file.Path)
	first, _, _ := strings.Cut(string(text), "\n")
	if err != nil || needsShebang && (!strings.HasPrefix(first, "#!") || !strings.HasSuffix(strings.TrimSpace(first), "sh")) {
		return false
	}
	r.scripts++
	r.nested(string(text))
	// Git may have replaced the script before it ran.
	return !r.Git.Brings
}
