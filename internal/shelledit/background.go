package shelledit

import (
	"context"
	"time"

	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/store/event"
)

// longestJob is the longest that a background command runs without being taken for a server.
const longestJob = 10 * time.Minute

// Job is a command that runs on after its call has returned. Task is the host's name
// for it, and is empty if the command detached itself and no end will be heard of.
type Job struct{ Session, Call, Task string }

// State is how a job stands.
type State int

// A job that was stopped may have been a server, whose window is full of other people's changes.
const (
	Running State = iota
	Stopped
	Finished
)

// Detach is End for a command that goes on as one of the host's tasks. Its edits wait for Collect.
func (t *Tracker) Detach(session, call, task string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.windows[callID{session, call}]
	if w != nil {
		w.detached = true
		w.abandoned = false
		w.task = task
		t.saveWindow(w)
	}
}

// setTaskAside frees the id of a task that still runs. Where calls have no ids, a command that is
// run again has the same one. The caller holds Tracker.mu.
func (t *Tracker) setTaskAside(id callID) {
	w := t.windows[id]
	if w == nil || w.task == "" {
		return
	}

	aside := callID{id.session, id.call + " " + w.task}
	t.closeWhere(func(old *window) bool { return old.id == aside })
	delete(t.windows, id)
	t.forgetWindow(w)
	w.id = aside
	t.windows[aside] = w
	t.saveWindow(w)
}

// Jobs lists the jobs that a session began before the given time.
func (t *Tracker) Jobs(session string, before time.Time) []Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	var jobs []Job
	for id, w := range t.windows {
		if id.session == session && w.detached && w.since.Before(before) {
			jobs = append(jobs, Job{session, id.call, w.task})
		}
	}
	return jobs
}

// Collect returns a job's edits so far, as End does. The caller has told Wrote of
// every edit tool's write. Unless the job finished by itself and in good time, they
// are only those that it made to its targets as it began.
func (t *Tracker) Collect(ctx context.Context, job Job, state State) ([]event.Edit, error) {
	return t.collect(ctx, callID{job.Session, job.Call}, func(w *window) harvest {
		finished := state == Finished && time.Since(w.since) < longestJob
		takes := func(w *watch, c *claim) bool {
			named := w.effects.Names(w.site.tree.Abs(c.Path))
			return named && (finished || c.at.Sub(w.since) < patience) || finished && w.effects.Reach == command.Anything
		}
		return harvest{takes: takes, open: state == Running, caughtUp: true}
	})
}
