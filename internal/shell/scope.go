package shell

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Check is one test, build or lint command, and what it covers.
type Check struct {
	Job Job `json:"job"`
	// Tool is the program, unless it only runs a task or a script of the project's.
	Tool string `json:"tool,omitzero"`
	// Language is empty where the command does not tell.
	Language string `json:"language,omitzero"`
	// Suite is what sets a task apart from others of its job: the "e2e" of "test:e2e".
	Suite string `json:"suite,omitzero"`
	// Dir is the folder or the workspace in which it was told to run.
	Dir string `json:"dir,omitzero"`
	// Places are the files or packages that it names, and Filters the patterns of
	// the test names that it asks for.
	Places  []string `json:"places,omitempty"`
	Filters []string `json:"filters,omitempty"`
	// Skips are the tests or files that it leaves out.
	Skips []string `json:"skips,omitempty"`
	// Subset are its options that choose tests by something other than their names, as
	// "-m=unit" does, and Extras those that add tests, as "-tags=e2e" does.
	Subset []string `json:"subset,omitempty"`
	Extras []string `json:"extras,omitempty"`
	// Exits means that the command line fails whenever this check does.
	Exits bool `json:"exits,omitzero"`
}

// languages gives the programs that check only one language.
var languages = [...]struct{ name, programs string }{
	{"go", "ginkgo go golangci-lint gotestsum revive staticcheck"},
	{"python", "black flake8 mypy nox py.test pylint pyright pytest ruff tox unittest"},
	{"js", "ava biome bun cypress deno eslint jasmine jest karma mocha next ng node npm oxlint playwright pnpm prettier stylelint tsc tsgo vite vitest vue-tsc yarn"},
	{"rust", "cargo rustc"},
	{"jvm", "gradle gradlew javac kotlinc ktlint lein mvn mvnw sbt"},
	{"c", "c++ cc clang clang++ clang-tidy cmake cppcheck ctest g++ gcc meson ninja"},
	{"swift", "swift swiftc swiftlint xcodebuild"},
	{"ruby", "rails rake rspec rubocop ruby"},
	{"php", "pest phpstan phpunit"},
	{"dotnet", "dotnet"},
	{"elixir", "mix"},
	{"dart", "dart flutter"},
	{"haskell", "cabal stack"},
	{"zig", "zig"},
}

// The options that take the next word.
const (
	folderOptions = "-C -F -w --cwd --dir --prefix --workspace"
	filterOptions = "-run -k -t -g -Dtest --testNamePattern --test-name-pattern --tests --filter --grep --gtest_filter --test_filter -R --fgrep --focus -ginkgo.focus"
	skipOptions   = "-skip --skip --deselect --ignore --exclude --testPathIgnorePatterns --grep-invert"
	placeOptions  = "--testPathPattern --testPathPatterns --spec"
	subsetOptions = "-m -pl -L -E -Dgroups --test --bin --project --selectProjects --shard --tag --exclude-tag --group --testsuite --only --example --test_tag_filters " +
		"--label-filter --test-option --test-options --test-arguments --ta"
	extraOptions = "-tags --features --include"
	otherOptions = "-o -c -n -r -j -x -timeout -count -bench -coverprofile -ldflags -gcflags -scheme -destination -project -workspace -p --package"

	valuedOptions = folderOptions + " " + filterOptions + " " + skipOptions + " " + placeOptions + " " + subsetOptions + " " + extraOptions + " " + otherOptions
)

// The options that stand alone.
const (
	subsetFlags = "-short --lib --bins --doc --onlyChanged --only-changed --changed --testmon"
	extraFlags  = "--ignored --include-ignored --all-features"
)

// FormatSuite is the Suite of a check of formatting alone.
const FormatSuite = "format"

// check describes a call that is one.
func (c Call) check(dir string) Check {
	check := Check{Job: c.Job(), Dir: dir}
	for _, row := range languages {
		if among(row.programs, c.Name) {
			check.Language = row.name
		}
	}

	if c.Has(Tests|Lints|Builds|Toolchain) || c.Name == "node" {
		check.Tool = strings.NewReplacer("gotestsum", "go", "py.test", "pytest").Replace(c.Name)
	}
	if framework, args := c.frameworkTests(); framework != "" {
		return Call{Name: framework, Args: args, Traits: Tests}.check(dir)
	}
	if c.isFormatter() {
		check.Suite = FormatSuite
	}

	for i := 0; i < len(c.Args); i++ {
		option, value, joined := strings.Cut(c.Args[i], "=")
		takesValue := among(valuedOptions, option) && (option != "-x" || c.Name != "pytest")
		if takesValue && !joined && i+1 < len(c.Args) {
			i++
			value = c.Args[i]
		}

		switch {
		case c.Has(TaskRunner) && option == "--filter" && !slices.Contains(c.Args[:i], "--"), among(folderOptions, option), c.Name == "cargo" && among("-p --package", option):
			check.Dir = value
		case among(filterOptions, option):
			check.Filters = append(check.Filters, strings.Split(value, " or ")...)
		case among(skipOptions, option):
			check.Skips = append(check.Skips, strings.Split(value, "|")...)
		case strings.HasPrefix(option, "-skip-testing:"):
			check.Skips = append(check.Skips, path.Base(option))
		case among(placeOptions, option):
			check.Places = append(check.Places, value)
		case check.Job&Testing != 0 && among(subsetOptions+" "+subsetFlags, option):
			check.Subset = append(check.Subset, option+"="+value)
		case check.Job&Testing != 0 && among(extraOptions+" "+extraFlags, option):
			check.Extras = append(check.Extras, option+"="+value)
		case strings.HasPrefix(option, "-only-testing:"):
			check.Filters = append(check.Filters, path.Base(option))
		case isTarget(c.Args[i]) && !takesValue:
			check.narrow(c, i)
		}
	}
	return check
}

// narrow takes in one of the call's operands.
func (check *Check) narrow(c Call, i int) {
	operand := c.Args[i]
	place, test, named := strings.Cut(operand, "::")
	isPath := strings.ContainsAny(place, "/.")
	switch {
	case c.Name == "java":
		if slices.Contains(c.Args[:i], junitMain) {
			check.Filters = append(check.Filters, operand)
		}
	case check.Tool == "" && !strings.Contains(place, "/") && jobNamed(operand) != 0 && !strings.Contains(operand, ".test."):
		check.Suite = strings.Join(slices.DeleteFunc(wordsOfTask(operand), func(word string) bool {
			return among("run test tests lint build check checks typecheck ci all verify coverage race fix sh", word)
		}), " ")
	case !isPath && i > 0 && strings.HasPrefix(c.Args[i-1], "--") && c.Args[i-1] != "--": // an option's value
	case !isPath && (among("run check lint fmt format ci vet install analyze discover", operand) || c.Has(Toolchain) && jobNamed(operand) != 0):
	case c.isTestProgram() && !isPath:
		check.Filters = append(check.Filters, strings.Split(operand, ",")...)
	case c.Name == "cargo" && !isPath:
		check.Filters = append(check.Filters, operand)
	case isPath && !c.Has(Shell), check.Tool != "", slices.Contains(c.Args[:i], "--"):
		if named {
			check.Filters = append(check.Filters, regexp.QuoteMeta(test))
		}
		place = strings.Trim(strings.TrimPrefix(filepath.ToSlash(place), "./"), "/")
		if place != "" && place != "." && place != "..." {
			check.Places = append(check.Places, place)
		}
	}
}
