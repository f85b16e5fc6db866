package checks

import (
	"iter"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Verdict is what the output of a test, build or lint run shows, whatever its
// exit code. One failure outweighs any number of passes. A command that only
// prints a file, a diff or a log has no verdict, and neither has a silent run.
// If the command is unknown, pass "".
func Verdict(command, output string) event.Verdict {
	if output == "" {
		return ""
	}
	var verdict event.Verdict
	for line := range evidence(shell.PurposeOf(command), output) {
		if line.Kind.Fails() {
			return event.Fail
		}
		verdict = event.Pass
	}
	return verdict
}

// Judge is the verdict of a recorded run. One that has not finished can have
// failed already, but not passed.
func Judge(command, output string, status event.Status) event.Verdict {
	verdict := Verdict(command, output)
	if verdict == event.Pass && (status == event.Running || status == event.Interrupted) {
		return ""
	}
	return verdict
}

// evidence yields the lines that bear on the verdict of a command.
func evidence(purpose shell.Purpose, output string) iter.Seq[runner.Line] {
	return func(yield func(runner.Line) bool) {
		isCheck := len(purpose.Checks) > 0
		if !isCheck && !purpose.Opaque {
			return
		}
		var quoted, inTest bool
		for line := range runner.Lines(output) {
			quoted = purpose.Quotes && withinQuote(line.Text, quoted)
			inTest = withinGoTest(line.Text, inTest)
			doubtful := line.Loose && (!isCheck || inTest && line.Test == "")
			if quoted || doubtful || line.Kind == runner.Plain || line.Kind == runner.Error {
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}

// withinQuote follows the hunks and commit messages that git prints beside a run.
func withinQuote(line string, within bool) bool {
	if strings.HasPrefix(line, "@@ -") || strings.HasPrefix(line, "Date:   ") {
		return true
	}
	return within && strings.IndexAny(line, " +-") == 0 && !strings.HasPrefix(line, "--- ")
}

// withinGoTest follows what a verbose Go test prints while it runs, which may be anything.
func withinGoTest(line string, within bool) bool {
	return strings.HasPrefix(line, "=== RUN") || within && !strings.HasPrefix(line, "--- ")
}

// FailingTests lists the tests that an output names as failed, each once, in
// order of appearance and as the runner spells them.
func FailingTests(output string) []string {
	var named, headings text.Distinct
	for line := range runner.Lines(output) {
		switch {
		case line.Kind == runner.FailedTest:
			named.Add(line.Test)
		case line.Test != "":
			headings.Add(line.Test)
		case line.Kind == runner.Failed:
			// A heading is known to be a test's once a total reports failures.
			for _, name := range headings.Items {
				named.Add(name)
			}
			headings = text.Distinct{}
		}
	}
	return withoutShortForms(named.Items)
}

// withoutShortForms drops "sums" beside "cart › sums": Jest and Vitest print both.
func withoutShortForms(names []string) []string {
	var short text.Distinct
	for _, name := range names {
		for _, separator := range [...]string{" › ", " > "} {
			if i := strings.LastIndex(name, separator); i >= 0 {
				short.Add(name[i+len(separator):])
			}
		}
	}
	return slices.DeleteFunc(names, short.Has)
}

// longestLine is the most characters in one of ErrorLines.
const longestLine = 240

// ErrorLines picks up to n lines that say what went wrong: failures and their
// messages from the first failure on, then totals, or else any error message.
func ErrorLines(output string, n int) []string {
	var failures, totals, messages text.Distinct
	var previous []string
	for line := range runner.Lines(output) {
		said := text.Shorten(strings.TrimSpace(line.Text), longestLine)
		switch {
		case line.Kind == runner.Failed:
			totals.Add(said)
		case line.Kind.Fails():
			// `go test -v` prints a test's messages before its name.
			failures.Add(said)
			for _, message := range previous {
				failures.Add(message)
			}
			previous = nil
		case line.Kind == runner.Error && len(failures.Items) > 0:
			failures.Add(said)
		case line.Kind == runner.Error:
			messages.Add(said)
			previous = []string{said}
		case line.Kind == runner.Passed:
			previous = nil
		}
		if len(failures.Items) >= n {
			break
		}
	}
	lines := failures.Items
	if len(lines) == 0 {
		lines = messages.Items[max(0, len(messages.Items)-n):]
	}
	lines = append(lines, totals.Items...)
	return lines[:min(n, len(lines))]
}
