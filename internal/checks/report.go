package checks

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
)

// mostFaults bounds what is kept of a run in which everything failed.
const mostFaults = 200

// Fault is one thing that failed. If nothing names it, it is the whole run.
type Fault struct {
	Test string `json:"test,omitzero"`
	// Unit is the package, file or target.
	Unit string `json:"unit,omitzero"`
}

// report is what an output shows, whatever the exit code.
type report struct {
	// failing are the lines that fail the run. Those from settled up to withdrawn
	// were taken back, unless a total of failures is still to follow.
	failing            []runner.Reading
	settled, withdrawn int
	// passed has the CRCs of the units that passed, which are too many to keep by name.
	passed []uint32
	// passedTests has those of the first tests that passed.
	passedTests []uint32
	language    string

	anyPassed, closed, tested bool
	// pastBuild means that more than a build passed. Maven's and Gradle's takes in the tests.
	pastBuild bool
	// empty means that no test was found, and errorFirst that an error was the reason.
	empty, errorFirst         bool
	stopped, killed           bool
	detached, errors, misused bool
	// inTest means that the output breaks off within a test, and begun before a total that was due.
	inTest, begun bool
}

// readOutput takes in the lines that bear on the verdict of a command.
func readOutput(purpose shell.Purpose, output string) (r report) {
	isCheck := len(purpose.Checks) > 0
	if !isCheck && !purpose.Opaque {
		return r
	}

	quoted := false
	for line := range runner.Lines(output) {
		quoted = purpose.Quotes && withinQuote(line.Text, quoted)
		r.inTest = withinGoTest(line.Bare, r.inTest)
		// What a verbose Go test prints while it runs may be anything.
		ofTest := r.inTest && line.Test == "" && (line.Language != "go" || line.Has(runner.Loose))
		if quoted || ofTest || line.Kind == runner.Plain || line.Has(runner.Loose) && !isCheck {
			continue
		}
		r.add(line.Reading, isCheck && !purpose.Opaque)
	}
	r.failing = slices.Delete(r.failing, r.settled, max(r.settled, r.withdrawn))
	return r
}

func (r *report) add(line runner.Reading, onlyChecks bool) {
	if r.language == "" && line.Kind != runner.Error {
		r.language = line.Language
	}

	switch line.Kind {
	case runner.Empty:
		r.errorFirst = r.errorFirst || r.errors && !r.empty
		r.empty = true
		r.begun = false
	case runner.Misused:
		r.misused = true
	case runner.Begun:
		r.begun = true
	case runner.Detached:
		r.detached = true
	case runner.Unfinished:
		r.killed = r.killed || line.Has(runner.Tentative)
		r.stopped = r.stopped || !line.Has(runner.Tentative)
	case runner.Passed:
		r.pass(line)
	case runner.Error:
		r.errors = true
		if line.Test != "" || line.Has(runner.Tentative) && onlyChecks {
			r.failing = append(r.failing, line)
		}
	default:
		if line.Has(runner.Relayed) && r.onlyEmpty() {
			return
		}
		r.failing = append(r.failing, line)
		// Other runners repeat a test, or mark it as expected to fail, and their total tells.
		if !line.Has(runner.Tentative) && (line.Kind != runner.FailedTest || line.Language == "go") {
			r.settled = len(r.failing)
		}
	}
}

// onlyEmpty reports that all there is to explain an exit code is that no test was found.
// Go exits with zero then.
func (r *report) onlyEmpty() bool {
	return r.empty && r.language != "go" && !r.errors && !r.anyPassed && len(r.failing) == 0
}

func (r *report) pass(line runner.Reading) {
	r.anyPassed = true
	r.pastBuild = r.pastBuild || !line.Has(runner.OfBuild) || line.Language == "jvm"
	r.tested = r.tested || line.Has(runner.OfTests)
	if line.Unit != "" {
		r.passed = append(r.passed, unitID(line.Unit))
	}
	if line.PassedTest != "" && len(r.passedTests) < mostFaults {
		r.passedTests = append(r.passedTests, unitID(line.PassedTest))
	}
	if line.Has(runner.Single) {
		return
	}

	r.closed = true
	r.begun = false
	if line.Has(runner.OfTests) || r.tested && !line.Has(runner.OfBuild|runner.OfLint) {
		r.withdrawn = len(r.failing)
		r.killed = false
	}
}

func unitID(unit string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimPrefix(unit, "./"))) }

// failed reports whether any line fails the run. A heading alone does not.
func (r *report) failed() bool {
	return slices.ContainsFunc(r.failing, func(line runner.Reading) bool { return line.Kind.Fails() || line.Has(runner.Tentative) })
}

func (r *report) failsWith(traits runner.Kind) bool {
	return slices.ContainsFunc(r.failing, func(line runner.Reading) bool { return line.Has(traits) })
}

// faults lists the tests that failed, the units that failed without naming one, or
// else the files that were complained of.
func (r *report) faults() []Fault {
	var faults, files []Fault
	unit, unplaced := "", 0
	for i, line := range r.failing {
		switch {
		case line.Kind == runner.Error && i >= r.settled: // a heading is a test's once a total reports failures
		case line.Test != "":
			faults = append(faults, Fault{line.Test, cmp.Or(line.Unit, unit)})
		case line.Unit == "":
		case line.Kind == runner.Diagnostic:
			files = append(files, Fault{Unit: line.Unit})
		default:
			// Go names a package after its tests, and the others a file before.
			if line.Language != "go" {
				unit = line.Unit
			}
			for j := unplaced; j < len(faults) && line.Language == "go"; j++ {
				faults[j].Unit = line.Unit
			}
			faults = append(faults, Fault{Unit: line.Unit})
			unplaced = len(faults)
		}
	}
	if len(faults) == 0 {
		faults = files
	}
	return distinctFaults(faults)
}

// distinctFaults drops repeats, a unit beside its own tests, and "sums" beside
// "cart › sums": Jest and Vitest print both.
func distinctFaults(faults []Fault) []Fault {
	dropped := map[Fault]bool{}
	var short text.Distinct
	for _, fault := range faults {
		dropped[Fault{Unit: fault.Unit}] = dropped[Fault{Unit: fault.Unit}] || fault.Test != ""
		for _, separator := range [...]string{" › ", " > "} {
			if i := strings.LastIndex(fault.Test, separator); i >= 0 {
				short.Add(fault.Test[i+len(separator):])
			}
		}
	}
	return slices.DeleteFunc(faults, func(fault Fault) bool {
		drop := dropped[fault] || short.Has(fault.Test)
		dropped[fault] = true
		return drop
	})
}

// withinQuote follows the hunks and commit messages that git prints beside a run.
func withinQuote(line string, within bool) bool {
	if strings.HasPrefix(line, "@@ -") || strings.HasPrefix(line, "Date:   ") {
		return true
	}
	return within && strings.IndexAny(line, " +-") == 0 && !strings.HasPrefix(line, "--- ")
}

func withinGoTest(line string, within bool) bool {
	return strings.HasPrefix(line, "=== RUN") || within && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "ok  \t")
}
