package compaction

import (
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/store/event"
)

// Verdict is what the output of a test, build or lint run shows, whatever its
// exit code. A command that only prints a file, a diff or a log has no verdict,
// and neither has a silent run. If the command is unknown, pass "".
func Verdict(command, output string) event.Verdict { return checks.Verdict(command, output) }

// FailingTests lists the tests that an output names as failed, each once, in
// order of appearance and as the runner spells them.
func FailingTests(output string) []string { return checks.FailingTests(output) }
