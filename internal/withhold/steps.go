package withhold

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
)

// HasStep reports whether a shell command runs a program, with its arguments, for
// which wanted is true. It looks into substitutions, wrappers and inner shells,
// and not into quoted text.
func HasStep(command string, wanted func(words []string) bool) bool {
	return hasStep(command, wanted, 0)
}

func hasStep(text string, wanted func([]string) bool, depth int) bool {
	commands, whole := shell.Parse(text)
	if !whole || depth > shell.MaxNesting {
		// In another shell's language, any word may be a program.
		return anyTail(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&()", r) }), wanted)
	}

	isScript := func(word string) bool { return strings.Contains(word, " ") && hasStep(word, wanted, depth+1) }
	for c := range shell.All(commands...) {
		call := c.Call()
		startsAnother := len(call.Wrapping) > 0 || call.Has(shell.Shell|shell.Starts)
		if len(call.Words) > 0 && wanted(call.Words) || startsAnother && anyTail(shell.Texts(c.Words), wanted) ||
			call.Has(shell.Shell|shell.Starts) && slices.ContainsFunc(call.Args, isScript) {
			return true
		}
	}
	return false
}

func anyTail(words []string, wanted func([]string) bool) bool {
	for i := range words {
		if wanted(words[i:]) {
			return true
		}
	}
	return false
}
