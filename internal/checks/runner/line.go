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
type Kind uint8

// The kinds of line. Those from Diagnostic on fail their run.
const (
	Plain Kind = iota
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

// Fails reports whether a line of this kind fails its run.
func (k Kind) Fails() bool { return k >= Diagnostic }

// Reading is what was recognised in a line.
type Reading struct {
	Kind Kind
	// Loose means that other programs print such lines too, so it only counts in
	// the output of a command known to be a check.
	Loose bool
	// Test is the name in a FailedTest.
	Test string
}

// Line is one line of output.
type Line struct {
	Reading
	// Start and End are its offsets in the output, without the line end.
	Start, End int
	// Text has no colour codes.
	Text string
}

// Lines reads each line that is not empty. A lone carriage return ends a line,
// as it does on a terminal that shows progress.
func Lines(output string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for start, rowEnd := 0, -1; start < len(output); start++ {
			if output[start] == '\n' || output[start] == '\r' {
				continue
			}
			if start > rowEnd {
				rowEnd = endAt(output, start, '\n')
			}
			end := endAt(output[:rowEnd], start, '\r')
			plain := text.StripEscapes(output[start:end])
			if !yield(Line{Reading: read(plain), Start: start, End: end, Text: plain}) {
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

func read(line string) Reading {
	if len(line) < len("OK") {
		return Reading{}
	}
	line = line[:min(len(line), longestLine)]
	if line[0] >= utf8.RuneSelf {
		line = text.Decode(line)
	}
	return recognise(withoutLabel(line))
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
