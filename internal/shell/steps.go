package shell

import (
	"iter"
	"slices"
	"strings"
)

// Step is a program that a command line runs.
type Step struct {
	Call Call
	// Within are the simple command itself and then those around it, whose
	// redirections and operators apply to it too.
	Within []*Command
	// Filters means that it works on the output of another command.
	Filters bool
	// Captured means that it prints into a word of another command.
	Captured bool
}

// Outputs lists the files into which the step's output goes, by a redirection or by tee.
func (s Step) Outputs() []string {
	var files []string
	for _, c := range s.Within {
		files = append(files, Texts(c.Redirected(ToFile))...)
	}
	if s.Call.Has(Saves) {
		files = append(files, s.Call.Files()...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasPrefix(file, "/dev/") })
}

// Steps yields the programs of a command line in order, with those of any `sh -c` in its place.
func Steps(script string) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		commands, _ := Parse(script)
		Step{}.walk(commands, 0, yield)
	}
}

func (s Step) walk(commands []*Command, nesting int, yield func(Step) bool) bool {
	for _, c := range commands {
		step := Step{Call: c.Call(), Within: append([]*Command{c}, s.Within...), Filters: c.Piped, Captured: s.Captured}
		captured := Step{Within: step.Within, Captured: true}
		if !captured.walk(c.Substitutions, nesting, yield) {
			return false
		}

		var goOn bool
		switch script := step.Call.Script(); {
		case script != "" && nesting < MaxNesting:
			inner, _ := Parse(script)
			goOn = step.walk(inner, nesting+1, yield)
		case len(c.Words) > 0:
			goOn = yield(step) && step.walk(c.Body, nesting, yield)
		default:
			goOn = step.walk(c.Body, nesting, yield)
		}
		if !goOn {
			return false
		}
	}
	return true
}

// MayRun reports whether a command line runs a program, with its arguments, for
// which wanted is true. It also looks among the arguments of a program that may start others.
func MayRun(script string, wanted func(words []string) bool) bool {
	_, whole := Parse(script)
	for step := range Steps(script) {
		words := step.Call.Words
		if wanted(words) {
			return true
		}

		switch {
		case !whole || step.Call.Has(Shell|Starts|Interpreter):
			words = strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return strings.ContainsRune(" \t\n\"'`;|&()[],", r) })
		case step.Call.Traits != 0: // any other may be a wrapper that the table lacks
			continue
		}
		for i := range words {
			if wanted(words[i:]) {
				return true
			}
		}
	}
	return false
}
