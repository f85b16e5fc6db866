package followthrough

import (
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store/event"
)

// Reason says why a promise is open.
type Reason string

// The ways in which a promise comes to be open.
const (
	// LetThrough is a promise that ended a turn with nothing running, because the
	// prompt's holds were used up.
	LetThrough Reason = "let_through"
	// Abandoned is a promise whose work was still running when its session ended.
	Abandoned Reason = "session_ended"
	// Delegated is a promise with which a subagent ended, with none of its own work running.
	Delegated Reason = "subagent_ended"
)

// Promise is a promise that ended a turn.
type Promise struct {
	// ID is that of the event which records it.
	ID       string
	At       time.Time
	Sentence string
	Reason   Reason
}

// Ledger follows one session's background work, holds and promises. The zero
// value is a session in which nothing has happened.
//
// It is derived from the log alone, so it is the same after a restart.
type Ledger struct {
	running []event.Task
	// watched holds the running tasks whose end the host is sure to tell, and
	// silent those others that have given no sign since the person's last prompt.
	watched, silent map[string]bool
	// startedBy names the subagent, if any, that started each task.
	startedBy map[string]string
	// hostLists is set once the host has given its own list of what runs.
	hostLists bool
	// turn is that of the person's last prompt.
	turn   string
	nudges int
	open   []Promise
	// backed are the promises that wait for the tasks that ran when they were made.
	backed []backedPromise
}

type backedPromise struct {
	Promise
	tasks []event.Task
}

// Add takes the session's next event, marks included. It needs no blobs.
func (l *Ledger) Add(e *event.Event) {
	// A resumed session is a new process, even if the old one had no time to say goodbye.
	if e.Agent == "" && (e.Cause == event.SessionEnded || e.Cause == event.Resumed) {
		for _, waiting := range l.backed {
			l.leaveOpen(waiting.Promise, Abandoned)
		}
		l.running = nil
		l.backed = nil
	}
	if l.silent == nil {
		l.watched = map[string]bool{}
		l.silent = map[string]bool{}
		l.startedBy = map[string]string{}
	}
	delete(l.silent, e.Agent)
	if e.Work != nil {
		l.track(e.Work, e.Agent)
	}

	switch {
	case e.Kind == event.Heard && e.Agent == "":
		l.nudges = 0
		if prompt.BeginsTurn(e, l.turn) {
			for _, task := range l.running {
				l.silent[task.ID] = !l.watched[task.ID]
			}
		}
		l.turn = e.Turn
	case e.Kind == event.Woke && e.Cause == event.Nudged:
		l.nudges++
	case e.Kind == event.Marked && e.Cause == event.Promised:
		l.addPromise(e)
	}
}

// addPromise sets a promise against what runs. Only a subagent's own work stands behind its promise.
func (l *Ledger) addPromise(e *event.Event) {
	promise := Promise{ID: e.ID, At: e.At, Sentence: e.Text}
	behind := slices.DeleteFunc(l.Running(), func(t event.Task) bool { return e.Agent != "" && l.startedBy[t.ID] != e.Agent })
	switch {
	case len(behind) > 0:
		l.backed = append(l.backed, backedPromise{promise, behind})
	case e.Agent != "":
		l.leaveOpen(promise, Delegated)
	default:
		l.leaveOpen(promise, LetThrough)
	}
}

func (l *Ledger) track(work *event.Work, agent string) {
	if work.Complete {
		l.running = nil
		l.hostLists = true
	}
	for _, task := range work.Started {
		l.watched[task.ID] = l.hostLists || task.Type == "schedule"
		l.silent[task.ID] = false
		if agent != "" && agent != task.ID && !work.Complete {
			l.startedBy[task.ID] = agent
		}
		if !l.isRunning(task) {
			l.running = append(l.running, task)
		}
	}
	l.running = slices.DeleteFunc(l.running, func(t event.Task) bool { return slices.Contains(work.Ended, t.ID) })
	l.backed = slices.DeleteFunc(l.backed, func(p backedPromise) bool { return !slices.ContainsFunc(p.tasks, l.isRunning) })
}

func (l *Ledger) isRunning(task event.Task) bool {
	return slices.ContainsFunc(l.running, func(t event.Task) bool { return t.ID == task.ID })
}

// leaveOpen keeps only the latest of the promises that have the same words.
func (l *Ledger) leaveOpen(promise Promise, reason Reason) {
	promise.Reason = reason
	l.open = slices.DeleteFunc(l.open, func(p Promise) bool { return p.Sentence == promise.Sentence })
	l.open = append(l.open, promise)
}

// Running lists the background shells, subagents, monitors and schedules that
// have started and not ended. Where the host may never tell of an end, work that
// has given no sign of life since before the person's last prompt is left out.
func (l *Ledger) Running() []event.Task {
	return slices.DeleteFunc(slices.Clone(l.running), func(t event.Task) bool { return l.silent[t.ID] })
}

// Unended lists all the work whose end was not told, whether or not it has given a sign of life.
func (l *Ledger) Unended() []event.Task { return slices.Clone(l.running) }

// Nudges counts the stops that were held since a person's last prompt.
func (l *Ledger) Nudges() int { return l.nudges }

// Open lists the promises that nothing stands behind, in the order in which
// they came to be open.
func (l *Ledger) Open() []Promise { return slices.Clone(l.open) }

// Waiting lists, oldest first, the promises whose background work still runs.
func (l *Ledger) Waiting() []Promise {
	promises := make([]Promise, len(l.backed))
	for i, backed := range l.backed {
		promises[i] = backed.Promise
	}
	return promises
}
