package checks

import (
	"cmp"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Run is what a tool call says of the checks. It is small, and holds no output.
type Run struct {
	ID string `json:"id"`
	// Command is one line.
	Command string `json:"command,omitzero"`
	Outcome
	Checks []shell.Check `json:"checks,omitempty"`
	// Script identifies the other programs that it ran, if it has no checks.
	Script uint32 `json:"script,omitzero"`
	// Running means that the run was not seen to end.
	Running bool `json:"running,omitzero"`
	// Stashed means that it ran without the changes, so that it says nothing of them.
	Stashed bool `json:"stashed,omitzero"`
	// Remote means that it asked a CI service, whose answer is not read.
	Remote bool `json:"remote,omitzero"`

	// Logs name the files and background tasks that have its output.
	Logs []string `json:"logs,omitempty"`
	// Shows name those that it prints, and Shown is what it printed of them.
	Shows []string `json:"shows,omitempty"`
	Shown *Outcome `json:"shown,omitzero"`
	// ShownBy is the later call from whose output it has its outcome, once they are joined.
	ShownBy string `json:"-"`
}

// Read reports whether an event bears on the checks, and how. Load gives a blob's text.
func Read(e *event.Event, load func(event.Blob) string) (Run, bool) {
	if e.Kind != event.Did || e.Run == nil {
		return Run{}, false
	}

	r := Run{ID: e.ID, Command: e.Text}
	switch {
	case e.Run.Class == event.Shell:
		r.readShell(e, load)
	case e.Run.Class == event.Reading && slices.ContainsFunc(e.Run.Paths, mayBeLog):
		r.show(e.Run.Paths, withoutLineNumbers(load(e.Run.Output)))
	case e.Run.Tool == "TaskOutput" || e.Run.Tool == "BashOutput":
		r.show([]string{e.Text}, strings.NewReplacer("<output>", "", "<stdout>", "", "<stderr>", "").Replace(load(e.Run.Output)))
	}
	return r, r.Verdict != "" || r.Quiet || r.Remote || r.Shown != nil || len(r.Logs) > 0
}

func (r *Run) readShell(e *event.Event, load func(event.Blob) string) {
	command := load(e.Run.Input)
	purpose := shell.PurposeOf(command)
	r.Command = cmp.Or(r.Command, text.Shorten(command, longestLine))
	r.Remote = text.ContainsAny(command, "gh pr checks", "gh run ", "check-runs", "glab ci ")
	if len(purpose.Checks) == 0 && !purpose.Opaque {
		if files := slices.Concat(purpose.Viewed, purpose.Searched); slices.ContainsFunc(files, mayBeLog) {
			r.show(files, load(e.Run.Output))
		}
		return
	}

	r.Checks = purpose.Checks
	r.Running = e.Run.Status == event.Running
	r.Stashed = purpose.Stashed
	if len(r.Checks) == 0 {
		r.Script = crc32.ChecksumIEEE([]byte(strings.Join(purpose.Scripts, "\n")))
	}
	r.Logs = logNames(purpose.Logs)
	background := e.Work != nil && len(e.Work.Started) > 0
	if background {
		r.Logs = append(r.Logs, e.Work.Started[0].ID)
	}

	output := load(e.Run.Output)
	r.Outcome = judge(purpose, output, e.Run.Status, background)
	r.Partial = r.Partial || e.Run.Cut
	if e.Run.Verdict != "" && isWithheld(output) {
		// The record's own verdict was read before the output was taken out.
		r.Outcome = Known(command, e.Run.Verdict, nil).Outcome
	}
}

// isWithheld reports an output that is missing, or is one marker such as "[excluded]".
func isWithheld(output string) bool {
	return output == "" || output[0] == '[' && strings.IndexAny(output, "]\n") == len(output)-1
}

// Known is a run of which only the verdict and the failing tests are known.
func Known(command string, verdict event.Verdict, tests []string) Run {
	purpose := shell.PurposeOf(command)
	r := Run{Command: command, Checks: purpose.Checks, Outcome: Outcome{Verdict: verdict, Partial: true}}
	if verdict == event.Fail {
		var named report
		for _, test := range tests {
			named.failing = append(named.failing, runner.Reading{Kind: runner.FailedTest, Test: test})
		}
		r.fail(&named, purpose)
	}
	return r
}

// show reads a part of a log as the output of whichever check wrote it.
func (r *Run) show(files []string, output string) {
	shown := judge(shell.Purpose{Checks: []shell.Check{{Job: shell.AnyJob}}, Cut: true}, output, "", true)
	if shown.Verdict != "" {
		r.Shows = logNames(files)
		r.Shown = &shown
	}
}

func mayBeLog(file string) bool {
	return !strings.HasPrefix(file, "-") && slices.Contains([]string{"", ".log", ".txt", ".out", ".output", ".err", ".tmp"}, path.Ext(file))
}

// logNames drops the folders, which a later command may spell otherwise. A host
// names the log of a background task after it.
func logNames(files []string) []string {
	var names text.Distinct
	for _, file := range files {
		if mayBeLog(file) {
			names.Add(strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], ".output"))
		}
	}
	return names.Items
}

// withoutLineNumbers undoes what a host's tool for reading puts before each line.
func withoutLineNumbers(output string) string {
	var plain strings.Builder
	for line := range strings.Lines(output) {
		rest := strings.TrimLeft(line, " 0123456789")
		if unnumbered := strings.TrimPrefix(strings.TrimPrefix(rest, "→"), "\t"); unnumbered != rest && rest != line {
			line = unnumbered
		}
		plain.WriteString(line)
	}
	return plain.String()
}

// absorb takes in a result that was read later.
func (r *Run) absorb(later *Run) {
	shown := *later.Shown
	switch {
	case len(r.Checks) == 0 && !shown.Tested: // a script's log may hold anything
	case shown.Verdict == event.Fail:
		if len(r.Checks) == 1 && r.Checks[0].Job != shell.AnyJob && !shown.Tested {
			shown.Needs = r.Checks[0].Job
		}
		shown.Faults = distinctFaults(slices.Concat(r.Faults, shown.Faults))
		r.Outcome = shown
		r.ShownBy = later.ID
	case r.Verdict == event.Fail:
	case r.Running && (shown.Open || shown.Language == "go"): // the tests or packages so far
	default:
		r.Outcome = shown
		r.ShownBy = later.ID
	}
}

// succeeded reports whether a run is a check that passed, in words or in silence.
func (r *Run) succeeded() bool { return r.Verdict == event.Pass || r.Quiet && len(r.Checks) > 0 }
