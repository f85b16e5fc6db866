package shell

import "strings"

// Purpose is what a command line is for.
type Purpose struct {
	// Checks are its test, build and lint commands, without the wrappers, pipes
	// and redirections around them.
	Checks [][]string
	// Opaque means that it runs a script or program that could do anything.
	Opaque bool
	// Quotes means that it prints text from elsewhere: a file, a diff or a log.
	Quotes bool
	// Viewed are the words that may name files which it prints.
	Viewed []string
}

// PurposeOf reads a command line. An empty one is opaque.
func PurposeOf(script string) Purpose {
	p := Purpose{Opaque: strings.TrimSpace(script) == ""}
	for step := range Steps(script) {
		switch call := step.Call; {
		case call.IsCheck():
			p.Checks = append(p.Checks, call.Words)
		case step.Filters && !call.Has(Shell), call.Has(Silent):
		case call.quotes():
			p.Quotes = p.Quotes || !step.Captured
			if call.Has(Views) && !step.Captured {
				p.Viewed = append(p.Viewed, call.Args...)
			}
		default:
			p.Opaque = true
		}
	}
	return p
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
