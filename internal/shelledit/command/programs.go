package command

import (
	"path"
	"slices"
	"strings"
)

// program notes the effects of one simple command.
func (r *reader) program(words []string) {
	if len(words) == 0 {
		return
	}
	name, args := words[0], words[1:]
	if dir, base := path.Split(name); dir == "/bin/" || dir == "/usr/bin/" {
		name = base
	}
	switch name {
	case ":", "[", "basename", "cat", "chmod", "cmp", "column", "comm", "cut", "date", "df", "diff", "dirname", "du",
		"echo", "egrep", "exit", "false", "fgrep", "file", "grep", "head", "hexdump", "id", "jq", "kill", "ls", "lsof",
		"md5sum", "mkdir", "nl", "od", "paste", "pgrep", "popd", "printenv", "printf", "ps", "pwd", "read", "readlink",
		"realpath", "rg", "rmdir", "seq", "set", "sha1sum", "sha256sum", "shasum", "sleep", "stat", "tac", "tail", "test",
		"tr", "true", "type", "uname", "unset", "wait", "wc", "which", "whoami":
	case "cd", "pushd":
		if dirs := operands(args); len(dirs) == 1 {
			r.enter(dirs[0])
		}
	case "rm", "tee", "touch", "truncate", "unlink":
		r.write(operands(args)...)
	case "cp", "mv":
		r.transfer(args, name == "mv")
	case "sed", "gsed":
		r.sed(args)
	case "awk", "gawk", "find", "sort", "tree", "uniq":
		if filterWrites(name, args) {
			r.opaque(words...)
		}
	case "command", "env", "exec", "nice", "nohup", "sudo", "timeout":
		r.wrapped(words)
	case "xargs":
		r.wrapped(append(slices.Clone(words), unknown))
	case "bash", "dash", "sh", "zsh":
		r.shell(words)
	case "git":
		r.git(args)
	default:
		r.unfamiliar(words)
	}
}

// operands are the arguments that are not options. An option's value may be among them.
func operands(args []string) []string {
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

// hasOption looks for a short option, alone or in a cluster, or a long one.
func hasOption(args []string, short, long string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return strings.HasPrefix(arg, long)
		}
		return strings.HasPrefix(arg, "-") && strings.Contains(arg, short)
	})
}

func (r *reader) transfer(args []string, moves bool) {
	paths := operands(args)
	if len(paths) < 2 || hasOption(args, "t", "--target") || hasOption(args, "b", "--backup") {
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
	if hasOption(args, "i", "--in-place") {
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

// filterWrites reports whether a program that mostly prints was told to write.
func filterWrites(name string, args []string) bool {
	switch name {
	case "find":
		return containsAny(args, "-exec", "-ok", "-delete", "-fprint", "-fls")
	case "sort", "tree":
		return hasOption(args, "o", "--output")
	case "uniq":
		return len(operands(args)) > 1
	default:
		return containsAny(args, ">", "|", "system", "inplace", unknown) || hasOption(args, "f", "--file")
	}
}

func containsAny(words []string, parts ...string) bool {
	text := strings.ToLower(strings.Join(words, " "))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// wrapped skips a wrapper's options, numbers and assignments to get at the program.
func (r *reader) wrapped(words []string) {
	if words[0] == "command" && len(words) > 1 && words[1] == "-v" {
		return
	}
	for i, word := range words[1:] {
		if word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=") {
			r.program(words[1+i:])
			return
		}
	}
}

func (r *reader) unfamiliar(words []string) {
	line := strings.Join(words, " ") + " "
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix+" ") })
	}
	switch {
	case startsWith("gh pr checkout", "gh pr merge", "gh repo clone", "gh repo sync"):
		r.Git.Brings = true
	case startsWith("go test", "go vet", "go build", "cargo test", "cargo check", "cargo build", "cargo clippy",
		"pytest", "python -m pytest", "python3 -m pytest", "python -m unittest", "python3 -m unittest", "uv run pytest",
		"npm test", "npm run test", "pnpm test", "yarn test", "bun test", "npx jest", "npx vitest",
		"make test", "dotnet test", "mvn test", "./gradlew test", "mypy", "rspec", "bundle exec rspec") &&
		!containsAny(words, " -u", "update", "fix", "write", "golden", "snapshot", "bless", "gen", "record"):
		r.Reach = max(r.Reach, Incidental)
	case !strings.Contains(words[0], "/") || !r.scriptFile(words[0], true):
		r.opaque(words...)
	}
}
