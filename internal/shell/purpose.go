package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// Purpose is what a command line is for.
type Purpose struct {
	// Checks are its test, build and lint commands.
	Checks []Check
	// Opaque means that it runs a script or program that could do anything, and
	// Scripts names those, each with its first operand.
	Opaque  bool
	Scripts []string
	// Quotes means that it prints text from elsewhere: a file, a diff or a log.
	Quotes bool
	// Viewed are the words that may name files which it prints, and Searched those
	// that may name files of which it prints some lines.
	Viewed, Searched []string

	// Logs are the files into which the output of its checks and scripts goes.
	Logs []string
	// Cut means that such output goes through a pipe. Hidden means that a failure
	// may not show at all, since it goes to a file or through a filter.
	Cut, Hidden bool
	// EndsInCheck means that nothing after its last check can make it fail.
	EndsInCheck bool
	// ExitEcho is the text, with "$?" in it, by which it prints its last check's exit code.
	ExitEcho string
	// Curtailed means that timeout or head may end a check's output without a word.
	Curtailed bool
	// Stashed means that its checks run with the changes put away by git stash.
	Stashed bool
}

// PurposeOf reads a command line. An empty one is opaque.
func PurposeOf(script string) Purpose {
	p := Purpose{Opaque: strings.TrimSpace(script) == ""}
	var dir string
	var previous Step
	for step := range Steps(script) {
		p.follow(previous, step)
		switch call := step.Call; {
		case call.IsCheck():
			check := call.check(dir)
			check.Exits = !step.Captured
			p.Checks = append(p.Checks, check)
			p.EndsInCheck = check.Exits
			p.ExitEcho = ""
			p.Stashed = false
			p.Curtailed = p.Curtailed || anyAmong("timeout gtimeout", call.Wrapping)
			p.keepOutput(step)
		case call.Name == "cd" && len(call.Args) > 0:
			dir = path.Join(dir, call.Args[0])
		case step.Filters && !call.Has(Shell):
			p.filter(step)
		case call.Has(Silent):
		case call.quotes():
			p.quote(step)
		default:
			p.Opaque = true
			p.EndsInCheck = false
			p.Scripts = append(p.Scripts, strings.Join(call.Words[:min(len(call.Words), 2)], " "))
			p.keepOutput(step)
		}
		previous = step
	}
	return p
}

// follow notes what a step does to the exit code of the checks before it.
func (p *Purpose) follow(previous, step Step) {
	if len(previous.Within) == 0 {
		return
	}
	// The operator between them follows the outermost command that has ended.
	operator := ""
	for _, c := range previous.Within {
		if !slices.Contains(step.Within, c) {
			operator = c.Then
		}
	}

	said := strings.Join(step.Call.Args, " ")
	switch {
	case step.Call.Name == "echo" && previous.Call.IsCheck() && operator == "" && strings.Contains(said, "$?"):
		p.ExitEcho = said
	case step.Call.Name == "echo" && len(p.Checks) > 0 && strings.Contains(said, "${PIPESTATUS[0]}"):
		p.ExitEcho = strings.Replace(said, "${PIPESTATUS[0]}", "$?", 1)
	case step.Call.Name == "git" && strings.HasPrefix(said, "stash pop"):
		p.Stashed = len(p.Checks) > 0
	}
	if operator != "&&" {
		p.EndsInCheck = false
		for i := range p.Checks {
			p.Checks[i].Exits = false
		}
	}
}

func (p *Purpose) keepOutput(step Step) {
	files := step.Outputs()
	p.Logs = append(p.Logs, files...)
	p.Hidden = p.Hidden || len(files) > 0 || step.Captured || step.Within[0].Then == "&"
	if step.Within[0].Then == "&" && step.Call.IsCheck() {
		p.Checks[len(p.Checks)-1].Exits = false
		p.EndsInCheck = false
	}
}

func (p *Purpose) filter(step Step) {
	if len(p.Checks) == 0 && !p.Opaque {
		return
	}
	p.Logs = append(p.Logs, step.Outputs()...)
	keepsFailures := among("cat head tail tee", step.Call.Name) || text.ContainsAny(strings.ToLower(strings.Join(step.Call.Args, " ")), "fail", "error")
	// After another filter, a total may be missing though the output has ended.
	p.Curtailed = p.Curtailed || step.Call.Name == "head" && !p.Cut
	p.Cut = p.Cut || step.Call.Name != "tee"
	p.Hidden = p.Hidden || !keepsFailures
}

func (p *Purpose) quote(step Step) {
	if step.Captured {
		return
	}
	p.Quotes = true
	p.EndsInCheck = false
	if step.Call.Has(Views) {
		p.Viewed = append(p.Viewed, step.Call.Args...)
	} else if step.Call.Has(TakesPattern) {
		p.Searched = append(p.Searched, step.Call.Args...)
	}
}

func (c Call) quotes() bool {
	switch c.Name {
	case "git", "jj", "hg":
		// These run hooks, or a command of the user's.
		return !anyAmong("commit push bisect rebase", c.Args) || anyAmong("log show diff grep cat-file", c.Args)
	case "docker", "podman", "kubectl", "docker-compose":
		return anyAmong("logs", c.Args)
	case "go":
		return len(c.Args) > 0 && c.Args[0] == "doc"
	default:
		return c.Has(Quotes)
	}
}

// ReadsAsCommand reports whether a text opens with a common developer's tool
// and goes on with an argument.
func ReadsAsCommand(text string) bool {
	name, args, _ := strings.Cut(text, " ")
	if name == "go" {
		verb, _, _ := strings.Cut(args, " ")
		return among("test build vet run mod get install generate fmt tool", verb)
	}
	name = strings.TrimPrefix(name, "./")
	return name == nameOf(name) && TraitsOf(name).Has(Common) && args != "" && !strings.ContainsAny(args[:1], " =:(")
}
