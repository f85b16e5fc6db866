package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Outcome is how a run ended.
type Outcome struct {
	Verdict event.Verdict `json:"verdict,omitzero"`
	// Quiet means that it succeeded without saying so, as compilers do. It has no verdict.
	Quiet  bool    `json:"quiet,omitzero"`
	Faults []Fault `json:"faults,omitempty"`
	// Needs is the sort of check that failed, and Broken means that the code did not build.
	Needs  shell.Job `json:"needs,omitzero"`
	Broken bool      `json:"broken,omitzero"`
	// Passed identifies the units that the output names as passed.
	Passed []uint32 `json:"passed,omitempty"`
	// PassedTests identifies tests that it names as passed, if it ran a subset.
	PassedTests []uint32 `json:"passed_tests,omitempty"`
	// Open means that single tests passed, but no total was seen.
	Open bool `json:"open,omitzero"`
	// Tested means that the output shows tests that ran.
	Tested bool `json:"tested,omitzero"`
	// Partial means that some of the output was not seen.
	Partial  bool   `json:"partial,omitzero"`
	Language string `json:"language,omitzero"`
}

// judge sets an output against the status of its run, which is "" if unknown. A run
// that went into the background has ended once its status says so.
func judge(purpose shell.Purpose, output string, status event.Status, background bool) Outcome {
	r := readOutput(purpose, output)
	o := Outcome{Passed: r.passed, Tested: r.tested, Language: r.language, Partial: purpose.Cut || purpose.Hidden}
	o.Open = r.anyPassed && !r.closed
	if slices.ContainsFunc(purpose.Checks, func(c shell.Check) bool { return len(c.Subset) > 0 }) {
		o.PassedTests = r.passedTests
	}

	// An exit code of zero vouches for checks that nothing but && follows.
	vouches := !slices.ContainsFunc(purpose.Checks, func(c shell.Check) bool { return !c.Exits })
	blames := purpose.EndsInCheck && (!purpose.Opaque || r.anyPassed)
	if echoed := echoedStatus(purpose.ExitEcho, output); echoed != "" {
		status = echoed
		vouches = len(purpose.Checks) == 1
		blames = true
	}

	// Where no exit code tells, an output that lacks its total broke off.
	onlyBuilt := r.anyPassed && !r.pastBuild && len(purpose.Checks) == 1 && asksForTests(purpose)
	exitTells := status == event.Completed && vouches || status == event.Failed && blames
	brokeOff := r.inTest && !r.closed || !exitTells && (r.begun || onlyBuilt || purpose.Curtailed && o.Open)
	unfinished := r.stopped || r.killed || r.detached && !background || status == event.Running || status == event.Interrupted ||
		brokeOff || status == event.Failed && isMissing(output)
	excused := status == event.Completed && vouches && r.onlyPrinted()
	switch {
	case r.misused && !r.anyPassed && len(r.faults()) == 0:
	case r.failed() && !excused:
		o.fail(&r, purpose)
	case unfinished:
	case r.empty && !r.tested && (status != event.Failed || !r.errorFirst) && (!r.anyPassed || asksForTests(purpose)):
	case status == event.Failed && blames:
		o.fail(&r, purpose)
	case r.anyPassed:
		o.Verdict = event.Pass
	case status == event.Completed:
		// Tests are not silent, unless a filter let only their failures through.
		silent := !r.errors && !r.detached && !purpose.Hidden && (!asksForTests(purpose) || strings.TrimSpace(output) == "")
		o.Quiet = vouches || silent
	}
	return o
}

// onlyPrinted reports whether tests passed, and all that looks like a failure is
// what they may have printed themselves.
func (r *report) onlyPrinted() bool {
	return r.tested && r.closed && !slices.ContainsFunc(r.failing, func(line runner.Reading) bool {
		return line.Kind != runner.Diagnostic || line.Language == "go"
	})
}

func asksForTests(purpose shell.Purpose) bool {
	return slices.ContainsFunc(purpose.Checks, func(c shell.Check) bool { return c.Job == shell.Testing })
}

// isMissing reports an output that says no more than that the program is not there.
func isMissing(output string) bool {
	return strings.Count(strings.TrimSpace(output), "\n") < 3 &&
		text.ContainsAny(output, "command not found", ": not found", "No module named pytest", "is not recognized as")
}

// echoedStatus finds the exit code that a line such as `echo exit=$?` printed.
func echoedStatus(echo, output string) (status event.Status) {
	before, after, found := strings.Cut(echo, "$?")
	if !found {
		return ""
	}
	for line := range runner.Lines(output) {
		code, begins := strings.CutPrefix(strings.TrimSpace(line.Text), strings.TrimLeft(before, " "))
		code, ends := strings.CutSuffix(code, strings.TrimRight(after, " "))
		switch {
		case !begins || !ends || code == "" || strings.Trim(code, "0123456789") != "":
		case code == "0":
			status = event.Completed
		case slices.Contains([]string{"124", "127", "130", "137", "143"}, code):
			status = event.Interrupted
		default:
			status = event.Failed
		}
	}
	return status
}

func (o *Outcome) fail(r *report, purpose shell.Purpose) {
	o.Verdict = event.Fail
	o.Faults = r.faults()
	o.Faults = o.Faults[:min(len(o.Faults), mostFaults)]
	testsFailed := r.failsWith(runner.OfTests) || len(testsOf(o.Faults)) > 0
	complains := slices.ContainsFunc(r.failing, func(line runner.Reading) bool { return line.Kind == runner.Diagnostic })
	o.Tested = o.Tested || testsFailed
	if i := slices.IndexFunc(r.failing, func(line runner.Reading) bool { return line.Language != "" }); i >= 0 {
		o.Language = r.failing[i].Language // a task may run the checks of several
	}

	var asked shell.Job
	for _, check := range purpose.Checks {
		asked |= check.Job
	}
	var shown shell.Job
	if r.failsWith(runner.OfLint) {
		shown |= shell.Linting
	}
	if r.failsWith(runner.OfBuild) {
		shown |= shell.Building
	}
	switch {
	case testsFailed, asked == shell.Testing:
		o.Needs = shell.Testing
	case shown != 0:
		o.Needs = cmp.Or(shown&asked, shown)
	case asked == 0 && complains:
		o.Needs = shell.Building
	case asked&shell.Testing != 0 && !complains, asked == 0:
		o.Needs = shell.Testing
	default:
		o.Needs = asked &^ shell.Testing
	}
	o.Broken = o.Needs == shell.Building || shown == shell.Building || o.Needs == shell.Testing && complains && !testsFailed
}

func testsOf(faults []Fault) []string {
	var tests text.Distinct
	for _, fault := range faults {
		tests.Add(fault.Test)
	}
	return tests.Items
}
