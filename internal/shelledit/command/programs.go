package command

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
)

// program notes the effects of one simple command.
func (r *reader) program(call shell.Call) {
	if len(call.Words) == 0 {
		return
	}
	args := call.Args
	if slices.Contains(call.Wrapping, "xargs") {
		args = append(slices.Clone(args), unknown)
	}

	dir, _ := path.Split(call.Words[0])
	switch name := call.Name; {
	case call.Indirect, dir != "" && dir != "/bin/" && dir != "/usr/bin/":
		r.unfamiliar(call)
	case name == "cd", name == "pushd", name == "set-location", name == "push-location":
		dirs := call.Files()
		if len(dirs) == 1 {
			r.enter(dirs[0])
		}
	case call.Has(shell.WritesNothing), name == "command", name == "env", name == "exec":
	case call.Has(shell.Cmdlet):
		r.cmdlet(call)
	case call.Has(shell.WritesOperands):
		r.write(shell.Operands(args)...)
	case name == "cp", name == "mv":
		r.transfer(args, name == "mv")
	case name == "sed", name == "gsed":
		r.sed(args)
	case name == "git":
		r.git(args)
	case name == "jj":
		r.jujutsu(args)
	case name == "patch":
		r.patch(args)
	case call.Has(shell.Shell):
		r.shell(call)
	case !onlyPrints(name, args):
		r.unfamiliar(call)
	}
}

// cmdlet notes the effects of one that writes files.
func (r *reader) cmdlet(call shell.Call) {
	files, to := call.Parameters()
	switch {
	case len(files) == 0: // they come through the pipe
		r.opaque(call.Words...)
	case call.Name == "new-item" && slices.ContainsFunc(call.Args, func(arg string) bool { return strings.EqualFold(arg, "directory") }):
	case call.Has(shell.WritesOperands):
		r.write(files...)
	case call.Name == "rename-item":
		r.transfer([]string{files[0], path.Join(path.Dir(files[0]), to)}, true)
	default:
		r.transfer(append(files, to), call.Name == "move-item")
	}
}

func (r *reader) transfer(args []string, moves bool) {
	paths := shell.Operands(args)
	if len(paths) < 2 || shell.HasOption(args, "t", "--target") || shell.HasOption(args, "b", "--backup") {
		r.opaque(args...)
		return
	}
	sources, last := paths[:len(paths)-1], paths[len(paths)-1]
	r.write(last)
	transfers := &r.Copies
	if moves {
		transfers = &r.Moves
		r.write(sources...)
	}
	to, ok := r.resolve(last)
	for _, source := range sources {
		if from, known := r.resolve(source); ok && known && len(*transfers) < maxTargets {
			*transfers = append(*transfers, Transfer{from.Path, to.Path})
		}
	}
}

func (r *reader) sed(args []string) {
	var scripts, files []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "":
		case arg[0] != '-':
			files = append(files, arg)
		case strings.HasPrefix(arg, "--expression="):
			scripts = append(scripts, arg)
		case arg[len(arg)-1] == 'e' && !strings.HasPrefix(arg, "--") && !strings.Contains(arg, "i") && i+1 < len(args):
			i++
			scripts = append(scripts, args[i])
		case strings.Trim(arg, "-nErsuzi") != "" && !strings.HasPrefix(arg, "-i.") && arg != "--in-place":
			r.opaque(args...)
		}
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	if slices.ContainsFunc(scripts, mayWriteFile) {
		r.opaque(args...)
	}
	if shell.HasOption(args, "i", "--in-place") {
		r.write(files...)
	}
}

// mayWriteFile looks for sed's w command, which unlike the end of a word follows no letter.
func mayWriteFile(script string) bool {
	for i := range len(script) {
		if strings.HasPrefix(script[i:], "w ") && (i == 0 || script[i-1]|0x20 < 'a' || script[i-1]|0x20 > 'z') {
			return true
		}
	}
	return false
}

// onlyPrints reports whether a program mostly prints, and was not told to write.
func onlyPrints(name string, args []string) bool {
	line := strings.ToLower(strings.Join(args, " "))
	switch name {
	case "find":
		return !text.ContainsAny(line, "-exec", "-ok", "-delete", "-fprint", "-fls")
	case "sort", "tree":
		return !shell.HasOption(args, "o", "--output")
	case "uniq":
		return len(shell.Operands(args)) <= 1
	case "awk", "gawk":
		return !text.ContainsAny(line, ">", "|", "system", "inplace", unknown) && !shell.HasOption(args, "f", "--file")
	default:
		return false
	}
}

func (r *reader) unfamiliar(call shell.Call) {
	subcommand := strings.Join(call.Words[:min(len(call.Words), 3)], " ")
	switch {
	case slices.Contains([]string{"gh pr checkout", "gh pr merge", "gh repo clone", "gh repo sync"}, subcommand):
		r.Git.Brings = true
	case call.SparesSources() && !strings.HasSuffix(call.Name, ".sh"):
		r.Reach = max(r.Reach, Incidental)
	case call.Indirect || !strings.Contains(call.Words[0], "/") || !r.scriptFile(call.Words[0], true):
		r.opaque(slices.Concat(call.Wrapping, call.Words)...)
	}
}
