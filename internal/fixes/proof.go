package fixes

import (
	"slices"

	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// By finds the failed check that an edit helped to make good. An edit
// after which the run failed just as before was a guess, and has none.
func By(v *store.View, reader *checklog.Reader, edit store.Record) (failure store.Record, found bool) {
	const farthest = 60
	before := after(edit, event.Did)
	before.Backward = true

	runs := 0
	for run := range v.Events(before) {
		runs++
		if runs > farthest {
			break
		}
		if run.Run.Class != event.Shell || run.ID == edit.Edit.Did || checklog.Verdict(v, &run.Event) != event.Fail {
			continue
		}
		fix, found := Of(v, reader, run)
		found = found && slices.ContainsFunc(fix.Edits, func(e store.Record) bool { return e.ID == edit.ID })
		return run, found && !recurs(v, run, edit, fix.Run)
	}
	return failure, false
}

// recurs reports whether a failure came again unchanged, between an edit and the run that passed.
func recurs(v *store.View, failure, edit, passed store.Record) bool {
	symptoms := Symptoms(&failure.Event, v.Text)
	for run := range v.Events(after(edit, event.Did)) {
		if run.Key().Compare(passed.Key()) >= 0 {
			break
		}
		if checklog.Verdict(v, &run.Event) == event.Fail && len(symptoms) > 0 && slices.EqualFunc(symptoms, Symptoms(&run.Event, v.Text), Symptom.Is) {
			return true
		}
	}
	return false
}
