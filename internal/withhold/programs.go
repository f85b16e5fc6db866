package withhold

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
)

var (
	// quietGit are the subcommands that print no file.
	quietGit = []string{"add", "check-ignore", "checkout", "commit", "ls-files", "mv", "reset", "restore", "rm", "status", "update-index"}
	// copiers give their last operand the content of the one before.
	copiers = []string{"cp", "install", "mv", "copy-item", "move-item", "rename-item"}
	// commandOptions hand a program a command to run.
	commandOptions = []string{"-c", "--command", "--run"}
	// loadingOptions hand a file to a program for its own use.
	loadingOptions = []string{"--env-file", "--key", "--cert", "--exclude", "--exclude-dir", "--ignore", "--glob", "-g", "-name", "-iname", "-path"}
)

// nested reports what the scripts that a command hands on do with private files.
func (r *reading) nested(c *shell.Command) (writes, reads bool) {
	call := c.Call()
	// A program that we do not know may be a wrapper.
	var traits shell.Traits
	for i, word := range c.Words {
		if i <= len(call.Wrapping) || call.Traits == 0 {
			traits |= shell.TraitsOf(word.Text)
		}
		if i <= len(call.Wrapping) && strings.Contains(word.Text, " ") || call.Traits == 0 && slices.Contains(commandOptions, word.Text) {
			traits |= shell.Starts
		}
	}
	if !traits.Has(shell.Shell | shell.Starts | shell.Interpreter) {
		return false, false
	}

	scripts := shell.Texts(slices.Concat(c.Words[1:], c.Redirected(shell.FromText), r.fed))
	if call.Script() != "" && !slices.Contains(scripts, call.Script()) {
		scripts = append(scripts, call.Script())
	}
	// As in: sh -c 'echo … > "$1"' sh .env
	writes = mayRedirect(call.Script()) && slices.ContainsFunc(call.Args, func(arg string) bool { return arg != call.Script() && r.isPrivate(arg) })

	for _, script := range scripts {
		// A script that was withheld earlier may still have its output to come.
		reads = reads || strings.TrimSpace(script) == r.marker
		if traits.Has(shell.Interpreter) && quotesPath(script, r.private) {
			writes = writes || mayWrite(script)
			reads = true
		}
		if traits.Has(shell.Shell|shell.Starts) && strings.ContainsAny(script, " <>") {
			inner := command(script, r.private, r.marker, r.depth+1)
			writes = writes || inner.writes
			reads = reads || inner.shows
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
	if r.anyPrivate(c.Redirected(shell.ToFile)) || slices.Contains(r.copiedIn(call), "/dev/stdin") {
		return true
	}
	if call.Has(shell.Cmdlet) {
		return call.Has(shell.Saves) && slices.ContainsFunc(call.Files(), func(file string) bool { return r.isPrivate(file) || mentions(file, r.private) })
	}

	// Behind a wrapper that we do not know, or `find -exec`, any word may be the program.
	programs := call.Words[:min(len(call.Words), 1)]
	if call.Traits == 0 || call.Has(shell.Starts) || call.Indirect {
		programs = call.Words
	}
	saves := slices.ContainsFunc(programs, func(program string) bool {
		inPlace := slices.Contains([]string{"sed", "gsed", "perl"}, path.Base(program)) && shell.HasOption(call.Args, "i", "--in-place")
		return inPlace || path.Base(program) == "sd" || shell.TraitsOf(program).Has(shell.Saves)
	})
	if saves && slices.ContainsFunc(call.Args, r.isPrivate) {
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
	name := call.Name
	args := call.Args
	switch {
	case slices.Contains([]string{"cd", "pushd", "set-location", "push-location"}, name) && len(call.Files()) > 0:
		dir := call.Files()[0]
		if paths.IsAbs(dir) || strings.HasPrefix(dir, "~") {
			r.dir = ""
		}
		r.dir = path.Join(r.dir, dir)
	case name == "source" || name == ".":
		r.loaded = r.loaded || slices.ContainsFunc(args, r.isPrivate)
		return false
	case name == "printenv", (name == "env" || name == "set") && len(args) == 0,
		slices.Contains([]string{"echo", "printf", "write-host", "write-output"}, name) && strings.Contains(strings.ReplaceAll(strings.Join(args, ""), "$?", ""), "$"):
		r.printsVariables = true
	case name == "git" && len(args) > 0 && slices.Contains(quietGit, args[0]):
		return false
	}
	if call.Has(shell.HidesContent) {
		// The next command may print the file whose name this one gives it.
		return c.Then == "|" && text.ContainsAny(strings.ToLower(r.text), "xargs", "get-content") && slices.ContainsFunc(call.Args, r.isPrivate)
	}

	_, reads := r.nested(c)
	return reads || call.Has(shell.Views) && c.PowerShell && mentions(strings.Join(call.Args, " "), r.private) || r.anyPrivate(c.Items) || r.anyPrivate(c.Redirected(shell.FromFile)) || slices.ContainsFunc(r.operands(call), r.isPrivate)
}

// operands leaves out the arguments that are not files to be printed.
func (r *reading) operands(call shell.Call) []string {
	switch {
	case call.Name == "find" && (slices.Contains(call.Args, "-exec") || strings.Contains(r.text, "xargs")):
		return call.Args
	case call.Name == "get-childitem" && !strings.Contains(r.text, "|"):
		return nil
	case call.Has(shell.Cmdlet) && call.Has(shell.Saves): // an error would quote the command
		return call.Files()
	case call.Has(shell.Cmdlet):
		return slices.Concat(call.Args, call.Files())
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
