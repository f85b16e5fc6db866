package command

import (
	"os"
	"strings"
)

// shell reads the command or the script that a shell is given.
func (r *reader) shell(words []string) {
	switch args := words[1:]; {
	case len(args) == 2 && hasOption(args[:1], "c", "--command") && !strings.Contains(args[1], unknown):
		r.nested(args[1])
	case len(args) == 0 || strings.HasPrefix(args[0], "-") || !r.scriptFile(args[0], false):
		r.opaque(words...)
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
