// Package compaction shows what an agent loses when its context is compacted,
// and gives the most useful part back.
//
// It reads verdicts and exact details out of tool output, caps long texts,
// models rounds of compaction, and writes the brief that follows a real one.
// Everything here is a pure function of its arguments. A character is a Unicode
// code point.
package compaction

import (
	"iter"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/compaction/internal/runner"
	"github.com/mindlog/mindlog/compaction/internal/shell"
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
	var named, headings distinct
	for line := range runner.Lines(output) {
		switch {
		case line.Kind == runner.FailedTest:
			named.add(line.Test)
		case line.Test != "":
			headings.add(line.Test)
		case line.Kind == runner.Failed:
			// A heading is known to be a test's once a total reports failures.
			for _, name := range headings.items {
				named.add(name)
			}
			headings = distinct{}
		}
	}
	return withoutShortForms(named.items)
}

// withoutShortForms drops "sums" beside "cart › sums": Jest and Vitest print both.
func withoutShortForms(names []string) []string {
	var short distinct
	for _, name := range names {
		for _, separator := range [...]string{" › ", " > "} {
			if i := strings.LastIndex(name, separator); i >= 0 {
				short.add(name[i+len(separator):])
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return short.seen[name] })
}

// distinct is a list without repeats or empty texts.
type distinct struct {
	items []string
	seen  map[string]bool
}

func (d *distinct) add(item string) bool {
	if item == "" || d.seen[item] {
		return false
	}
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	d.seen[item] = true
	d.items = append(d.items, item)
	return true
}
