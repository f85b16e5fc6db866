package withhold

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
)

var (
	// quietGit are the subcommands that print no file.
	quietGit = []string{"add", "check-ignore", "checkout", "commit", "ls-files", "mv", "reset", "restore", "rm", "status", "update-index"}
	// loadingOptions hand a file to a program for its own use.
	loadingOptions = []string{"--env-file", "--key", "--cert", "--exclude", "--exclude-dir", "--ignore", "--glob", "-g", "-name", "-iname", "-path"}
)

// nested reports what the scripts that a command hands on do with private files.
func (r *reading) nested(c *shell.Command) (writes, reads bool) {
	call := c.Call()
	traits := call.Traits
	for _, word := range call.Wrapping {
		traits |= shell.TraitsOf(word)
	}
	if !traits.Has(shell.Shell | shell.Starts | shell.Interpreter) {
		return false, false
	}

	for _, script := range slices.Concat(call.Args, shell.Texts(c.Redirected(shell.FromText))) {
		switch {
		case strings.TrimSpace(script) == r.marker: // it was withheld earlier, and its output may be still to come
			reads = true
		case traits.Has(shell.Interpreter) && quotesPath(script, r.private):
			writes = writes || mayWrite(script)
			reads = true
		case traits.Has(shell.Shell|shell.Starts) && strings.ContainsAny(script, " <>"):
			kept, shown := command(script, r.private, r.marker, r.depth+1)
			writes = writes || kept != script
			reads = reads || shown
		}
	}
	return writes, reads
}

func (r *reading) anyPrivate(words []shell.Word) bool {
	return slices.ContainsFunc(shell.Texts(words), r.isPrivate)
}

// writes reports whether a command puts its own words into a private file.
func (r *reading) writes(c *shell.Command) bool {
	call := c.Call()
	inPlace := slices.Contains([]string{"sed", "gsed", "perl"}, call.Name) && shell.HasOption(call.Args, "i", "--in-place")
	if r.anyPrivate(c.Redirected(shell.ToFile)) || (inPlace || call.Has(shell.Saves)) && slices.ContainsFunc(call.Args, r.isPrivate) {
		return true
	}

	writes, _ := r.nested(c)
	return writes
}

// reads reports whether a command may print a private file. It also notes what
// later commands depend on.
func (r *reading) reads(c *shell.Command) bool {
	call := c.Call()
	r.loaded = r.loaded || slices.ContainsFunc(call.Wrapping, r.isPrivate)
	switch name, args := call.Name, call.Args; {
	case name == "cd" && len(args) > 0:
		if paths.IsAbs(args[0]) || strings.HasPrefix(args[0], "~") {
			r.dir = ""
		}
		r.dir = path.Join(r.dir, args[0])
	case name == "source" || name == ".":
		r.loaded = r.loaded || slices.ContainsFunc(args, r.isPrivate)
		return false
	case name == "printenv", (name == "env" || name == "set") && len(args) == 0,
		(name == "echo" || name == "printf") && strings.Contains(strings.ReplaceAll(strings.Join(args, ""), "$?", ""), "$"):
		r.printsVariables = true
	case name == "git" && len(args) > 0 && slices.Contains(quietGit, args[0]):
		return false
	}
	if call.Has(shell.HidesContent) {
		return false
	}

	_, reads := r.nested(c)
	return reads || r.anyPrivate(c.Items) || r.anyPrivate(c.Redirected(shell.FromFile)) || slices.ContainsFunc(r.operands(call), r.isPrivate)
}

// operands leaves out the arguments that are not files to be printed.
func (r *reading) operands(call shell.Call) []string {
	if call.Name == "find" && (slices.Contains(call.Args, "-exec") || strings.Contains(r.text, "xargs")) {
		return call.Args
	}

	var operands []string
	pattern := call.Has(shell.TakesPattern)
	for i, arg := range call.Args {
		switch {
		case strings.HasPrefix(arg, "--include="):
			operands = append(operands, strings.TrimPrefix(arg, "--include="))
		case strings.HasPrefix(arg, "-"):
		case i > 0 && (slices.Contains(loadingOptions, call.Args[i-1]) || call.Name == "ssh" && call.Args[i-1] == "-i"):
			r.loaded = r.loaded || r.isPrivate(arg)
		case pattern:
			pattern = false
		default:
			operands = append(operands, arg)
		}
	}
	return operands
}
