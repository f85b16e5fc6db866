package shell

import (
	"slices"
	"strings"
)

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

// maxNesting bounds `sh -c` within `sh -c`.
const maxNesting = 4

// PurposeOf reads a command line. An empty one is opaque.
func PurposeOf(script string) Purpose {
	p := Purpose{Opaque: strings.TrimSpace(script) == ""}
	p.read(script, 0)
	return p
}

func (p *Purpose) read(script string, depth int) {
	for _, c := range split(script) {
		words := unwrap(c.words)
		if len(words) == 0 {
			continue
		}
		name, args := program(words[0]), words[1:]
		switch inner := inlineScript(name, args); {
		case inner != "" && depth < maxNesting:
			p.read(inner, depth+1)
		case isCheck(name, args):
			p.Checks = append(p.Checks, words)
		case c.piped && !isShell(name), isSilent(name):
		case quotes(name, args):
			p.Quotes = true
			if oneOf(name, "cat", "head", "tail", "sed", "nl", "bat", "less") {
				p.Viewed = append(p.Viewed, args...)
			}
		default:
			p.Opaque = true
		}
	}
}

// unwrap drops whatever only sets the scene for the program that follows.
func unwrap(words []string) []string {
	for wrapped := false; len(words) > 0; {
		name := program(words[0])
		switch {
		case isAssignment(words[0]), oneOf(name, "if", "then", "else", "elif", "while", "until", "do", "!", "{"):
			words = words[1:]
		case oneOf(name, "time", "env", "sudo", "nice", "nohup", "timeout", "gtimeout", "stdbuf", "exec", "xargs",
			"xvfb-run", "npx", "bunx", "uvx", "pnpx", "cross-env", "rtk"):
			words, wrapped = words[1:], true
		case wrapped && (strings.HasPrefix(words[0], "-") || startsWithDigit(words[0])):
			words = words[1:]
		case len(words) > 2 && runsProgram(name, words[1]):
			words, wrapped = words[2:], true
			if i := slices.Index(words, "--"); i >= 0 && name == "mise" {
				words = words[i+1:]
			}
		default:
			return words
		}
	}
	return nil
}

func runsProgram(name, verb string) bool {
	switch name {
	case "uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "pixi", "coverage":
		return verb == "run"
	case "mise", "bundle", "npm", "pnpm", "yarn", "asdf", "bun":
		return oneOf(verb, "exec", "x", "dlx")
	case "go":
		return verb == "tool"
	default:
		return verb == "-m" && (strings.HasPrefix(name, "python") || name == "py")
	}
}

func inlineScript(name string, args []string) string {
	if isShell(name) {
		for i := 1; i < len(args); i++ {
			if oneOf(args[i-1], "-c", "-lc", "-ec", "-ic", "-Command", "/c") {
				return strings.Join(args[i:], " ")
			}
		}
	}
	return ""
}

func isCheck(name string, args []string) bool {
	switch name {
	case "pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "tsc", "vue-tsc", "tsgo",
		"gotestsum", "golangci-lint", "staticcheck", "revive", "eslint", "oxlint", "biome", "prettier", "stylelint",
		"ruff", "flake8", "pylint", "mypy", "pyright", "black", "shellcheck", "rustc", "javac", "kotlinc", "ktlint",
		"cc", "c++", "clang-tidy", "cppcheck", "ctest", "ninja", "rspec", "phpunit", "bats", "pre-commit",
		"mvn", "mvnw", "gradle", "gradlew":
		return true
	case "make", "gmake":
		return slices.ContainsFunc(args, namesCheck) || !slices.ContainsFunc(args, isTarget)
	case "go", "cargo", "dotnet", "swift", "zig", "deno", "bazel", "mix", "cmake", "playwright", "next", "vite":
		i := slices.IndexFunc(args, func(arg string) bool {
			return !strings.HasPrefix(arg, "+") && arg != "-C" && !strings.ContainsAny(arg, "/.")
		})
		return i >= 0 && (namesCheck(args[i]) || name == "go" && args[i] == "install")
	case "npm", "pnpm", "yarn", "bun", "mise", "just", "task", "turbo", "nx", "rake", "mage":
		return slices.ContainsFunc(args, namesCheck) && !oneOf(args[0], "install", "add", "i", "view", "info", "ls", "why", "tasks")
	case "node":
		return slices.Contains(args, "--test")
	}
	if isShell(name) {
		i := slices.IndexFunc(args, isTarget)
		return i >= 0 && namesCheck(program(args[i]))
	}
	compiler := strings.TrimRight(name, "-.0123456789")
	return hasSuffix(compiler, "gcc", "g++", "clang", "clang++") || hasSuffix(name, ".sh", ".ps1") && namesCheck(name)
}

// namesCheck reports whether a task or script is named like "test:ci" or "run_lint.sh".
func namesCheck(task string) bool {
	for word := range strings.FieldsFuncSeq(task, func(r rune) bool { return strings.ContainsRune(":-_.", r) }) {
		if oneOf(word, "test", "tests", "check", "checks", "lint", "build", "vet", "typecheck", "tsc", "ci", "verify",
			"compile", "clippy", "nextest", "e2e", "spec", "all", "jest", "vitest", "eslint", "coverage") {
			return true
		}
	}
	return false
}

func quotes(name string, args []string) bool {
	switch name {
	case "cat", "head", "tail", "less", "more", "bat", "nl", "tac", "sed", "awk", "grep", "egrep", "fgrep", "zgrep", "zcat",
		"rg", "ag", "ack", "diff", "jq", "yq", "cut", "sort", "uniq", "strings", "find", "fd", "ls", "tree", "wc",
		"gh", "glab", "curl", "wget", "journalctl", "dmesg", "man", "mindlog", "sqlite3", "Get-Content", "Select-String", "type":
		return true
	case "git", "jj", "hg":
		// These run hooks, or a command of the user's.
		return !slices.ContainsFunc(args, func(arg string) bool { return oneOf(arg, "commit", "push", "bisect", "rebase") }) ||
			slices.ContainsFunc(args, func(arg string) bool { return oneOf(arg, "log", "show", "diff", "grep", "cat-file") })
	case "docker", "podman", "kubectl", "docker-compose":
		return slices.Contains(args, "logs")
	case "go":
		return len(args) > 0 && args[0] == "doc"
	default:
		return false
	}
}

// isSilent reports whether a program prints nothing that could be a verdict.
func isSilent(name string) bool {
	return oneOf(name, "cd", "pushd", "popd", "pwd", "export", "set", "unset", "source", ".", "echo", "printf", "sleep", "true", "false",
		"mkdir", "rm", "cp", "mv", "touch", "chmod", "ln", "which", "command", "date", "test", "[", "[[", "for", "done", "fi", "}",
		"case", "esac", "exit", "wait", "read", "break", "continue", "tee", "seq", "basename", "dirname", "mktemp", "stat")
}

func isShell(name string) bool {
	return oneOf(name, "sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd")
}

func program(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	for _, extension := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "-/ ")
}

func isTarget(arg string) bool {
	return !strings.HasPrefix(arg, "-") && !isAssignment(arg) && !startsWithDigit(arg)
}

func startsWithDigit(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

func oneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}
