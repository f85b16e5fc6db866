package withhold

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Programs by what they do with a file that they are given. Any other is taken
// to print it.
const (
	neverPrint = " [ basename cd chmod chown code cp dirname du echo file ln ls mkdir mv open printf readlink realpath rm rmdir" +
		" scp rsync sha256sum shasum md5sum ssh-add ssh-keygen stat test touch tree wc "
	searchers    = " ack ag awk egrep fgrep grep jq rg sed yq "
	shells       = " bash sh zsh dash ssh docker kubectl eval su "
	interpreters = " bun deno node perl php powershell pwsh python python3 ruby uv "
	wrappers     = " command nice nohup sudo time xargs "
	quietGit     = " add check-ignore checkout commit ls-files mv reset restore rm status update-index "
	// These options hand a file to a program for its own use.
	loadingOptions = " --env-file --key --cert --exclude --exclude-dir --ignore --glob -g -name -iname -path "
)

func among(names, name string) bool { return name != "" && strings.Contains(names, " "+name+" ") }

// call returns the program that a statement runs, if it is a simple command.
func (r *reading) call(statement *syntax.Stmt) (program string, args []string) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return "", nil
	}
	for _, word := range call.Args {
		typed := r.literal(word)
		if program == "" || among(wrappers, program) {
			program = path.Base(typed)
		} else {
			args = append(args, typed)
		}
	}
	return program, args
}

// scripts returns the texts that a statement may hand to an interpreter.
func (r *reading) scripts(statement *syntax.Stmt) []string {
	var scripts []string
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			if typed := r.source(word); len(typed) > 2 && (typed[0] == '"' || typed[0] == '\'') {
				scripts = append(scripts, typed[1:len(typed)-1])
			}
		}
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			body := r.hereDocument(redirect)
			scripts = append(scripts, r.text[body.start:body.end])
		}
	}
	return scripts
}

// nested reports what the scripts in a statement do with private files.
func (r *reading) nested(statement *syntax.Stmt, program string) (writes, reads bool) {
	// A script that was withheld earlier may still have its output to come.
	isWithheld := func(text string) bool { return strings.TrimSpace(text) == r.marker }
	if _, args := r.call(statement); among(shells+interpreters, program) {
		reads = slices.ContainsFunc(args, isWithheld) || slices.ContainsFunc(r.scripts(statement), isWithheld)
	}
	for _, script := range r.scripts(statement) {
		switch {
		case among(shells, program):
			kept, shown := command(script, r.private, r.marker, r.depth+1)
			writes, reads = writes || kept != script, reads || shown
		case among(interpreters, program) && quotesPath(script, r.private):
			writes, reads = writes || mayWrite(script), true
		}
	}
	return writes, reads
}

// writes reports whether a statement puts its own words into a private file.
func (r *reading) writes(statement *syntax.Stmt) bool {
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if r.isPrivate(r.literal(redirect.Word)) {
				return true
			}
		}
	}
	program, args := r.call(statement)
	switch strings.ToLower(program) {
	case "tee", "dd", "sponge", "set-content", "add-content", "out-file":
		return slices.ContainsFunc(args, r.isPrivate)
	case "sed", "perl":
		inPlace := func(arg string) bool {
			return strings.HasPrefix(arg, "-") && strings.Contains(arg[:min(len(arg), 4)], "i")
		}
		if slices.ContainsFunc(args, inPlace) && slices.ContainsFunc(args, r.isPrivate) {
			return true
		}
	}
	writes, _ := r.nested(statement, program)
	return writes
}

// reads reports whether a statement may print a private file. It also notes what
// later statements depend on.
func (r *reading) reads(statement *syntax.Stmt) bool {
	program, args := r.call(statement)
	for _, redirect := range statement.Redirs {
		if redirect.Op == syntax.RdrIn && !among(neverPrint, program) && r.isPrivate(r.literal(redirect.Word)) {
			return true
		}
	}
	switch {
	case program == "cd" && len(args) > 0:
		if path.IsAbs(args[0]) || strings.HasPrefix(args[0], "~") {
			r.dir = ""
		}
		r.dir = path.Join(r.dir, args[0])
	case program == "source" || program == ".":
		r.loaded = r.loaded || slices.ContainsFunc(args, r.isPrivate)
		return false
	case program == "printenv", among(" env set ", program) && len(args) == 0,
		among(" echo printf ", program) && strings.Contains(strings.ReplaceAll(strings.Join(args, ""), "$?", ""), "$"):
		r.printsVariables = true
	}
	if among(neverPrint, program) || program == "git" && len(args) > 0 && among(quietGit, args[0]) {
		return false
	}
	if loop, ok := statement.Cmd.(*syntax.ForClause); ok {
		if list, ok := loop.Loop.(*syntax.WordIter); ok {
			return slices.ContainsFunc(list.Items, func(word *syntax.Word) bool { return r.isPrivate(r.literal(word)) })
		}
	}
	_, reads := r.nested(statement, program)
	return reads || slices.ContainsFunc(r.operands(program, args), r.isPrivate)
}

// operands leaves out the arguments that are not files to be printed.
func (r *reading) operands(program string, args []string) []string {
	if program == "find" && (slices.Contains(args, "-exec") || strings.Contains(r.text, "xargs")) {
		return args
	}
	var operands []string
	pattern := among(searchers, program)
	for i, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--include="):
			operands = append(operands, strings.TrimPrefix(arg, "--include="))
		case strings.HasPrefix(arg, "-"):
		case i > 0 && (among(loadingOptions, args[i-1]) || program == "ssh" && args[i-1] == "-i"):
			r.loaded = r.loaded || r.isPrivate(arg)
		case pattern:
			pattern = false
		default:
			operands = append(operands, arg)
		}
	}
	return operands
}
