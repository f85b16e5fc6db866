package shell

import (
	"slices"
	"strings"
)

// Call is a program with its arguments.
type Call struct {
	// Words are the program as it was typed, and then Args.
	Words []string
	// Name is the program in lower case, without its folder or ".exe". It is empty if there is none.
	Name string
	Args []string
	Traits

	// Wrapping are the words before the program, such as "sudo -u app".
	Wrapping []string
	// Indirect means that a wrapper finds the program itself, in a package or a container.
	Indirect bool
}

// CallOf finds the program behind any wrappers.
func CallOf(words []string) Call {
	var call Call
	for rest := words; len(rest) > 0; {
		call.Wrapping = words[:len(words)-len(rest)]
		call.Words = rest
		call.Name = nameOf(rest[0])
		call.Args = rest[1:]
		known := lookUp(call.Name)
		call.Traits = known.traits
		if known.wrapper == nil || call.Name == "command" && slices.Contains(call.Args, "-v") {
			break
		}

		rest = known.wrapper.unwrap(call.Args)
		call.Indirect = call.Indirect || known.wrapper.indirect && len(rest) > 0
	}
	return call
}

// unwrap returns the program that the wrapper was given, with its arguments.
func (w *wrapper) unwrap(args []string) []string {
	needsVerb := w.verbs != ""
	operands := w.operands
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case needsVerb && among(w.verbs, arg):
			needsVerb = false
		case among(w.valued, arg):
			i++
		case strings.HasPrefix(arg, "-"), isAssignment(arg), needsVerb && among(w.groups, arg):
		case needsVerb && w.runsChecks && TraitsOf(arg).Has(Tests|Lints|Builds):
			return args[i:]
		case needsVerb:
			return nil
		case operands > 0:
			operands--
		case strings.Contains(arg, "@") && slices.Contains(args[i:], "--") && w.verbs != "": // mise exec node@22 -- …
		default:
			return args[i:]
		}
	}
	return nil
}

// Script returns the command that a shell is given as an argument, if it is.
func (c Call) Script() string {
	if !c.Has(Shell) {
		return ""
	}
	for i, arg := range c.Args[:max(len(c.Args)-1, 0)] {
		switch option := strings.ToLower(arg); {
		case option == "-command", option == "/c", option == "-c" && among("powershell pwsh", c.Name):
			return strings.Join(c.Args[i+1:], " ")
		case len(option) <= len("-eulc") && strings.HasPrefix(option, "-") && strings.HasSuffix(option, "c"):
			return c.Args[i+1]
		}
	}
	return ""
}

// Git gives the subcommand that a call asks git for, and its arguments. It is empty for
// any other program.
func (c Call) Git() (subcommand string, args []string) {
	for i := 0; i < len(c.Args) && c.Name == "git"; i++ {
		switch arg := c.Args[i]; {
		case arg == "-C", arg == "-c":
			i++
		case !strings.HasPrefix(arg, "-"):
			return arg, c.Args[i+1:]
		}
	}
	return "", nil
}

// Files are the arguments that may name files.
func (c Call) Files() []string {
	if c.Has(Cmdlet) {
		files, _ := c.Parameters()
		return files
	}
	return Operands(c.Args)
}

// Operands are the arguments that are not options. An option's value may be among them.
func Operands(args []string) []string {
	var found []string
	for i, arg := range args {
		if arg == "--" {
			return append(found, args[i+1:]...)
		}
		if arg != "" && arg[0] != '-' {
			found = append(found, arg)
		}
	}
	return found
}

// HasOption looks for a short option, alone or in a cluster, or a long one.
func HasOption(args []string, short, long string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return strings.HasPrefix(arg, long)
		}
		return strings.HasPrefix(arg, "-") && strings.Contains(arg, short)
	})
}

// among reports whether a word is in a list that spaces divide.
func among(list, word string) bool {
	if !strings.Contains(list, word) { // the usual answer, and far quicker than splitting
		return false
	}
	for name := range strings.FieldsSeq(list) {
		if name == word {
			return true
		}
	}
	return false
}

// anyAmong reports whether any of the words is in the list.
func anyAmong(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(list, word) })
}
