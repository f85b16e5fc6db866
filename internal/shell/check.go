package shell

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// IsCheck reports whether a call is a test, a build or a lint.
func (c Call) IsCheck() bool {
	switch {
	case c.Has(Tests | Lints | Builds | Checks):
		return true
	case c.Name == "make" || c.Name == "gmake":
		return slices.ContainsFunc(c.Args, namesCheck) || !slices.ContainsFunc(c.Args, isTarget)
	case c.Has(Toolchain):
		i := slices.IndexFunc(c.Args, func(arg string) bool {
			return !strings.HasPrefix(arg, "+") && arg != "-C" && !strings.ContainsAny(arg, "/.")
		})
		return i >= 0 && (namesCheck(c.Args[i]) || c.Name == "go" && c.Args[i] == "install")
	case c.Has(TaskRunner):
		return slices.ContainsFunc(c.Args, namesCheck) && !among("install add i view info ls why tasks", c.Args[0])
	case c.Name == "node":
		return slices.Contains(c.Args, "--test")
	case c.Has(Shell):
		i := slices.IndexFunc(c.Args, isTarget)
		return i >= 0 && namesCheck(nameOf(c.Args[i]))
	default:
		return (strings.HasSuffix(c.Name, ".sh") || strings.HasSuffix(c.Name, ".ps1")) && namesCheck(c.Name)
	}
}

// namesCheck reports whether a task or script is named like "test:ci" or "run_lint.sh".
func namesCheck(task string) bool {
	return anyAmong("test tests check checks lint build vet typecheck tsc ci verify compile clippy nextest e2e spec all jest vitest eslint coverage",
		strings.FieldsFunc(task, func(r rune) bool { return strings.ContainsRune(":-_.", r) }))
}

func isTarget(arg string) bool {
	return arg != "" && arg[0] != '-' && !isDigit(arg[0]) && !isAssignment(arg)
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
			word = nameOf(word)
		}
		switch traits := lookUp(word).traits; {
		case traits.Has(Tests), text.ContainsAny(word, "test", "jest", "spec", "e2e"):
			return Testing | Building
		case traits.Has(Lints), text.ContainsAny(word, "lint", "vet", "clippy"):
			return Linting
		case traits.Has(Builds), text.ContainsAny(word, "build", "compile", "tsc", "typecheck"):
			return Building
		}
	}
	return Testing | Linting | Building
}

// SparesSources reports whether a call is a check that seldom changes a source file.
func (c Call) SparesSources() bool {
	if c.Name == "bun" && !slices.Contains(c.Args, "test") { // it runs files as well as tasks
		return false
	}

	line := strings.ToLower(strings.Join(c.Words, " "))
	return c.IsCheck() && (c.Has(KeepsSources) || JobOf(c.Words) == Testing|Building) &&
		!text.ContainsAny(line, " -u", "update", "fix", "write", "golden", "snapshot", "bless", "gen", "record", " fmt", " format")
}

// Selection gives what narrows a check: the files or packages that it names,
// and the alternatives of its filter on test names.
func Selection(check []string) (places, filters []string) {
	for i := 1; i < len(check); i++ {
		flag, value, joined := strings.Cut(check[i], "=")
		switch {
		case among("-run -k -t --testNamePattern --tests -Dtest --filter --grep", flag):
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
