package fixes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// mostSymptoms and mostMessages bound what is read of a run in which everything failed.
	mostSymptoms = 20
	mostMessages = 20
)

// A Symptom is one way in which a run failed, in terms that hold from one run to the
// next: a failing test, a compiler's or linter's complaint, or a command's error.
type Symptom struct {
	// Test is the name of a test that failed.
	Test string
	// Unit is the test's package or file, or the name of the file that is complained of.
	Unit string
	// Messages are as normalise leaves them. Only a test may have none.
	Messages []string
	// Printed is the most telling of them as the run had it.
	Printed string
	// Programs is set for a command's error, and names those that may have printed it.
	Programs []string
}

// Key is equal for two symptoms that may be the same.
func (s Symptom) Key() string {
	if s.Test != "" {
		return s.Test
	}
	return s.Messages[len(s.Messages)-1]
}

// String is the symptom as a person would recognise it.
func (s Symptom) String() string { return strings.TrimSpace(s.Test + " " + s.Printed) }

// Is reports whether two runs failed in the same way. One may show less than the other.
func (s Symptom) Is(other Symptom) bool {
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	if s.Key() != other.Key() || s.Test != "" && differ(s.Unit, other.Unit) {
		return false
	}
	if len(s.Programs) > 0 && !slices.ContainsFunc(other.Programs, func(name string) bool { return slices.Contains(s.Programs, name) }) {
		return false
	}
	return allAmong(s.Messages, other.Messages) || allAmong(other.Messages, s.Messages)
}

func allAmong(messages, others []string) bool {
	return !slices.ContainsFunc(messages, func(message string) bool {
		opening, isCut := strings.CutSuffix(message, "...")
		return !slices.ContainsFunc(others, func(other string) bool { return other == message || isCut && strings.HasPrefix(other, opening) })
	})
}

// Symptoms lists how a shell run failed, leaving out what is too general to tell one
// failure from another. Load gives a blob's text.
//
// Not every host tells a hook the exit code, and a pipe hides it. So a run that is not
// known to have failed has symptoms too, if its output ends in an error.
func Symptoms(e *event.Event, load func(event.Blob) string) []Symptom {
	if e.Run == nil || e.Run.Class != event.Shell || e.Run.Status == event.Interrupted {
		return nil
	}
	run, _ := checks.Read(e, load)
	if run.Verdict == event.Pass || run.Stashed {
		return nil
	}

	output := load(e.Run.Output)
	a := parseAttempt(store.Record{}, load(e.Run.Input), output)
	if e.Run.Status != event.Failed && len(run.Logs) == 0 && (a.quotes || len(run.Checks) == 0) && namesLog(a.command) {
		return nil
	}
	if run.Verdict == event.Fail {
		if slices.ContainsFunc(run.Faults, func(fault checks.Fault) bool { return fault.Test != "" }) {
			return failingTests(run.Faults, output)
		}
		if symptoms := numberedTests(output); len(symptoms) > 0 {
			return symptoms
		}
		if symptoms, found := diagnostics(output); found {
			return symptoms
		}
	}

	hasFailed := run.Verdict == event.Fail || e.Run.Status == event.Failed
	if !hasFailed && !isComplaint(LastLine(output)) {
		return nil
	}
	return commandError(a, hasFailed)
}

// namesLog reports whether a command may be printing what an earlier run wrote.
func namesLog(command string) bool { return text.ContainsAny(command, ".log", ".txt", ".out") }

func failingTests(faults []checks.Fault, output string) (symptoms []Symptom) {
	for _, fault := range faults {
		isParent := slices.ContainsFunc(faults, func(other checks.Fault) bool { return strings.HasPrefix(other.Test, fault.Test+"/") })
		if fault.Test != "" && !isParent && len(symptoms) < mostSymptoms {
			symptoms = append(symptoms, Symptom{Test: fault.Test, Unit: fault.Unit})
		}
	}

	// Messages follow the line that names their test. Go's may come before, if its heading was cut off.
	var current *Symptom
	var unplaced []string
	for line := range runner.Lines(output) {
		name := cmp.Or(line.Test, headingOf(line.Bare))
		switch {
		case name != "":
			current = named(symptoms, name)
			current.note(unplaced...)
			unplaced = nil
			if _, summary, found := strings.Cut(line.Bare, line.Test+" - "); found && line.Test != "" {
				current.note(summary)
			}
		case line.Kind == runner.Error && current == nil && strings.Contains(line.Bare, "_test.go:"):
			unplaced = append(unplaced, line.Bare)
		case line.Kind == runner.Error && current != nil:
			current.note(line.Bare)
		case line.Kind == runner.Passed || line.Kind == runner.Failed:
			current = nil
			unplaced = nil
		}
	}
	return symptoms
}

// numbered is how Mocha lists a failure: its suites and test on a line each, and then its message.
var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +\d+\) ((?:.+\n){0,5}?.+):\n+(.+)`) })

func numberedTests(output string) (symptoms []Symptom) {
	_, list, _ := strings.Cut(text.StripEscapes(strings.ReplaceAll(output, "\r", "")), " failing\n")
	for _, match := range numbered().FindAllStringSubmatch(list, mostSymptoms) {
		s := Symptom{Test: text.OneLine(match[1])}
		s.note(match[2])
		symptoms = append(symptoms, s)
	}
	return symptoms
}

// headingOf reads the lines with which Go and pytest begin a test's own output.
func headingOf(line string) string {
	if fields := strings.Fields(line); len(fields) == 3 && fields[0] == "===" && slices.Contains([]string{"RUN", "CONT", "NAME"}, fields[1]) {
		return fields[2]
	}
	if strings.HasPrefix(line, "___") {
		return strings.Replace(strings.Trim(line, "_ "), ".test", "::test", 1)
	}
	return ""
}

// named finds a test by its name, or by the end of it. Any other gets a symptom that is not kept.
func named(symptoms []Symptom, name string) *Symptom {
	for i, s := range symptoms {
		if s.Test == name || strings.HasSuffix(s.Test, "::"+name) || strings.HasSuffix(s.Test, " "+name) {
			return &symptoms[i]
		}
	}
	return new(Symptom)
}

func (s *Symptom) note(lines ...string) {
	for _, line := range lines {
		message := normalise(line)
		if message != "" && !slices.Contains(s.Messages, message) && len(s.Messages) < mostMessages {
			s.Messages = append(s.Messages, message)
			// A test's log comes before what it found wrong.
			if !text.ContainsAny(s.Printed, "want", "xpect", "got", "ssert", "Error:", "panic") {
				s.Printed = text.OneLine(line)
			}
		}
	}
}

// diagnostics reports whether there were any, though all may be too general.
func diagnostics(output string) (symptoms []Symptom, found bool) {
	var seen text.Distinct
	for line := range runner.Lines(output) {
		if line.Kind != runner.Diagnostic || len(symptoms) == mostSymptoms {
			continue
		}
		found = true

		s := Symptom{Printed: text.OneLine(line.Bare)}
		message := line.Bare
		if line.Unit != "" {
			s.Unit = path.Base(strings.ReplaceAll(line.Unit, `\`, "/"))
			message = strings.Replace(message, line.Unit, "", 1)
		}
		message = normalise(message)
		if isSpecific(message) && seen.Add(s.Unit+message) {
			s.Messages = []string{message}
			symptoms = append(symptoms, s)
		}
	}
	return symptoms, found
}

// commandError is the last of an output's error messages, or else its last line.
func commandError(a attempt, hasFailed bool) []Symptom {
	const most, sentence = 3, 6
	if !a.acts() || a.quotes && !hasFailed {
		return nil
	}

	var lines []string
	for line := range runner.Lines(a.output) {
		if line.Kind == runner.Error && hasFailed && isSpecific(normalise(line.Bare)) {
			lines = append(lines, line.Bare)
		}
	}
	last := text.StripEscapes(LastLine(a.output))
	if len(lines) == 0 && (isComplaint(last) || len(strings.Fields(last)) >= sentence) && isSpecific(normalise(last)) {
		lines = append(lines, last)
	}
	if len(lines) == 0 {
		return nil
	}

	var s Symptom
	s.note(lines[max(0, len(lines)-most):]...)
	for _, call := range a.calls {
		s.Programs = append(s.Programs, call.Name)
	}
	if slices.ContainsFunc(a.calls, shell.Call.IsCheck) {
		s.Programs = append(s.Programs, anyCheck)
	}
	return []Symptom{s}
}

// anyCheck stands among a symptom's programs for every way to run the checks.
const anyCheck = "a check"
