package checklog

import (
	"slices"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Reader says how checks stand in one view of the log, for one goroutine.
type Reader struct {
	view *store.View
	// turns has the checks from a run to the end of its turn, which many edits share.
	turns    map[string]checks.Check
	sessions map[string]checks.History
}

// NewReader returns a reader that lasts as long as the view.
func NewReader(view *store.View) *Reader {
	return &Reader{view: view, turns: map[string]checks.Check{}, sessions: map[string]checks.History{}}
}

// OfEdit covers the runs after an edit, to the end of the first turn that has any.
// The command that made the edit is one of them.
func (r *Reader) OfEdit(e *event.Event) checks.Check {
	if did, ok := r.view.Event(e.Edit.Did); ok {
		e = &did.Event
	}
	if e.Session == "" {
		return checks.Check{State: checks.None}
	}

	for key, run := range runs(r.view, e.Session, keyOf(e)) {
		if run.Verdict == "" && len(run.Checks)+len(run.Logs) == 0 {
			continue
		}
		check, known := r.turns[string(key)]
		if !known {
			check = r.check(e.Session, history(r.view, e.Session, key, r.endOfTurn(e.Session, run.ID)))
			r.turns[string(key)] = check
		}
		if check.State != checks.None {
			return check
		}
	}
	return checks.Check{State: checks.None}
}

// endOfTurn is the key of the first prompt after a run, or nil.
func (r *Reader) endOfTurn(session, id string) []byte {
	run, _ := r.view.Event(id)
	for heard := range r.view.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Heard}, Past: run.Key()}) {
		if heard.Cause == "" && heard.Agent == "" {
			return keyAt(session, heard.Key())
		}
	}
	return nil
}

// Between covers a session's runs from one key to another, inclusive.
func (r *Reader) Between(session string, first, last store.Key) checks.Check {
	return r.check(session, history(r.view, session, keyAt(session, first), append(keyAt(session, last), 0xFF)))
}

// check says how some runs stand. Of those that passed on the same code it names the
// tests, since a linter's name would suggest that none ran.
func (r *Reader) check(session string, runs checks.History) checks.Check {
	last := runs.Check(shell.AnyJob)
	if last.State != checks.Passed {
		return last
	}
	tests := runs.Check(shell.Testing)
	if tests.State != checks.Passed || tests.ID == last.ID {
		return last
	}

	lastRun, _ := r.view.Event(last.ID)
	if edit, edited := r.nextEdit(session, tests.ID); edited && edit.Compare(lastRun.Key()) < 0 {
		return last
	}
	return tests
}

// OfSession covers all of a session's runs, and those that a fork began with.
func (r *Reader) OfSession(session string) checks.Check {
	check := r.OfJobs(session, shell.AnyJob)
	if check.State == checks.Passed {
		return r.check(session, r.history(session))
	}
	return check
}

// OfJobs is OfSession for the runs that bear on some jobs.
func (r *Reader) OfJobs(session string, jobs shell.Job) checks.Check {
	check := r.history(session).Check(jobs)
	if check.State == checks.Passed && r.editedSince(session, check.ID) {
		check.State = checks.Stale
	}
	return check
}

// AskedCI reports whether a session has asked a CI service since it last edited code.
func (r *Reader) AskedCI(session string) bool {
	for _, run := range slices.Backward(r.history(session)) {
		if run.Remote {
			return !r.editedSince(session, run.ID)
		}
	}
	return false
}

// editedSince reports whether code of a run's project was changed by a later call.
func (r *Reader) editedSince(session, id string) bool {
	_, edited := r.nextEdit(session, id)
	return edited
}

// nextEdit is the key of the first such change.
func (r *Reader) nextEdit(session, id string) (key store.Key, found bool) {
	run, _ := r.view.Event(id)
	for e := range r.view.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Edited}, Past: run.Key()}) {
		if e.Edit.Did != run.ID && e.Project == run.Project && !e.Edit.Uncertain && checks.IsCode(e.Edit.Path) {
			return e.Key(), true
		}
	}
	return key, false
}

// MadeGood is the run of the same session after which nothing of a failed check failed any more.
func (r *Reader) MadeGood(failure *event.Event) (store.Record, bool) {
	const mostRuns = 500
	h := r.history(failure.Session)
	i := slices.IndexFunc(h, func(run checks.Run) bool { return run.ID == failure.ID })
	if i < 0 {
		return store.Record{}, false
	}

	failures := h[i:min(len(h), i+mostRuns)].Failures()
	if len(failures) == 0 || failures[0].ID != failure.ID || failures[0].MadeGood == nil {
		return store.Record{}, false
	}
	return r.view.Event(failures[0].MadeGood.ID)
}

func (r *Reader) history(session string) checks.History {
	h, known := r.sessions[session]
	if known || session == "" {
		return h
	}

	h = history(r.view, session, nil, nil)
	for fork := range r.view.Forks(session) {
		h = append(history(r.view, fork.Session, nil, append(keyAt(fork.Session, fork.Key()), 0xFF)), h...)
	}
	r.sessions[session] = h
	return h
}
