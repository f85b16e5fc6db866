package runner

import (
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// goResult reads "--- FAIL: TestX (0.01s)", and gotestsum's "=== FAIL: pkg TestX (0.01s)".
func goResult(word, rest string) Reading {
	if name, ok := strings.CutPrefix(rest, "FAIL: "); ok {
		if word == "===" {
			name = name[len(firstWord(name)):]
		}
		return failedTest(firstWord(strings.TrimSpace(name)))
	}
	if hasPrefix(rest, "PASS: ") {
		return sure(Passed)
	}
	return Reading{}
}

// goJSON reads an event of `go test -json`.
func goJSON(line string) Reading {
	if !hasPrefix(line, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) {
		return Reading{}
	}
	_, action, _ := strings.Cut(line, `"Action":"`)
	_, test, named := strings.Cut(line, `"Test":"`)
	switch action = before(action, `"`); {
	case action == "fail" && named:
		return failedTest(before(test, `"`))
	case action == "fail", action == "build-fail":
		return sure(Failed)
	case action == "pass":
		return sure(Passed)
	default:
		return Reading{}
	}
}

// okLine reads Go's "ok  pkg 0.1s" and TAP's "ok 1 - name".
func okLine(line, rest string) Reading {
	switch {
	case rest == "":
		return Reading{}
	case hasPrefix(line, "ok  \t", "ok\t"), text.ContainsAny(rest, "(cached)", "coverage: "), withoutDuration(rest) != rest:
		return sure(Passed)
	default:
		return loose(Passed)
	}
}

// failLine reads what follows "FAIL": a Go package, a Jest suite, or a test of
// Vitest or nextest.
func failLine(line, rest string) Reading {
	switch {
	case strings.Contains(rest, " > "):
		return failedTest(rest)
	case hasPrefix(rest, "[") && strings.Contains(rest, "s] "):
		return failedTest(rest[strings.LastIndexByte(rest, ' '):])
	case rest == "", hasPrefix(line, "FAIL\t"), isTestFile(firstWord(rest)), hasSuffix(rest, " failed]"), withoutDuration(rest) != rest:
		return sure(Failed)
	default:
		return loose(Failed)
	}
}

// unittestFailure reads "FAIL: test_x (module.Class)".
func unittestFailure(word, rest string) Reading {
	name := firstWord(rest)
	switch {
	case hasPrefix(name, "test") && hasPrefix(rest[len(name):], " ("):
		return failedTest(name)
	case word == "FAIL:":
		return loose(Failed)
	default:
		return sure(Error)
	}
}

// pytestFailure reads "FAILED tests/a.py::test_x - why", and what else opens alike.
func pytestFailure(word, rest string) Reading {
	switch name := before(rest, " - "); {
	case strings.Contains(firstWord(name), ".py::"):
		return failedTest(name)
	case hasSuffix(name, ".py") && name == firstWord(name), hasPrefix(rest, "(failures=", "(errors="):
		return sure(Failed)
	case word != "ERROR", hasPrefix(rest, "task failed", "run failed"):
		return loose(Failed)
	default:
		return sure(Error)
	}
}

// crossedOut reads the marks that JavaScript runners put before a failure.
func crossedOut(mark, rest string) Reading {
	name := withoutDuration(rest)
	switch {
	case rest == "", rest == "Console":
		return Reading{}
	case rest == "failing tests:", rest == "Test suite failed to run":
		return sure(Failed)
	case isDigit(rest[0]) && strings.Contains(rest, " problem"): // ESLint
		if strings.Contains(rest, "(0 errors") {
			return sure(Passed)
		}
		return sure(Failed)
	case name != rest, mark == "(fail)", strings.Contains(rest, " › "):
		return failedTest(name)
	case mark == "✕":
		return Reading{Kind: FailedTest, Loose: true, Test: name}
	case mark == "●" && !hasSuffix(rest, ":") && !strings.Contains(rest, "Warning") && !hasPrefix(rest, "(SSG)", "/", "Cannot log"):
		// Jest heads each failure so, and other tools their lists. Its total follows.
		return Reading{Kind: Error, Test: name}
	default:
		return sure(Error)
	}
}

func nodeTotal(rest string) Reading {
	word := firstWord(rest)
	positive, after, ok := number(strings.TrimSpace(rest[len(word):]))
	switch {
	case !ok || !positive || after != "":
		return Reading{}
	case word == "fail":
		return sure(Failed)
	case word == "pass":
		return sure(Passed)
	default:
		return Reading{}
	}
}

func cargoTest(rest string) Reading {
	name, outcome, _ := strings.Cut(rest, " ... ")
	switch {
	case hasPrefix(rest, "result: FAILED."):
		return sure(Failed)
	case hasPrefix(rest, "result: ok."), outcome == "ok":
		return sure(Passed)
	case outcome == "FAILED":
		return failedTest(strings.TrimSuffix(name, " - should panic"))
	default:
		return Reading{}
	}
}

// errorLine reads what follows "error" or "error:".
func errorLine(rest string) Reading {
	switch {
	case hasPrefix(rest, "could not compile ", "test failed, to rerun", "aborting due to ", "test run failed", "doctest failed"):
		return sure(Failed)
	case hasPrefix(rest, "TS") && len(rest) > 2 && isDigit(rest[2]):
		return sure(Diagnostic)
	case hasPrefix(rest, "Recipe `", "recipe `", "Command failed with exit code", "during build:", `script "`):
		return loose(Failed)
	case rest == "", hasPrefix(rest, "=", ":=", "{", "("):
		return Reading{}
	default:
		return sure(Error)
	}
}

func maven(level, rest string) Reading {
	switch {
	case rest == "BUILD SUCCESS":
		return sure(Passed)
	case rest == "BUILD FAILURE", hasPrefix(rest, "COMPILATION ERROR", "Failed to execute goal "):
		return sure(Failed)
	case hasPrefix(rest, "Tests run: "):
		return labelledTotal(rest)
	case level != "[ERROR]" || rest == "":
		return Reading{}
	case text.ContainsAny(rest, "<<< FAILURE!", "<<< ERROR!"):
		return failedTest(firstWord(rest))
	case text.ContainsAny(firstWord(rest), ".java:", ".kt:", ".scala:"):
		return sure(Diagnostic)
	}
	// Surefire's closing list has "CartTest.addsTax:31 expected...".
	name, place, _ := strings.Cut(firstWord(rest), ":")
	if class, _, ok := strings.Cut(name, "."); ok && place != "" && isDigit(place[0]) && hasSuffix(class, "Test", "Tests", "IT") {
		return failedTest(name)
	}
	return sure(Error)
}

// googleTest reads "[  FAILED  ] Suite.name (0 ms)".
func googleTest(rest string) Reading {
	if name, ok := strings.CutPrefix(rest, "FAILED  ] "); ok && name != "" {
		if isDigit(name[0]) {
			return sure(Failed)
		}
		return failedTest(strings.TrimSuffix(firstWord(name), ","))
	}
	if hasPrefix(rest, "PASSED  ] ") {
		return sure(Passed)
	}
	return Reading{}
}

// byEnding recognises the runners that put the outcome after the name.
func byEnding(line string) Reading {
	if hasSuffix(line, "%]") { // pytest's progress
		line = strings.TrimSpace(line[:max(0, strings.LastIndexByte(line, '['))])
		if file, marks, _ := strings.Cut(line, ".py "); file == firstWord(file) && strings.Trim(marks, ".FEsxX") == "" && strings.ContainsAny(marks, "FE") {
			return sure(Failed)
		}
	}
	switch i := strings.LastIndexAny(line, " ."); line[i+1:] {
	case "FAILED", "ERROR", "FAIL":
		return failedName(strings.TrimSpace(line[:max(0, i)]), line[i+1:])
	case "PASSED":
		if strings.Contains(line, ".py::") {
			return sure(Passed)
		}
	case "Failed": // pre-commit
		if hasSuffix(line, "....Failed") {
			return sure(Failed)
		}
	case "Passed":
		if hasSuffix(line, "....Passed") {
			return sure(Passed)
		}
	case "FAILURE!", "ERROR!": // Surefire without Maven's log levels
		if strings.Contains(line, "Time elapsed: ") {
			return failedTest(firstWord(line))
		}
	}
	return Reading{}
}

func failedName(name, outcome string) Reading {
	switch {
	case strings.Contains(firstWord(name), ".py::"):
		return failedTest(name)
	case hasPrefix(name, "test") && hasSuffix(name, " ..."): // unittest -v
		return failedTest(firstWord(name))
	case outcome != "FAILED":
		return Reading{}
	case hasPrefix(name, "> Task :"):
		return sure(Failed)
	case strings.Contains(name, " > "): // Gradle
		return failedTest(name)
	default:
		return Reading{}
	}
}
