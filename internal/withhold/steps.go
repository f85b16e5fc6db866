package withhold

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// HasStep reports whether a shell command runs a program, with its arguments, for
// which wanted is true. It looks into substitutions, wrappers and inner shells,
// and not into quoted text.
func HasStep(command string, wanted func(words []string) bool) bool {
	return hasStep(command, wanted, 0)
}

func hasStep(text string, wanted func([]string) bool, depth int) (found bool) {
	script, ok := parse(text, depth)
	if !ok {
		// In another shell's language, any word may be a program.
		return anyTail(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&()", r) }), wanted)
	}
	r := reading{text: text}
	syntax.Walk(script, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && !found {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				words[i] = r.literal(word)
			}
			found = wanted(words) || startsAnother(words[0]) && (anyTail(words, wanted) ||
				slices.ContainsFunc(words[1:], func(word string) bool { return strings.Contains(word, " ") && hasStep(word, wanted, depth+1) }))
		}
		return !found
	})
	return found
}

func anyTail(words []string, wanted func([]string) bool) bool {
	for i := range words {
		if wanted(words[i:]) {
			return true
		}
	}
	return false
}

func startsAnother(program string) bool {
	return slices.Contains([]string{
		"env", "nice", "nohup", "time", "timeout", "stdbuf", "command", "exec", "eval", "sudo", "xargs", "find", "watch",
		"sh", "bash", "zsh", "dash", "pwsh", "powershell", "cmd",
	}, strings.TrimSuffix(path.Base(program), ".exe"))
}
