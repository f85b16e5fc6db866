package checks

import (
	"iter"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// AnyJob is the job of a script whose name does not say what it checks.
const AnyJob = shell.Testing | shell.Linting | shell.Building

// Denial returns the latest run that bears on a job, if it failed.
func Denial(job shell.Job, newestFirst iter.Seq[Run]) (Run, bool) {
	built := false
	for run := range newestFirst {
		did := run.namedJob()
		failed := run.Verdict == event.Fail
		switch {
		case job&did != 0:
		case job == shell.Building && did == shell.Testing:
			// Tests that ran were built, whether they passed or not.
			failed = failed && len(run.Tests) == 0
		case job == shell.Testing && did == shell.Building && failed && !built:
		default:
			built = built || did == shell.Building
			continue
		}
		if !failed {
			break
		}
		return run, true
	}
	return Run{}, false
}

func (r Run) namedJob() shell.Job {
	switch {
	case len(r.Tests) > 0, text.ContainsAny(r.Command, "test", "spec", "jest", "mocha"):
		return shell.Testing
	case text.ContainsAny(r.Command, "lint", " vet", "clippy", "ruff", "flake8", "staticcheck", "mypy", "biome"):
		return shell.Linting
	case text.ContainsAny(r.Command, "build", "compile", "tsc"):
		return shell.Building
	default:
		return AnyJob
	}
}
