package daemon

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// noteJobs reads from an event what has become of its session's background commands.
func (s *shellWatch) noteJobs(e *event.Event, at time.Time) {
	turnEnded := e.Agent == "" && e.Cause == event.TurnEnded
	if e.Work == nil && !turnEnded && e.Cause != event.SessionEnded {
		return
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, job := range s.tracker.Jobs(e.Session, at) {
		switch {
		case e.Work != nil && slices.Contains(e.Work.Stopped, job.Task):
			s.due[job] = shelledit.Stopped
		case job.Task != "" && hasEnded(job.Task, e.Work) && e.Cause != event.Resumed:
			s.due[job] = shelledit.Finished
		case e.Cause == event.SessionEnded, e.Cause == event.Resumed, turnEnded && job.Task == "":
			s.due[job] = max(s.due[job], shelledit.Stopped)
		case turnEnded:
			s.due[job] = max(s.due[job], shelledit.Running)
		}
	}
}

func hasEnded(task string, work *event.Work) bool {
	if work == nil {
		return false
	}
	runs := slices.ContainsFunc(work.Started, func(started event.Task) bool { return started.ID == task })
	return slices.Contains(work.Ended, task) || work.Complete && !runs
}

// record brings the log up to date: with the spool, the live transcripts, and the
// edits of background commands, which no hook of their own delivers.
func (d *daemon) record(ctx context.Context) error {
	if err := d.ingest.CatchUp(ctx); err != nil {
		return err
	}

	d.shell.collecting.Lock()
	defer d.shell.collecting.Unlock()
	d.shell.mu.Lock()
	due := d.shell.due
	d.shell.due = map[shelledit.Job]shelledit.State{}
	d.shell.mu.Unlock()

	var errs []error
	for job, state := range due {
		errs = append(errs, d.collect(context.WithoutCancel(ctx), job, state))
	}
	return errors.Join(errs...)
}

func (d *daemon) collect(ctx context.Context, job shelledit.Job, state shelledit.State) error {
	did, err := d.runOf(job)
	if did == nil {
		return err
	}
	if did.Run.Status == event.Interrupted {
		state = shelledit.Stopped
	}

	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	edits, err := d.shell.tracker.Collect(ctx, job, state)
	if err != nil {
		d.home.NoteFailure(did.Host, "a background command: "+err.Error())
	}

	now := time.Now()
	observations := make([]capture.Observation, len(edits))
	for i, edit := range edits {
		edit.Did = did.ID
		edit.Tool = did.Run.Tool
		observations[i].Event = event.Event{
			ID: event.NewID(did.ID, edit.Path, now.String()), Kind: event.Edited, At: now, Edit: &edit,
			Host: did.Host, Session: did.Session, Agent: did.Agent, Turn: did.Turn, Call: did.Call, Model: did.Model,
		}
	}
	if err := d.ingest.Record(observations...); !errors.Is(err, ingest.ErrPaused) {
		return err
	}
	return nil
}

// launched knows a task's run by the task, and any other by the name that its hooks had for it.
func launched(did *event.Event, job shelledit.Job) bool {
	if job.Task != "" {
		return did.Work != nil && slices.ContainsFunc(did.Work.Started, func(task event.Task) bool { return task.ID == job.Task })
	}
	return slices.Contains([]string{did.Call, did.Agent + did.Call, capture.CommandCall(did.Session, did.Run.Input.Text)}, job.Call)
}

// runOf finds the tool run that started a job, if the log has it.
func (d *daemon) runOf(job shelledit.Job) (did *event.Event, err error) {
	err = d.store.Read(func(v *store.View) error {
		for record := range v.Events(store.Range{Lines: store.SessionLines(job.Session), Kinds: []event.Kind{event.Did}, Backward: true}) {
			if record.Run != nil && launched(&record.Event, job) {
				did = &record.Event
				break
			}
		}
		return nil
	})
	return did, err
}
