package compaction

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// shellRun is a shell command of the session with what it printed.
type shellRun struct {
	*event.Event
	command, output string
	purpose         shell.Purpose
}

func (s Session) shellRun(e *event.Event) shellRun {
	command := strings.TrimSpace(s.text(e.Run.Input))
	return shellRun{Event: e, command: command, output: s.text(e.Run.Output), purpose: shell.PurposeOf(command)}
}

// failingTests also reads the log of a CI run, which has no verdict, but whose tests are the ones to mend.
func (r shellRun) failingTests() []string {
	if r.Run.Verdict == event.Fail || r.Run.Verdict == "" && strings.Contains(r.output, "FAIL") {
		return FailingTests(r.output)
	}
	return nil
}

// failure is a run that failed, and the text that shows how.
type failure struct {
	id, command, output string
}

// recentRuns is for how many commands the failure of one that is no check stays of interest.
const recentRuns = 5

// failures lists, newest first, the failed checks that stand, and then the scripts
// that failed a moment ago.
func (s Session) failures() (failures []failure) {
	var history checks.History
	var recent []*event.Event
	events := map[string]*event.Event{}
	for i := range s.Events {
		e := &s.Events[i]
		if e.Author != "" {
			continue
		}
		if run, bears := checks.Read(e, s.text); bears {
			history = append(history, run)
			events[e.ID] = e
		}
		if isShell(e) && e.Agent == "" {
			recent = append(recent[max(0, len(recent)-recentRuns+1):], e)
		}
	}
	history.Join()

	for _, f := range history.Standing() {
		failures = append(failures, failure{f.ID, strings.TrimSpace(s.text(events[f.ID].Run.Input)), s.text(events[cmp.Or(f.ShownBy, f.ID)].Run.Output)})
	}
	var tried text.Distinct
	for _, e := range slices.Backward(recent) {
		r := s.shellRun(e)
		run, _ := checks.Read(e, s.text)
		if tried.Add(r.command) && e.Run.Status == event.Failed && run.Verdict == "" && (r.purpose.Opaque || len(r.purpose.Checks) > 0) {
			failures = append(failures, failure{e.ID, r.command, r.output})
		}
	}
	return failures
}
