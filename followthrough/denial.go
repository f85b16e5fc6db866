package followthrough

import (
	"iter"
	"slices"
	"strconv"

	"github.com/mindlog/mindlog/internal/checks"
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

// DeniedBy returns the latest failed check that bears on the claim, and that no
// later one has made good. The checks come newest first. A linter neither backs
// nor denies "the tests pass".
func (c Claim) DeniedBy(newestFirst iter.Seq[Check]) (Check, bool) {
	given := slices.Collect(newestFirst)
	var history checks.History
	for i, check := range slices.Backward(given) {
		run := checks.Known(check.Command, check.Verdict, check.Failing)
		run.ID = strconv.Itoa(i)
		history = append(history, run)
	}

	standing := history.Check(checks.JobsOf(string(c.Subject)))
	i, err := strconv.Atoi(standing.ID)
	if err != nil || standing.State != checks.Failed {
		return Check{}, false
	}
	return given[i], true
}
