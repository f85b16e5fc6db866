package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// Job is the sort of work that a check does. Jobs combine as bits.
type Job uint8

// The jobs. A task such as "ci" may do any.
const (
	Testing Job = 1 << iota
	Linting
	Building
	AnyJob = Testing | Linting | Building
)

// junitMain is the class that runs the JUnit 4 classes named after it.
const junitMain = "org.junit.runner.JUnitCore"

// IsCheck reports whether a call is a test, a build or a lint.
func (c Call) IsCheck() bool { return c.Job() != 0 }

// Job tells what a call checks. It is zero for one that checks nothing.
func (c Call) Job() Job {
	framework, _ := c.frameworkTests()
	switch {
	case c.onlyInforms(), c.onlyFormats():
		return 0
	case c.Has(Tests), framework != "", c.Name == "node" && slices.Contains(c.Args, "--test"), c.Name == "cypress" && slices.Contains(c.Args, "run"):
		return Testing
	case c.Name == "java" && slices.Contains(c.Args, junitMain):
		return Testing
	case c.Has(Lints):
		return Linting
	case c.Has(Builds):
		return Building
	case c.Has(Toolchain):
		return c.toolchainJob()
	case c.Has(Checks):
		return c.builderJob()
	case c.Name == "make" || c.Name == "gmake":
		if !slices.ContainsFunc(c.Args, isTarget) {
			return Building
		}
		return jobNamed(c.tasks()...)
	case c.Has(TaskRunner):
		if len(c.Args) > 0 && among("install add i view info ls why tasks remove uninstall require update", c.Args[0]) {
			return 0
		}
		return jobNamed(c.tasks()...)
	case c.Has(Shell), c.Name == "ruby":
		i := slices.IndexFunc(c.Args, isTarget)
		if i < 0 || c.Name == "ruby" && !strings.HasSuffix(c.Args[i], "_test.rb") {
			return 0
		}
		return jobNamed(nameOf(c.Args[i]))
	case strings.HasSuffix(c.Name, ".sh"), strings.HasSuffix(c.Name, ".ps1"):
		return jobNamed(c.Name)
	case c.isTestProgram():
		return Testing
	default:
		return 0
	}
}

// isTestProgram reports a program that was compiled from tests.
func (c Call) isTestProgram() bool {
	return strings.HasSuffix(c.Name, "_test") || strings.HasSuffix(c.Name, "_tests") || strings.HasSuffix(c.Name, ".test")
}

func (c Call) onlyInforms() bool {
	return anyAmong("--version --help --collect-only --co --listTests --list --dry-run -list -version -showdestinations", c.Args) ||
		len(c.Args) > 0 && among("version help cache linters config init", c.Args[0])
}

// frameworkTests gives the runner behind Django's or Laravel's own command for tests, and its arguments.
func (c Call) frameworkTests() (runner string, args []string) {
	i := slices.Index(c.Words[:min(len(c.Words), 3)], "test")
	if i < 1 || i == 2 && !c.Has(Interpreter) {
		return "", nil
	}
	switch nameOf(c.Words[i-1]) {
	case "manage.py", "django-admin":
		return "unittest", c.Words[i+1:]
	case "artisan":
		return "phpunit", c.Words[i+1:]
	default:
		return "", nil
	}
}

func (c Call) isFormatter() bool {
	return c.Name == "prettier" || c.Name == "black" || c.Has(Lints|Toolchain) && len(c.Args) > 0 && among("fmt format", c.Args[0])
}

// onlyFormats reports a formatter that is asked to rewrite files rather than to judge them.
func (c Call) onlyFormats() bool {
	return c.isFormatter() && !anyAmong("--check -c -check --check-formatted --verify-no-changes --set-exit-if-changed --list-different -l", c.Args)
}

func (c Call) toolchainJob() Job {
	i := slices.IndexFunc(c.Args, func(arg string) bool {
		return !strings.HasPrefix(arg, "+") && arg != "-C" && !strings.ContainsAny(arg, "/.=")
	})
	switch {
	case i < 0:
		return 0
	case among("fmt format analyze credo validate", c.Args[i]):
		return Linting
	case c.Args[i] == "check" && c.Name != "deno", c.Name == "go" && c.Args[i] == "install":
		return Building
	case c.Name == "zig" && slices.Contains(c.Args, "test"):
		return Testing
	case c.Name == "deno" && c.Args[i] == "task":
		return jobNamed(c.tasks()...)
	default:
		return jobNamed(c.Args[i])
	}
}

// builderJob is that of a build system, most of whose goals run the tests on the way.
func (c Call) builderJob() Job {
	line := strings.Join(c.Args, " ")
	named := jobNamed(c.tasks()...)
	switch {
	case c.Name == "pre-commit":
		return Linting
	case text.ContainsAny(line, "skipTests", "test.skip", "-x test", "build-for-testing"):
		return Building
	case c.Name == "xcodebuild", c.Name == "ninja":
		return cmp.Or(named&Testing, Building)
	case named == Building && !slices.Contains(c.Args, "build"), slices.Contains(c.Args, "assemble"):
		return Building
	case named == Testing, named == Linting:
		return named
	default:
		return AnyJob
	}
}

// tasks are the arguments that may name one of the project's tasks.
func (c Call) tasks() (tasks []string) {
	for i, arg := range c.Args {
		if arg == "--" {
			break
		}
		if isTarget(arg) && !strings.Contains(arg, "/") && (i == 0 || !among(folderOptions+" -f --file --filter", c.Args[i-1])) {
			tasks = append(tasks, arg)
		}
	}
	return tasks
}

// jobNamed reads tasks or scripts that are named like "test:ci" or "run_lint.sh".
func jobNamed(tasks ...string) (jobs Job) {
	for _, task := range tasks {
		words := wordsOfTask(task)
		switch {
		case anyAmong("test tests runtest eunit nextest e2e spec jest vitest mocha pytest coverage", words):
			jobs |= Testing
		case anyAmong("lint vet clippy eslint", words), anyAmong("fmt format", words) && anyAmong("check", words):
			jobs |= Linting
		case anyAmong("build compile typecheck tsc", words), anyAmong("type types", words) && anyAmong("check", words):
			jobs |= Building
		case anyAmong("check checks ci verify all", words):
			jobs |= AnyJob
		}
	}
	return jobs
}

func wordsOfTask(task string) []string {
	return strings.FieldsFunc(task, func(r rune) bool { return strings.ContainsRune(":-_.", r) })
}

func isTarget(arg string) bool {
	return arg != "" && arg[0] != '-' && !isDigit(arg[0]) && !isAssignment(arg)
}

// SparesSources reports whether a call is a check that seldom changes a source file.
func (c Call) SparesSources() bool {
	if c.Name == "bun" && !slices.Contains(c.Args, "test") { // it runs files as well as tasks
		return false
	}

	line := strings.ToLower(strings.Join(c.Words, " "))
	return c.IsCheck() && (c.Has(KeepsSources) || c.Job() == Testing) &&
		!text.ContainsAny(line, " -u", "update", "fix", "write", "golden", "snapshot", "bless", "gen", "record", " fmt", " format")
}
