package runner

import (
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

const goFailure = "--- FAIL: "

func sure(kind Kind) Reading  { return Reading{Kind: kind} }
func loose(kind Kind) Reading { return Reading{Kind: kind, Loose: true} }

func failedTest(name string) Reading {
	return Reading{Kind: FailedTest, Test: strings.TrimSpace(name)}
}

// byOpening recognises a trimmed line by its first word.
func byOpening(line string) Reading {
	if isDigit(line[0]) {
		return tally(line)
	}
	word := firstWord(line)
	rest := strings.TrimLeft(line[len(word):], " \t")
	switch word {
	case "---", "===":
		return goResult(word, rest)
	case "ok":
		return okLine(line, rest)
	case "PASS":
		return Reading{Kind: Passed, Loose: rest != "" && !isTestFile(firstWord(rest))}
	case "OK": // unittest, JUnit, PHPUnit
		if rest == "" || rest[0] == '(' {
			return loose(Passed)
		}
	case "FAIL":
		return failLine(line, rest)
	case "FAIL:", "ERROR:":
		return unittestFailure(word, rest)
	case "FAILED", "FAILED:", "ERROR":
		return pytestFailure(word, rest)
	case "not": // TAP
		if name, ok := strings.CutPrefix(rest, "ok "); ok && !text.ContainsAny(name, "# TODO", "# SKIP") {
			return failedTest(before(strings.TrimLeft(name, "0123456789 -"), " # "))
		}
	case "●", "✕", "×", "✖", "✗", "✘", "(fail)":
		return crossedOut(word, rest)
	case "✓", "✔":
		if hasPrefix(rest, "built in ", "Compiled successfully", "No ESLint warnings or errors") || isTestFile(firstWord(rest)) {
			return sure(Passed)
		}
	case "#", "ℹ": // node:test and tape
		return nodeTotal(rest)
	case "test":
		return cargoTest(rest)
	case "----":
		if name, ok := strings.CutSuffix(rest, " stdout ----"); ok {
			return failedTest(name)
		}
	case "[ERROR]", "[INFO]", "[WARNING]", "[WARN]":
		return maven(word, rest)
	case "[":
		return googleTest(rest)
	case "Tests", "Tests:", "Test", "Summary", "Found", "DONE":
		return total(word, rest)
	case "error", "error:":
		return errorLine(rest)
	default:
		return byPhrase(line, word, rest)
	}
	return Reading{}
}

// byPhrase recognises the lines that tools always word alike.
func byPhrase(line, word, rest string) Reading {
	switch line[0] {
	case '=':
		if inner := strings.Trim(line, "= "); inner == "FAILURES" || inner == "ERRORS" {
			return sure(Failed)
		} else if inner != "" && isDigit(inner[0]) {
			return tally(inner)
		}
	case '{':
		return goJSON(line)
	case '_':
		if hasPrefix(line, "___") && hasSuffix(line, "___") && hasPrefix(rest, "test", "Test", "ERROR ") {
			return sure(Error)
		}
	case '[':
		if rest == "ERROR task failed" || word == "[warn]" && hasPrefix(rest, "Code style issues") {
			return loose(Failed)
		}
	}
	switch word {
	case "BUILD", "Build", "FAILURE:", "FAILURES!", "Failed", "Failed!", "Oh", "The", "Error:":
		if hasPrefix(line, "BUILD FAIL", "Build FAILED", "FAILURE: Build ", "FAILURES!", "Failed to compile", "Failed!  - ",
			"Oh no! 💥", "The following tests FAILED", "Error: Build failed") {
			return sure(Failed)
		}
		if hasPrefix(line, "BUILD SUCCESS", "Build succeeded") {
			return sure(Passed)
		}
	case "All", "Success:", "Passed!":
		if hasPrefix(line, "All checks passed", "All tests passed", "All matched files use Prettier", "All done! ✨", "Success: no issues found", "Passed!  - ") {
			return loose(Passed)
		}
	case "Checked": // Biome
		if text.ContainsAny(rest, " files in ", " file in ") && !hasPrefix(rest, "0 ") {
			return loose(Passed)
		}
	case "Finished": // Cargo
		if strings.Contains(rest, " target(s) in ") {
			return loose(Passed)
		}
	case "Your": // pylint
		if hasPrefix(rest, "code has been rated at 10.00/10") {
			return sure(Passed)
		}
	case "npm", "ELIFECYCLE", "ninja:", "mise", "task:", "Would":
		if hasPrefix(line, "npm ERR! Test failed", "npm ERR! code ELIFECYCLE", "npm error Lifecycle script", "npm ERR! Lifecycle script",
			"ELIFECYCLE", "ninja: build stopped", "mise ERROR task failed", "task: Failed to run task", "Would reformat: ") {
			return loose(Failed)
		}
	case "collect2:", "clang:", "clang++:", "gcc:", "g++:", "cc:", "cc1:", "cc1plus:", "ld:", "ld.lld:":
		if hasPrefix(rest, "error: ", "fatal error: ", "symbol(s) not found", "all warnings being treated") {
			return sure(Failed)
		}
	case "vet:":
		return byPlace(rest, false)
	case "e:": // Kotlin
		if strings.Contains(rest, ".kt") {
			return sure(Diagnostic)
		}
	case "*": // golangci-lint's count for one linter
		if name, count, ok := strings.Cut(rest, ": "); ok && !strings.Contains(name, " ") && count != "" && strings.Trim(count, "0123456789") == "" {
			return loose(Failed)
		}
	}
	switch {
	case hasPrefix(word, "error[") && hasSuffix(word, "]:"):
		return sure(Diagnostic)
	case hasPrefix(word, "make:", "make[", "gmake:", "gmake[") && hasPrefix(rest, "*** [") && !hasSuffix(rest, "(ignored)", "Interrupt", "Terminated"):
		return loose(Failed)
	case hasPrefix(line, "panic: test timed out"):
		return sure(Failed)
	case isErrorMessage(word, rest):
		return sure(Error)
	}
	return Reading{}
}

func isErrorMessage(word, rest string) bool {
	switch word {
	case "panic:", "fatal:", "FATAL", "FATAL:", "Expected:", "Received:", "expected:", "actual", "Messages:", "left:", "right:":
		return word != "actual" || hasPrefix(rest, ":")
	case "E": // pytest
		return rest != ""
	case "fatal":
		return hasPrefix(rest, "error:")
	case "Traceback":
		return hasPrefix(rest, "(most recent")
	case "thread":
		return strings.Contains(rest, " panicked at ")
	case "assertion":
		return strings.Contains(rest, "failed")
	case "WARNING:":
		return rest == "DATA RACE"
	case "npm":
		return hasPrefix(rest, "ERR! ", "error ")
	case "Exception", "Caused":
		return hasPrefix(rest, "in thread ", "by: ")
	case "AssertionError", "Segmentation":
		return true
	}
	return word[len(word)-1] == ':' && hasSuffix(word, "Error:", "Exception:")
}

// isTestFile reports whether a word is a file as Jest and Vitest name their suites.
func isTestFile(word string) bool {
	return hasSuffix(word, ".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".mts", ".cts") && text.ContainsAny(word, "test", "spec")
}
