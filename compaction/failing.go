package compaction

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/compaction/internal/runner"
	"github.com/mindlog/mindlog/compaction/internal/shell"
	"github.com/mindlog/mindlog/store/event"
)

// shellRun is a shell command of the session with what it printed.
type shellRun struct {
	*event.Event
	command, output string
	purpose         shell.Purpose
	tests           []string
}

func (s Session) shellRun(e *event.Event) shellRun {
	r := shellRun{Event: e, command: strings.TrimSpace(s.text(e.Run.Input)), output: s.text(e.Run.Output)}
	r.purpose = shell.PurposeOf(r.command)
	// A log of a CI run has no verdict, but its tests are the ones to mend.
	if e.Run.Verdict == event.Fail || e.Run.Verdict == "" && strings.Contains(r.output, "FAIL") {
		r.tests = FailingTests(r.output)
	}
	return r
}

// recentRuns is for how many commands a failure without a verdict stays of interest.
const recentRuns = 5

// stillFailing lists, newest first, the failed runs that no later run has
// repeated or made good.
func stillFailing(runs []shellRun) []shellRun {
	var failing []shellRun
	for i, r := range runs {
		if r.Run.Status != event.Running && r.Run.Status != event.Interrupted {
			failing = slices.DeleteFunc(failing, r.supersedes)
		}
		crashed := r.Run.Verdict == "" && r.Run.Status == event.Failed && r.Agent == "" && i >= len(runs)-recentRuns &&
			(r.purpose.Opaque || len(r.purpose.Checks) > 0)
		if r.Run.Verdict == event.Fail || crashed {
			failing = append(failing, r)
		}
	}
	slices.Reverse(failing)
	return failing
}

// supersedes reports whether this run says what became of an earlier failure.
func (r shellRun) supersedes(failure shellRun) bool {
	// Compilers succeed in silence. Tests do not, unless a filter swallowed it all.
	quiet := r.Run.Verdict == "" && r.Run.Status == event.Completed && (len(failure.tests) == 0 || strings.TrimSpace(r.output) == "")
	switch {
	case r.command == failure.command && r.command != "":
		return r.Run.Verdict != "" || failure.Run.Verdict == "" || quiet
	case r.Run.Verdict == event.Fail:
		return r.repeats(failure) || len(failure.tests) > 0 && isSubset(failure.tests, r.tests)
	case r.Run.Verdict == event.Pass:
		return r.repeats(failure) || r.covers(failure)
	default:
		return quiet && (r.repeats(failure) || len(failure.tests) == 0 && r.covers(failure))
	}
}

// repeats reports whether the run has all the checks of another, whatever their pipes.
func (r shellRun) repeats(other shellRun) bool {
	for _, check := range other.purpose.Checks {
		if !slices.ContainsFunc(r.purpose.Checks, func(own []string) bool { return slices.Equal(own, check) }) {
			return false
		}
	}
	return len(other.purpose.Checks) > 0
}

// covers reports whether a run that did not fail included what failed in another.
func (r shellRun) covers(failure shellRun) bool {
	if len(r.purpose.Checks) == 0 {
		// Nothing but the output tells what a script, or a poll of a process, ran.
		return len(failedPackages(failure.output)) > 0 && r.passesPackagesOf(failure)
	}
	return slices.ContainsFunc(r.purpose.Checks, func(check []string) bool {
		if shell.JobOf(check)&failure.job() == 0 {
			return false
		}
		places, filters := shell.Selection(check)
		for _, test := range failure.tests {
			if len(filters) > 0 && !containsAny(test, filters...) {
				return false
			}
		}
		if len(places) > 0 && !containsAny(failure.command, places...) && !containsAny(strings.Join(errorLines(failure.output, 50), "\n"), places...) {
			return false
		}
		return len(failure.tests) == 0 || strings.Contains(r.command, "|") || r.passesPackagesOf(failure)
	})
}

// job is the sort of check that failed.
func (r shellRun) job() shell.Job {
	if len(r.tests) > 0 {
		return shell.Testing
	}
	var job shell.Job
	for _, check := range r.purpose.Checks {
		job |= shell.JobOf(check)
	}
	if job == 0 && r.Run.Verdict == event.Fail {
		return shell.Building
	}
	return job
}

func (r shellRun) passesPackagesOf(failure shellRun) bool {
	return isSubset(failedPackages(failure.output), goPackages(r.output, "ok  \t"))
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
	var set distinct
	for _, item := range all {
		set.add(item)
	}
	return !slices.ContainsFunc(some, func(item string) bool { return !set.seen[item] })
}

// errorLines picks up to n lines that say what went wrong: failures and their
// messages from the first failure on, then totals, or else any error message.
func errorLines(output string, n int) []string {
	var failures, totals, messages distinct
	var previous []string
	for line := range runner.Lines(output) {
		text := clip(strings.TrimSpace(line.Text), longestDetail)
		switch {
		case line.Kind == runner.Failed:
			totals.add(text)
		case line.Kind.Fails():
			// `go test -v` prints a test's messages before its name.
			failures.add(text)
			for _, message := range previous {
				failures.add(message)
			}
			previous = nil
		case line.Kind == runner.Error && len(failures.items) > 0:
			failures.add(text)
		case line.Kind == runner.Error:
			messages.add(text)
			previous = []string{text}
		case line.Kind == runner.Passed:
			previous = nil
		}
		if len(failures.items) >= n {
			break
		}
	}
	lines := failures.items
	if len(lines) == 0 {
		lines = messages.items[max(0, len(messages.items)-n):]
	}
	lines = append(lines, totals.items...)
	return lines[:min(n, len(lines))]
}
