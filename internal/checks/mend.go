package checks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// fate is what a later run shows of a fault.
type fate int

const (
	unseen fate = iota
	mended
	// repeated means that the later run failed too, and stands for the fault from then on.
	repeated
)

// fateOf is the one rule: a fault stands until those same tests or packages pass.
func (r *Run) fateOf(failure *Run, fault Fault) fate {
	switch {
	case r.Verdict == event.Fail:
		return r.fateInFailure(failure, fault)
	case r.Verdict == "" && !r.Quiet:
		return unseen
	case r.passesUnit(failure, fault), r.covers(failure, fault):
		return mended
	default:
		return unseen
	}
}

func (r *Run) fateInFailure(failure *Run, fault Fault) fate {
	same := func(own Fault) bool {
		return own.Test == fault.Test && (own.Unit == fault.Unit || own.Test != "" && (own.Unit == "" || fault.Unit == ""))
	}
	sameJob := r.Needs&failure.Needs != 0
	switch {
	case sameJob && slices.ContainsFunc(r.Faults, same):
		return repeated
	case r.passesUnit(failure, fault):
		return mended
	case !r.covers(failure, fault):
		return unseen
	case !sameJob && r.Tested && !r.Broken && failure.Needs != shell.Testing:
		return mended // the steps before the tests passed
	case !sameJob, fault.Test != "" && (r.Broken || !r.Tested):
		return unseen // it did not come as far as that test
	case r.Partial || len(r.Faults) == 0 || fault.Test == "" && !failure.Broken:
		return repeated
	default:
		return mended
	}
}

// passesUnit reports whether the output names the fault's package or file as passed.
func (r *Run) passesUnit(failure *Run, fault Fault) bool {
	if fault.Unit == "" || failure.Needs != shell.Testing || !slices.Contains(r.Passed, unitID(fault.Unit)) {
		return false
	}
	return len(r.Checks) == 0 || slices.ContainsFunc(r.Checks, func(c shell.Check) bool {
		return c.Job&shell.Testing != 0 && r.selects(c, failure, fault)
	})
}

// covers reports whether the command takes in whatever failed.
func (r *Run) covers(failure *Run, fault Fault) bool {
	if len(r.Checks) == 0 {
		return r.Script == failure.Script && len(failure.Checks) == 0
	}
	// Go lists every package that it tested.
	listsPackages := r.Language == "go" && len(r.Passed) > 0 && !r.Partial
	if listsPackages && failure.Needs == shell.Testing && fault.Unit != "" && !strings.HasSuffix(fault.Unit, ".go") &&
		!slices.ContainsFunc(r.Faults, func(own Fault) bool { return own.Unit == fault.Unit }) {
		return false
	}

	return slices.ContainsFunc(r.Checks, func(later shell.Check) bool {
		// A task that passes in silence does not show its language again.
		sameTask := later.Tool == "" && r.Language == "" && slices.ContainsFunc(failure.Checks, func(failed shell.Check) bool {
			return failed.Tool == "" && failed.Language == later.Language
		})
		later.Language = r.languageOf(later)
		if sameTask {
			later.Language = ""
		}
		return does(later)&failure.Needs != 0 && slices.ContainsFunc(failure.suspects(), func(failed shell.Check) bool {
			return isAlike(later, failed, failure.Needs, fault) && reaches(later, failed, fault.Unit)
		}) && r.selects(later, failure, fault)
	})
}

// suspects are the checks of a failed run that may have been the one to fail.
func (r *Run) suspects() (suspects []shell.Check) {
	for _, check := range r.Checks {
		check.Language = r.languageOf(check)
		if check.Job&r.Needs != 0 {
			suspects = append(suspects, check)
		}
	}
	if len(suspects) == 0 {
		return []shell.Check{{Job: r.Needs, Language: r.Language}}
	}
	return suspects
}

// languageOf goes by the program of one of the run's checks or, for a task, which may run any, by the output.
func (r *Run) languageOf(check shell.Check) string {
	if check.Tool != "" {
		return cmp.Or(check.Language, r.Language)
	}
	return cmp.Or(r.Language, check.Language)
}

// does is a check's job, and the build that it needs.
func does(c shell.Check) shell.Job {
	if isCompiled(c.Language) && (c.Job&shell.Testing != 0 || c.Tool == "go" || c.Tool == "cargo") {
		return c.Job | shell.Building
	}
	return c.Job
}

func isCompiled(language string) bool {
	return !slices.Contains([]string{"js", "python", "ruby", "php"}, language)
}

// isAlike reports whether two checks can be the same one.
func isAlike(later, failed shell.Check, job shell.Job, fault Fault) bool {
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	switch {
	case differ(later.Language, failed.Language), differ(later.Tool, failed.Tool):
		return false
	case differ(later.Dir, failed.Dir) && !within(failed.Dir, later.Dir) && !within(later.Dir, failed.Dir):
		return false
	case job == shell.Linting && failed.Tool == "" && later.Tool == "go":
		return false // a project's lint task does more than go vet
	case job == shell.Linting && later.Tool != "" && (later.Suite == shell.FormatSuite) != isFormatting(failed):
		return false
	case job == shell.Building && failed.Tool == "" && later.Tool != "" && !isCompiled(later.Language) && later.Tool != "vite" && later.Tool != "next":
		return fault.Unit != "" // a checker of types answers for its complaints, and not for a bundler's
	case job == shell.Building, later.Job == shell.AnyJob:
		return true
	default:
		return later.Suite == failed.Suite || later.Tool != "" && len(later.Places)+len(later.Filters) > 0
	}
}

func isFormatting(c shell.Check) bool { return c.Suite == shell.FormatSuite || c.Suite == "fmt" }

// selects reports whether the options of one of the run's checks let the fault's test run.
func (r *Run) selects(later shell.Check, failure *Run, fault Fault) bool {
	if slices.Contains(r.PassedTests, unitID(fault.Test)) {
		return true
	}
	if text.ContainsAny(fault.Test+"\n"+fault.Unit, later.Skips...) {
		return false
	}
	if failure.Needs == shell.Testing && !slices.ContainsFunc(failure.suspects(), func(failed shell.Check) bool {
		return holdsAll(failed.Subset, later.Subset) && (later.Tool == "" || holdsAll(later.Extras, failed.Extras))
	}) {
		return false
	}
	if len(later.Filters) == 0 || fault.Test == "" && failure.Broken {
		return true
	}
	if slices.ContainsFunc(failure.Checks, func(failed shell.Check) bool { return slices.Equal(failed.Filters, later.Filters) }) {
		return true
	}

	parent, _, isSubtest := strings.Cut(fault.Test, "/")
	return fault.Test != "" && slices.ContainsFunc(later.Filters, func(filter string) bool {
		if strings.Contains(strings.ToLower(fault.Test), strings.ToLower(strings.Trim(filter, "^$*"))) || strings.HasPrefix(filter, fault.Test+"/") {
			return true
		}
		pattern, err := regexp.Compile(filter)
		return err == nil && (pattern.MatchString(fault.Test) || isSubtest && pattern.MatchString(parent))
	})
}

func holdsAll(options, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(option string) bool { return !slices.Contains(options, option) })
}

// reaches reports whether the files or packages that a check names hold the unit,
// or else all that the failed one named.
func reaches(later, failed shell.Check, unit string) bool {
	holds := func(inner string) bool {
		return slices.ContainsFunc(later.Places, func(place string) bool {
			folder, recursive := strings.CutSuffix(place, "/...")
			if later.Language == "go" && !recursive {
				return strings.HasSuffix("/"+inner, "/"+place) || strings.HasSuffix("/"+path.Dir(inner), "/"+place) && strings.HasSuffix(inner, ".go")
			}
			return within(inner, folder) || later.Language == "js" && strings.Contains(inner, place)
		})
	}
	if len(later.Places) == 0 || unit != "" && holds(unit) {
		return true
	}
	return len(failed.Places) > 0 && !slices.ContainsFunc(failed.Places, func(place string) bool { return !holds(place) })
}

// within compares whole parts of two paths, either of which may lack its beginning.
func within(inner, outer string) bool {
	return strings.Contains("/"+separators.Replace(inner)+"/", "/"+strings.Trim(separators.Replace(strings.TrimSuffix(outer, ".py")), "/")+"/")
}

// separators are those of Bazel's targets and Python's modules.
var separators = strings.NewReplacer(":", "/", ".", "/")
