package fixes

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// An attempt is a shell run, with the programs in it that do its work.
type attempt struct {
	store.Record
	command, output string
	// calls leave out filters, and programs that only look or print.
	calls []shell.Call
	// setting is what else can decide the outcome: folders, variables and wrappers.
	setting []string
	// quotes means that it also runs a program that only looks or prints.
	quotes bool
}

func newAttempt(v *store.View, run store.Record) attempt {
	return parseAttempt(run, v.Text(run.Run.Input), v.Text(run.Run.Output))
}

func parseAttempt(run store.Record, command, output string) attempt {
	a := attempt{Record: run, command: strings.TrimSpace(command), output: output}
	for step := range shell.Steps(command) {
		call := step.Call
		a.setting = append(a.setting, shell.Texts(step.Within[0].Assignments)...)
		switch {
		case step.Filters || step.Captured || call.Name == "":
		case slices.Contains([]string{"cd", "export", "source", "unset"}, call.Name):
			a.setting = append(a.setting, call.Args...)
		case !onlyLooks(call):
			a.calls = append(a.calls, call)
			a.setting = append(a.setting, call.Wrapping...)
		default:
			a.quotes = true
		}
	}
	return a
}

func onlyLooks(call shell.Call) bool {
	if call.Name == "git" {
		subcommand, _ := call.Git()
		return subcommand == "" || slices.Contains(strings.Fields("status diff log show grep blame branch remote ls-files rev-parse"), subcommand)
	}
	asksAboutItself := slices.ContainsFunc(call.Args, func(word string) bool {
		return slices.Contains([]string{"--help", "-h", "help", "--version", "version", "--dry-run"}, word)
	})
	return asksAboutItself || slices.Contains(strings.Fields("ls find tree pwd echo printf which type command wc stat file test [ true sleep grep rg"), call.Name) || call.Has(shell.Views)
}

// couldNotStart reports whether the shell, and not a program, refused.
func (a attempt) couldNotStart() bool {
	return text.ContainsAny(LastLine(a.output), "command not found", ": not found", "is not recognized", ": Permission denied", "permission denied:")
}

func (a attempt) acts() bool { return len(a.calls) > 0 }

// mayRemedy is false for git's bookkeeping, unless it was git that failed.
func (a attempt) mayRemedy(failed attempt) bool {
	isGit := func(call shell.Call) bool { return call.Name == "git" }
	if slices.ContainsFunc(failed.calls, isGit) {
		return a.acts()
	}
	return slices.ContainsFunc(a.calls, func(call shell.Call) bool {
		subcommand, _ := call.Git()
		return !slices.Contains([]string{"add", "commit", "stash", "push"}, subcommand)
	})
}

// bypasses reports whether an attempt only got round the check that had stopped another.
func (a attempt) bypasses(failed attempt) bool {
	return slices.ContainsFunc([]string{"--no-verify", "--force", "push -f", "HUSKY=0", "SKIP=", "|| true"}, func(bypass string) bool {
		return strings.Contains(a.command, bypass) && !strings.Contains(failed.command, bypass)
	})
}

// breaksOffBefore reports whether an output was cut short, as by head, before it came to some tests.
func (a attempt) breaksOffBefore(tests []string) bool {
	if !strings.Contains(a.command, "head") {
		return false
	}
	for line := range runner.Lines(a.output) {
		if line.Kind == runner.Passed && !line.Has(runner.Single) {
			return false
		}
	}
	return slices.ContainsFunc(tests, func(test string) bool { return !strings.Contains(a.output, "PASS: "+test) })
}

// repeats reports whether two attempts differ only in how their output is shown.
func (a attempt) repeats(other attempt) bool {
	return slices.Equal(a.setting, other.setting) && slices.EqualFunc(a.calls, other.calls, func(x, y shell.Call) bool {
		return slices.Equal(essentials(x), essentials(y))
	})
}

// extends reports whether an attempt has every word of a failed one. A check that passes
// with other operands may only have left out what failed.
func (a attempt) extends(failed attempt) bool {
	return !slices.ContainsFunc(failed.calls, func(old shell.Call) bool {
		return !slices.ContainsFunc(a.calls, func(call shell.Call) bool {
			return !slices.ContainsFunc(essentials(old), func(word string) bool { return !slices.Contains(call.Words, word) })
		})
	})
}

// essentials leave out what only makes a run louder or fresher, and prose such as a
// commit's message.
func essentials(call shell.Call) []string {
	return slices.DeleteFunc(slices.Clone(call.Words), func(word string) bool {
		return strings.ContainsAny(word, " \n") && call.Name == "git" || slices.Contains([]string{"-v", "-vv", "-q", "--verbose", "--quiet", "-count=1"}, word)
	})
}

// succeededAs finds the run in which a failed command, or else another form of it, worked.
func (a attempt) succeededAs(v *store.View) (run store.Record, found bool) {
	complaint := LastLine(a.output)
	if !a.acts() || complaint == "" {
		return run, false
	}

	tries := 0
	for later := range v.Events(after(a.Record, event.Did)) {
		if later.Run.Class != event.Shell || later.Agent != a.Agent {
			continue
		}
		tries++
		if tries > mostRuns {
			break
		}
		if later.Run.Status != event.Completed || Failed(v, &later.Event) {
			continue
		}

		next := newAttempt(v, later)
		switch {
		case strings.Contains(next.output, complaint): // a pipe has hidden its status
		case next.repeats(a):
			return later, true
		case !found && tries <= mostTries && next.replaces(a):
			run = later
			found = true
		}
	}
	return run, found
}

// LastLine is the end of an output, if it says more than its exit code.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	line := strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:])
	if strings.HasPrefix(line, "Exit code ") {
		return ""
	}
	return line
}

// replaces reports whether an attempt does in another way all that a failed one was for.
func (a attempt) replaces(failed attempt) bool {
	return !slices.ContainsFunc(failed.calls, func(old shell.Call) bool {
		return !slices.ContainsFunc(a.calls, func(call shell.Call) bool { return standsFor(call, old, failed.couldNotStart()) })
	})
}

func standsFor(call, old shell.Call, unrunnable bool) bool {
	wanted := shell.Operands(essentials(old)[1:])
	given := shell.Operands(essentials(call)[1:])
	hasAll := !slices.ContainsFunc(wanted, func(operand string) bool { return !mentions(given, operand) })

	switch {
	case call.Name == old.Name:
		const subcommands = 2
		return hasAll || len(given) >= subcommands && len(given) < len(wanted) && slices.Equal(given, wanted[:len(given)])
	case !hasAll, slices.Contains(given, "install"), slices.Contains(given, "add") && !slices.Contains(wanted, "add"):
		return false
	case call.Has(shell.Shell|shell.Interpreter) && mentions(given, old.Name):
		return true
	default:
		return strings.Contains(call.Name, old.Name) || strings.Contains(old.Name, call.Name) && len(wanted) > 0 ||
			unrunnable && len(wanted) > 0 && len(given) == len(wanted) && !call.Has(shell.WritesOperands)
	}
}

// mentions also takes the same name in another folder.
func mentions(operands []string, wanted string) bool {
	return slices.ContainsFunc(operands, func(operand string) bool { return path.Base(operand) == path.Base(wanted) })
}
