package shell

import "strings"

// ReadsAsCommand reports whether a text opens with a common developer's tool
// and goes on with an argument.
func ReadsAsCommand(text string) bool {
	name, args, _ := strings.Cut(text, " ")
	switch name {
	case "go":
		verb, _, _ := strings.Cut(args, " ")
		return oneOf(verb, "test", "build", "vet", "run", "mod", "get", "install", "generate", "fmt", "tool")
	case "git", "gh", "npm", "npx", "pnpm", "yarn", "bun", "node", "tsc", "cargo", "make", "mise", "just", "docker", "kubectl",
		"python", "python3", "pip", "uv", "pytest", "ruff", "mvn", "gradle", "./gradlew", "./mvnw", "gcc", "clang", "cmake",
		"golangci-lint", "gofmt", "curl", "psql", "grep", "rg", "sh", "bash", "dotnet", "bundle", "terraform":
		return args != "" && !strings.ContainsAny(args[:1], " =:(")
	default:
		return false
	}
}

// Job is the sort of work that a check does. Jobs combine as bits.
type Job uint8

// The jobs.
const (
	Testing Job = 1 << iota
	Linting
	Building
)

// JobOf tells what one of a Purpose's checks does. A task such as "ci" may do all.
func JobOf(check []string) Job {
	for i, word := range check[:min(len(check), 4)] {
		if i == 0 {
			word = program(word)
		}
		switch {
		case containsAny(word, "test", "jest", "spec", "mocha", "e2e"):
			return Testing | Building
		case containsAny(word, "lint", "vet", "clippy", "ruff", "biome", "flake8", "prettier", "staticcheck", "shellcheck"):
			return Linting
		case containsAny(word, "build", "compile", "tsc", "typecheck", "mypy", "pyright", "cc", "++", "clang", "javac", "rustc"):
			return Building
		}
	}
	return Testing | Linting | Building
}

// Selection gives what narrows a check: the files or packages that it names,
// and the alternatives of its filter on test names.
func Selection(check []string) (places, filters []string) {
	for i := 1; i < len(check); i++ {
		flag, value, joined := strings.Cut(check[i], "=")
		switch {
		case oneOf(flag, "-run", "-k", "-t", "--testNamePattern", "--tests", "-Dtest", "--filter", "--grep"):
			if !joined && i+1 < len(check) {
				i++
				value = check[i]
			}
			for name := range strings.SplitSeq(value, "|") {
				filters = append(filters, strings.Trim(name, "^$().*"))
			}
		case !strings.HasPrefix(flag, "-") && strings.Contains(flag, "/"):
			if place := strings.Trim(flag, "./"); place != "" {
				places = append(places, place)
			}
		}
	}
	return places, filters
}

func containsAny(word string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(word, part) {
			return true
		}
	}
	return false
}
