package followthrough

import (
	"iter"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/store/event"
)

// Check is a test, build or lint run whose output gave a verdict.
type Check struct {
	// ID is that of the event which records the run.
	ID      string
	Command string
	Verdict event.Verdict
	// Failing names the tests that the output reports as failed.
	Failing []string
}

// DeniedBy returns the latest check that bears on the claim, if it failed. The
// checks come newest first. A linter neither backs nor denies "the tests pass".
func (c Claim) DeniedBy(newestFirst iter.Seq[Check]) (Check, bool) {
	runs := func(yield func(checks.Run) bool) {
		for check := range newestFirst {
			if !yield(checks.Run{ID: check.ID, Command: check.Command, Verdict: check.Verdict, Tests: check.Failing}) {
				return
			}
		}
	}
	run, denied := checks.Denial(c.Subject.jobs(), runs)
	return Check{ID: run.ID, Command: run.Command, Verdict: run.Verdict, Failing: run.Tests}, denied
}

func (s Subject) jobs() shell.Job {
	switch s {
	case Tests:
		return shell.Testing
	case Build:
		return shell.Building
	case Lint:
		return shell.Linting
	default:
		return checks.AnyJob
	}
}
