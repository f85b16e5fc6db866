// Package fixes finds what the record proves to have made a failure good: the edits
// between it and the run that passed, or the command that worked instead.
package fixes

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// mostEdits is how many edits may lie between a failure and its end. Among more,
	// the record does not show which were the fix.
	mostEdits = 20
	// A command that is no check is made good by one of the next mostRuns, and
	// replaced by one of the next mostTries.
	mostRuns  = 20
	mostTries = 4
	// mostRemedies is how many commands may be all that came before a repeat succeeded.
	mostRemedies = 2
)

// Fix is how a failure was made good. It has Edits or Commands.
type Fix struct {
	// Run is the one that succeeded.
	Run store.Record
	// Edits are those on the way to it, the likeliest first.
	Edits []store.Record
	// Commands prepared the way for the same command, or are Run's own if Instead is set.
	Commands []string
	Instead  bool
	// First is the run of the first of them.
	First store.Record
}

// Failed reports whether an event is a tool run that failed, by its status or its output.
func Failed(v *store.View, e *event.Event) bool {
	return e.Run != nil && (e.Run.Status == event.Failed || checklog.Verdict(v, e) == event.Fail)
}

// Of finds the fix of a failed shell command in its own session. One that never passed
// has none, and nor has one that passed with nothing done about it.
func Of(v *store.View, reader *checklog.Reader, failure store.Record) (fix Fix, found bool) {
	if !Failed(v, &failure.Event) || failure.Run.Class != event.Shell || failure.Session == "" {
		return fix, false
	}
	failed := newAttempt(v, failure)
	isCheck := checklog.Verdict(v, &failure.Event) == event.Fail
	if isCheck {
		fix.Run, found = reader.MadeGood(&failure.Event)
	} else {
		fix.Run, found = failed.succeededAs(v)
	}
	if !found {
		return fix, false
	}

	fix.Edits = editsBetween(v, failed, fix.Run)
	passed := newAttempt(v, fix.Run)
	switch {
	case passed.bypasses(failed), slices.ContainsFunc(fix.Edits, deletesTests):
		return fix, false
	case isCheck && passed.breaksOffBefore(checks.FailingTests(failed.output)):
		return fix, false
	case len(fix.Edits) > 0 && (isCheck || passed.repeats(failed)):
		return fix, len(fix.Edits) <= mostEdits
	case !passed.repeats(failed) && (!isCheck || passed.extends(failed)):
		fix.Edits = nil
		fix.Commands = []string{passed.command}
		fix.Instead = true
		fix.First = fix.Run
		return fix, true
	}
	for _, remedy := range slices.Backward(remediesBetween(v, failed, fix.Run)) {
		fix.Commands = slices.Insert(fix.Commands, 0, remedy.command)
		fix.First = remedy.Record
	}
	return fix, len(fix.Commands) > 0 && len(fix.Commands) <= mostRemedies
}

func deletesTests(e store.Record) bool { return e.Edit.Op == event.Delete && IsTest(e.Edit.Path) }

func after(record store.Record, kinds ...event.Kind) store.Range {
	return store.Range{Lines: store.SessionLines(record.Session), Kinds: kinds, Past: record.Key()}
}

// editsBetween puts first the edits that have most to do with the failure, and of equals
// the latest. It stops at one more than mostEdits.
func editsBetween(v *store.View, failed attempt, passed store.Record) (edits []store.Record) {
	for edit := range v.Events(after(failed.Record, event.Edited)) {
		if edit.Key().Compare(passed.Key()) > 0 && edit.Edit.Did != passed.ID || len(edits) > mostEdits {
			break
		}
		named := strings.Contains(failed.output, path.Base(edit.Edit.Path))
		mayMatter := edit.Project == failed.Project && checks.IsCode(edit.Edit.Path) && !failed.couldNotStart()
		if edit.Edit.Did != failed.ID && !edit.Edit.Uncertain && (named || mayMatter) {
			edits = append(edits, edit)
		}
	}

	complaints := strings.Join(checks.ErrorLines(failed.output, 10), "\n") + LastLine(failed.output)
	slices.Reverse(edits)
	SortByBearing(edits, failed.output, complaints)
	return edits
}

// SortByBearing puts first the edits that have most to do with an output and the
// complaints in it. Equals keep their order.
func SortByBearing(edits []store.Record, output, complaints string) {
	bearing := map[string]int{}
	for _, edit := range edits {
		bearing[edit.ID] = bearingOf(edit.Edit, output, complaints)
	}
	slices.SortStableFunc(edits, func(a, b store.Record) int { return cmp.Compare(bearing[b.ID], bearing[a.ID]) })
}

// bearingOf is higher for an edit whose file an output names, or whose changed lines
// have long words of its complaints.
func bearingOf(edit *event.Edit, output, complaints string) int {
	const longWord, mostWords = 7, 3
	var shared text.Distinct
	for _, hunk := range edit.Hunks {
		for _, line := range hunk.Lines {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
				if line[0] != ' ' && len(word) >= longWord && strings.Contains(complaints, word) {
					shared.Add(word)
				}
			}
		}
	}
	return min(len(shared.Items), mostWords) + 2*min(strings.Count(output, path.Base(edit.Path)), 1)
}

// remediesBetween lists the commands that changed something before a failed one was repeated.
func remediesBetween(v *store.View, failed attempt, passed store.Record) (commands []attempt) {
	for run := range v.Events(after(failed.Record, event.Did)) {
		if run.Key().Compare(passed.Key()) >= 0 || len(commands) > mostRemedies {
			break
		}
		if run.Run.Class != event.Shell || run.Agent != failed.Agent || Failed(v, &run.Event) || run.Run.Status == event.Interrupted {
			continue
		}
		if remedy := newAttempt(v, run); remedy.mayRemedy(failed) && checklog.Verdict(v, &run.Event) == "" {
			commands = append(commands, remedy)
		}
	}
	return commands
}
