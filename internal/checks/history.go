package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// State says how some runs stand.
type State string

// The states.
const (
	// Failed means that a failure stands which no later run has made good.
	Failed State = "failed"
	Passed State = "passed"
	// Stale means that a session's runs passed, but code was edited afterwards.
	Stale State = "stale"
	None  State = "none"
)

// Check is how the test, build and lint runs stand, with the run that shows it.
type Check struct {
	State        State    `json:"state"`
	Command      string   `json:"command,omitzero"`
	ID           string   `json:"id,omitzero"`
	FailingTests []string `json:"failing_tests,omitempty"`
}

// String is one line: "failed: go test ./... (TestTax)".
func (c Check) String() string {
	const mostNamed = 3
	line := string(c.State)
	if c.Command != "" {
		line += ": " + c.Command
	}
	switch n := len(c.FailingTests); {
	case n > mostNamed:
		return fmt.Sprintf("%s (%s and %d more)", line, strings.Join(c.FailingTests[:mostNamed], ", "), n-mostNamed)
	case n > 0:
		return line + " (" + strings.Join(c.FailingTests, ", ") + ")"
	default:
		return line
	}
}

// History is runs of one session, oldest first.
type History []Run

// Join gives each result that was read later to the run that wrote it.
func (h History) Join() {
	writers := map[string]*Run{}
	for i := range h {
		for _, name := range h[i].Shows {
			if writer := writers[name]; writer != nil {
				writer.absorb(&h[i])
			}
		}
		for _, name := range h[i].Logs {
			writers[name] = &h[i]
		}
	}
}

// Failure is a failed run, and what became of it.
type Failure struct {
	*Run
	// Standing are the faults that no later run has mended or repeated.
	Standing []Fault
	// MadeGood is the run after which none of its faults failed any more, or nil.
	MadeGood *Run

	repeatedBy *Failure
}

// mostStanding bounds the failures that each later run is set against, which keeps the cost linear.
// An older one meets only the first pass of each command that names no files or tests.
const mostStanding = 50

// Failures lists every failed run, oldest first.
func (h History) Failures() []*Failure {
	var all, open, older []*Failure
	met := map[string]int{} // how many of the older ones each command has met
	for i := range h {
		run := &h[i]
		if run.Stashed {
			continue
		}
		var own *Failure
		if run.Verdict == event.Fail {
			own = &Failure{Run: run, Standing: slices.Clone(run.Faults)}
			if len(run.Faults) == 0 {
				own.Standing = []Fault{{}}
			}
			all = append(all, own)
		}

		open = slices.DeleteFunc(open, func(f *Failure) bool { return f.meet(run, own) })
		if len(older) > 0 && run.succeeded() && run.isWhole() {
			command := fmt.Sprint(run.Checks)
			for _, f := range older[met[command]:] {
				if len(f.Standing) > 0 {
					f.meet(run, nil)
				}
			}
			met[command] = len(older)
		}
		if own != nil {
			excess := max(0, len(open)-mostStanding)
			older = append(older, open[:excess]...)
			open = append(open[excess:], own)
		}
	}

	for _, f := range slices.Backward(all) {
		if f.repeatedBy != nil && len(f.Standing) == 0 {
			f.MadeGood = f.repeatedBy.MadeGood
		}
	}
	return all
}

func (r *Run) isWhole() bool {
	return len(r.Checks) > 0 && !slices.ContainsFunc(r.Checks, func(c shell.Check) bool { return len(c.Places)+len(c.Filters) > 0 })
}

// meet sets a failure against a later run, and reports whether nothing of it stands.
func (f *Failure) meet(later *Run, itsFailure *Failure) bool {
	f.Standing = slices.DeleteFunc(f.Standing, func(fault Fault) bool {
		fate := later.fateOf(f.Run, fault)
		if fate == repeated {
			f.repeatedBy = itsFailure
		}
		return fate != unseen
	})
	if len(f.Standing) == 0 {
		f.MadeGood = later
	}
	return len(f.Standing) == 0
}

// Standing lists the failures that still stand, newest first.
func (h History) Standing() []*Failure {
	standing := slices.DeleteFunc(h.Failures(), func(f *Failure) bool { return len(f.Standing) == 0 })
	slices.Reverse(standing)
	return standing
}

// Check says how the runs stand that bear on some jobs. It is never Stale.
func (h History) Check(jobs shell.Job) Check {
	var faults []Fault
	check := Check{State: None}
	for _, f := range h.Standing() {
		if !f.denies(jobs) {
			continue
		}
		if check.State == None {
			check = Check{State: Failed, Command: f.Command, ID: f.ID}
		}
		faults = append(faults, f.Standing...)
	}
	if check.State == Failed {
		check.FailingTests = testsOf(faults)
		return check
	}

	for i := range slices.Backward(h) {
		if h[i].backs(jobs) {
			return Check{State: Passed, Command: h[i].Command, ID: h[i].ID}
		}
	}
	return check
}

// denies reports whether a failed run bears on any of the jobs. Tests cannot pass
// where the code does not build.
func (r *Run) denies(jobs shell.Job) bool {
	compiled := isCompiled(r.suspects()[0].Language)
	return r.Needs&jobs != 0 || r.Broken && (jobs&shell.Building != 0 || jobs&shell.Testing != 0 && compiled)
}

// backs reports whether a run shows any of the jobs to succeed. Tests that ran were
// built, whether they passed or not.
func (r *Run) backs(jobs shell.Job) bool {
	var done shell.Job
	for _, check := range r.Checks {
		done |= check.Job | does(check)
	}
	if r.Tested {
		done |= shell.Testing | shell.Building
	}
	switch {
	case r.Stashed:
		return false
	case r.Verdict == event.Fail:
		return r.Tested && !r.Broken && done&jobs&^shell.Testing != 0 && jobs&shell.Testing == 0
	default:
		return r.succeeded() && (done == 0 || done&jobs != 0)
	}
}

// IsCode reports whether a change to a file can change what the checks say. Prose
// and pictures cannot.
func IsCode(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".log", ".out", ".png", ".jpg", ".jpeg", ".gif", ".pdf":
		return false
	case ".txt":
		return strings.HasPrefix(name, "requirements") || name == "cmakelists.txt" || text.ContainsAny(file, "testdata/", "fixtures/")
	default:
		return !slices.Contains([]string{"readme", "license", "licence", "changelog", "notice", "authors", "codeowners", ".gitignore"}, name)
	}
}

// JobsOf gives the jobs that the subject of a claim speaks of.
func JobsOf(subject string) shell.Job {
	return cmp.Or(map[string]shell.Job{"tests": shell.Testing, "build": shell.Building, "lint": shell.Linting}[subject], shell.AnyJob)
}
