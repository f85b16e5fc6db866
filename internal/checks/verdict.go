package checks

import (
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Verdict is what the output of a test, build or lint run shows, whatever its
// exit code. A command that only prints a file, a diff or a log has no verdict,
// and neither has a silent run. If the command is unknown, pass "".
func Verdict(command, output string) event.Verdict {
	return judge(shell.PurposeOf(command), output, "", false).Verdict
}

// FailingTests lists the tests that an output names as failed, each once, in
// order of appearance and as the runner spells them.
func FailingTests(output string) []string {
	r := readOutput(shell.Purpose{Checks: []shell.Check{{}}}, output)
	return testsOf(r.faults())
}

// longestLine is the most characters in one of ErrorLines.
const longestLine = 240

// ErrorLines picks up to n lines that say what went wrong: failures and their
// messages from the first failure on, then totals, or else any error message.
func ErrorLines(output string, n int) []string {
	lines, totals := errorLines(output, n)
	lines = append(lines, totals...)
	return lines[:min(n, len(lines))]
}

// Causes is ErrorLines without the totals, unless they are all that there is.
func Causes(output string, n int) []string {
	lines, totals := errorLines(output, n)
	if len(lines) == 0 {
		lines = totals
	}
	return lines[:min(n, len(lines))]
}

func errorLines(output string, n int) (causes, sums []string) {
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
	if len(failures.Items) == 0 {
		return messages.Items[max(0, len(messages.Items)-n):], totals.Items
	}
	return failures.Items, totals.Items
}
