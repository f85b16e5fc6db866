package followthrough

import (
	"iter"
	"strings"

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
func (c Claim) DeniedBy(checks iter.Seq[Check]) (Check, bool) {
	built := false
	for check := range checks {
		subject, failed := check.subject(), check.Verdict == event.Fail
		switch {
		case c.Subject == Everything, c.Subject == subject, subject == Everything:
		case c.Subject == Build && subject == Tests:
			// Tests that ran were built, whether they passed or not.
			failed = failed && len(check.Failing) == 0
		case c.Subject == Tests && subject == Build && failed && !built:
		default:
			built = built || subject == Build
			continue
		}
		if !failed {
			break
		}
		return check, true
	}
	return Check{}, false
}

// subject tells what a run checked. A script whose name does not say may have
// checked anything.
func (c Check) subject() Subject {
	names := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(c.Command, word) {
				return true
			}
		}
		return false
	}
	switch {
	case len(c.Failing) > 0, names("test", "spec", "jest", "mocha"):
		return Tests
	case names("lint", " vet", "clippy", "ruff", "flake8", "staticcheck", "mypy", "biome"):
		return Lint
	case names("build", "compile", "tsc"):
		return Build
	default:
		return Everything
	}
}
