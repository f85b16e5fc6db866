package command

import (
	"os"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
)

// shell reads the command or the script that a shell is given.
func (r *reader) shell(call shell.Call) {
	script := call.Script()
	switch {
	case !strings.HasSuffix(call.Name, "sh") || call.Name == "pwsh" || call.Name == "fish": // another language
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
