// Package runner reads the output of test runners, compilers and linters, one
// line at a time. To read another tool, add its lines to formats.go.
package runner

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/text"
)

// Kind is what a line says about its run.
type Kind uint16

// The kinds of line. Those from Diagnostic on fail their run.
const (
	Plain Kind = iota
	// Empty reports that no test was found or chosen.
	Empty
	// Unfinished reports that the run was stopped, or never began.
	Unfinished
	// Misused reports that the command was wrong, which says nothing of the code.
	Misused
	// Detached reports that the run goes on in the background.
	Detached
	// Begun reports that tests are about to run, whose total is to follow.
	Begun
	// Passed reports that a test, a suite or a build succeeded.
	Passed
	// Error is an error message or an assertion, which passing runs print too.
	Error
	// Diagnostic is a compiler's or linter's complaint about a place in a file.
	Diagnostic
	// FailedTest names a test that failed.
	FailedTest
	// Failed reports that a suite, a build or a task failed.
	Failed
)

// The traits of a line, which combine as bits with each other and with a kind.
const (
	// Loose lines are printed by other programs too, so they only count in the
	// output of a command known to be a check.
	Loose Kind = 1 << (iota + 4)
	// Tentative lines may be a test's own output, or an attempt that was repeated.
	// A total of passes that follows takes them back.
	Tentative
	// Single lines speak of one test or file, where others close a run.
	Single
	// Relayed lines only pass on the exit code of a task's command.
	Relayed
	// OfTests, OfBuild and OfLint say what sort of check prints the line.
	OfTests
	OfBuild
	OfLint

	// indented formats match only a line that was.
	indented
	// tallied lines get their kind from their counts.
	tallied
)

// Fails reports whether a line of this kind fails its run.
func (k Kind) Fails() bool { return k >= Diagnostic }

// Reading is what was recognised in a line.
type Reading struct {
	Kind   Kind
	traits Kind
	// Language is that of the tools which print such a line, if they have one.
	Language string
	// Test is the name of a test that failed, and Unit the package, file or target
	// that the line is about.
	Test, Unit string
	// PassedTest is the name of a test that passed.
	PassedTest string
}

// Has reports whether the line has any of the traits.
func (r Reading) Has(traits Kind) bool { return r.traits&traits != 0 }

// Line is one line of output.
type Line struct {
	Reading
	// Start and End are its offsets in the output, without the line end.
	Start, End int
	// Text has no colour codes, and Bare no task runner's label either.
	Text, Bare string
	// Heading is where the test's name stands, if earlier lines have some of it.
	Heading Span
}

// Span is a part of the output, by its offsets.
type Span struct{ Start, End int }

// Lines reads each line that is not empty. A lone carriage return ends a line,
// as it does on a terminal that shows progress.
func Lines(output string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var under headings
		for start, rowEnd := 0, -1; start < len(output); start++ {
			if output[start] == '\n' || output[start] == '\r' {
				continue
			}
			if start > rowEnd {
				rowEnd = endAt(output, start, '\n')
			}
			end := endAt(output[:rowEnd], start, '\r')
			plain := text.StripEscapes(output[start:end])
			bare := bareOf(plain)
			line := Line{Reading: recognise(bare), Start: start, End: end, Text: plain, Bare: bare}
			under.name(&line)
			if !yield(line) {
				return
			}
			start = end
		}
	}
}

// endAt is the offset of the next separator, or the end of the text.
func endAt(text string, from int, separator byte) int {
	if i := strings.IndexByte(text[from:], separator); i >= 0 {
		return from + i
	}
	return len(text)
}

// longestLine is how much of a line is looked at. Runners say what matters first.
const longestLine = 1000

func bareOf(line string) string {
	line = line[:min(len(line), longestLine)]
	if line != "" && line[0] >= utf8.RuneSelf {
		line = text.Decode(line)
	}
	return withoutLabel(withoutLabel(line)) // as from Turborepo within Compose
}

// withoutLabel removes what task runners put before each line of a task:
// "[test] ", "web:test: ", "packages/web test: ", "app-1  | ", "#8 1.25 ", and
// the line number of `grep -n`.
func withoutLabel(line string) string {
	if rest := strings.TrimLeft(line, "0123456789"); rest != line && len(rest) > 1 && rest[0] == ':' && !isDigit(rest[1]) {
		return rest[1:]
	}
	label, rest, found := strings.Cut(line, " ")
	if !found || len(label) < 2 {
		return line
	}

	var isLabel bool
	switch last := len(label) - 1; {
	case label[0] == '[' && label[last] == ']':
		isLabel = !isLogLevel(label[1:last])
	case label[last] == ':' && strings.Count(label, ":") > 1:
		isLabel = !strings.Contains(label, ".") && !isDigit(label[last-1])
	case label[0] == '#' && isDigit(label[1]):
		_, rest, isLabel = strings.Cut(rest, " ")
	default:
		label, rest, found = strings.Cut(strings.TrimLeft(rest, " "), " ")
		isLabel = found && slices.Contains([]string{"|", "test:", "build:", "lint:", "typecheck:"}, label)
	}
	if isLabel {
		return rest
	}
	return line
}

func isLogLevel(label string) bool {
	return label == "warn" || label == "error" || label == "info" || label == "debug" || label == strings.ToUpper(label) && len(label) > 1
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
