package checks

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Run is a shell command of a session with what it printed.
type Run struct {
	ID              string
	Command, Output string
	Status          event.Status
	Verdict         event.Verdict
	BySubagent      bool
	Purpose         shell.Purpose
	// Tests are those that the output names as failed.
	Tests []string
}

// NewRun reads the event of a shell run, given its two texts.
func NewRun(e *event.Event, command, output string) Run {
	r := Run{ID: e.ID, Command: strings.TrimSpace(command), Output: output, Status: e.Run.Status, Verdict: e.Run.Verdict, BySubagent: e.Agent != ""}
	r.Purpose = shell.PurposeOf(r.Command)
	// A log of a CI run has no verdict, but its tests are the ones to mend.
	if r.Verdict == event.Fail || r.Verdict == "" && strings.Contains(output, "FAIL") {
		r.Tests = FailingTests(output)
	}
	return r
}

// recentRuns is for how many commands a failure without a verdict stays of interest.
const recentRuns = 5

// StillFailing lists, newest first, the failed runs that no later run has
// repeated or made good.
func StillFailing(runs []Run) []Run {
	var failing []Run
	for i, r := range runs {
		if r.Status != event.Running && r.Status != event.Interrupted {
			failing = slices.DeleteFunc(failing, r.supersedes)
		}
		crashed := r.Verdict == "" && r.Status == event.Failed && !r.BySubagent && i >= len(runs)-recentRuns &&
			(r.Purpose.Opaque || len(r.Purpose.Checks) > 0)
		if r.Verdict == event.Fail || crashed {
			failing = append(failing, r)
		}
	}
	slices.Reverse(failing)
	return failing
}

// supersedes reports whether this run says what became of an earlier failure.
func (r Run) supersedes(failure Run) bool {
	// Compilers succeed in silence. Tests do not, unless a filter swallowed it all.
	quiet := r.Verdict == "" && r.Status == event.Completed && (len(failure.Tests) == 0 || strings.TrimSpace(r.Output) == "")
	switch {
	case r.Command == failure.Command && r.Command != "":
		return r.Verdict != "" || failure.Verdict == "" || quiet
	case r.Verdict == event.Fail:
		return r.repeats(failure) || len(failure.Tests) > 0 && isSubset(failure.Tests, r.Tests)
	case r.Verdict == event.Pass:
		return r.repeats(failure) || r.covers(failure)
	default:
		return quiet && (r.repeats(failure) || len(failure.Tests) == 0 && r.covers(failure))
	}
}

// repeats reports whether the run has all the checks of another, whatever their pipes.
func (r Run) repeats(other Run) bool {
	for _, check := range other.Purpose.Checks {
		if !slices.ContainsFunc(r.Purpose.Checks, func(own []string) bool { return slices.Equal(own, check) }) {
			return false
		}
	}
	return len(other.Purpose.Checks) > 0
}

// covers reports whether a run that did not fail included what failed in another.
func (r Run) covers(failure Run) bool {
	if len(r.Purpose.Checks) == 0 {
		// Nothing but the output tells what a script, or a poll of a process, ran.
		return len(failedPackages(failure.Output)) > 0 && r.passesPackagesOf(failure)
	}
	return slices.ContainsFunc(r.Purpose.Checks, func(check []string) bool {
		if shell.JobOf(check)&failure.job() == 0 {
			return false
		}
		places, filters := shell.Selection(check)
		for _, test := range failure.Tests {
			if len(filters) > 0 && !text.ContainsAny(test, filters...) {
				return false
			}
		}
		if len(places) > 0 && !text.ContainsAny(failure.Command, places...) && !text.ContainsAny(strings.Join(ErrorLines(failure.Output, 50), "\n"), places...) {
			return false
		}
		return len(failure.Tests) == 0 || strings.Contains(r.Command, "|") || r.passesPackagesOf(failure)
	})
}

// job is the sort of check that failed.
func (r Run) job() shell.Job {
	if len(r.Tests) > 0 {
		return shell.Testing
	}
	var job shell.Job
	for _, check := range r.Purpose.Checks {
		job |= shell.JobOf(check)
	}
	if job == 0 && r.Verdict == event.Fail {
		return shell.Building
	}
	return job
}

func (r Run) passesPackagesOf(failure Run) bool {
	return isSubset(failedPackages(failure.Output), goPackages(r.Output, "ok  \t"))
}

func failedPackages(output string) []string { return goPackages(output, "FAIL\t") }

func goPackages(output, outcome string) []string {
	var packages []string
	for line := range strings.Lines(output) {
		_, rest, _ := strings.Cut(line, outcome)
		if words := strings.Fields(rest); len(words) > 0 {
			packages = append(packages, words[0])
		}
	}
	return packages
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}
