package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/backup"
	"github.com/mindlog/mindlog/internal/jsonl"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// isBackup reports whether a record can only be from "mindlog export".
func isBackup(record []byte) bool { return backup.Recognize(record) }

// A restoration reads one backup.
type restoration struct {
	in     *Ingester
	policy *Policy
	path   string
	result *api.Imported

	// open is set between a header and its trailer, and lines counts the events there.
	open  bool
	lines int
	// roots holds the folder of each project, as the backup gives it.
	roots    map[string]string
	sessions map[string]bool
	batch    []candidate
	size     int
	// deletions wait for the end, so that they keep nothing of their own backup out.
	deletions []candidate
}

// restore reads a backup into the log, and adds what it did to result. It only
// ever adds: a deletion record keeps events out from then on, and erases none.
func (in *Ingester) restore(ctx context.Context, path string, result *api.Imported) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := restoration{in: in, policy: in.Policy(), path: path, result: result, roots: map[string]string{}, sessions: map[string]bool{}}
	scanner := jsonl.NewScanner(file, jsonl.Cursor{})
	for record, more := scanner.Next(); more && ctx.Err() == nil; record, more = scanner.Next() {
		switch err := r.read(record); {
		case errors.Is(err, backup.ErrNewerFormat):
			return fmt.Errorf("%s: %w", path, err)
		case err != nil:
			r.lines++
			r.report(record.Line, err)
		}
		if r.size >= batchBytes || len(r.batch) >= 1000 {
			if err := r.commit(); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(ctx.Err(), scanner.Err()); err != nil {
		return err
	}
	if r.open {
		r.report(0, errors.New("the export is cut short: it lacks its last line; what it holds was restored"))
	}
	result.Sessions += len(r.sessions)
	r.batch = append(r.batch, r.deletions...)
	return r.commit()
}

func (r *restoration) report(line int, problem error) {
	if r.result.Skipped++; len(r.result.Problems) < maxProblems {
		message := fmt.Sprintf("%.300s", r.policy.Redactor.Text(problem.Error()))
		r.result.Problems = append(r.result.Problems, api.Problem{File: r.path, Line: line, Message: message})
	}
}

func (r *restoration) read(record jsonl.Record) error {
	if record.Damage != nil {
		return record.Damage
	}
	line, err := backup.Parse(record.JSON)
	switch {
	case err != nil:
		return err
	case line.Header != nil:
		r.open, r.lines = true, 0
	case line.Trailer != nil:
		if r.open && r.lines < line.Trailer.Events {
			r.report(0, fmt.Errorf("the export was written with %d events, and has %d", line.Trailer.Events, r.lines))
		}
		r.open = false
	default:
		if err := r.add(line.Event); err != nil {
			return err
		}
		r.lines++
	}
	return nil
}

func (r *restoration) add(e *event.Event) error {
	e.At = e.At.UTC().Truncate(time.Millisecond)
	if e.Kind == event.Forgot && time.Until(e.At) > 24*time.Hour {
		return errors.New("a deletion record from the future would stop capture until then")
	}
	if e.Checkout != nil {
		r.roots[e.Project] = e.Checkout.Root
	}
	if _, known := r.roots[e.Project]; !known {
		r.roots[e.Project] = r.in.Catalog().Root(e.Project)
	}
	c := candidate{Event: *e, root: r.roots[e.Project]}
	switch {
	case !r.policy.clean(&c):
	case c.Kind == event.Forgot:
		r.deletions = append(r.deletions, c)
	default:
		r.batch, r.size = append(r.batch, c), r.size+c.Size()
		if c.Session != "" {
			r.sessions[c.Session] = true
		}
	}
	return nil
}

func (r *restoration) commit() error {
	in := r.in
	in.committing.Lock()
	defer in.committing.Unlock()
	m := merger{policy: r.policy, byID: map[string]*draft{}, waiting: map[store.Line][]*draft{}}
	machines := map[string]string{}
	err := in.store.Read(func(v *store.View) error {
		m.view = v
		for i := range r.batch {
			if c := &r.batch[i]; !in.forgotten.covers(&c.Event) {
				machines[c.ID] = c.Machine
				m.addRestored(c)
			}
		}
		return nil
	})
	r.batch, r.size = nil, 0
	events, added := m.changed()
	if err != nil || len(events) == 0 {
		return err
	}
	for i := range events {
		if e := &events[i]; e.Author != "" { // stays its own machine's, for that colleague to erase
			e.Machine = machines[e.ID]
		}
	}
	if err := in.store.Append(events, nil); err != nil {
		return err
	}
	for _, e := range events {
		if in.forgotten.Add(e); e.Kind == event.Located {
			in.Catalog().Add(e)
		}
	}
	r.result.Entries += added.Entries
	r.result.Edits += added.Edits
	return nil
}

// addRestored is add for an event that may have two ids already, of which the
// log may know either.
func (m *merger) addRestored(c *candidate) {
	if c.Alias != "" && m.find(c.ID) == nil {
		if d := m.find(c.Alias); d != nil {
			if m.byID[c.ID] = d; d.Alias == "" && d.Author == "" {
				d.Alias = c.ID
			}
		}
	}
	m.add(c)
	if d := m.byID[c.ID]; d != nil && d.ID == c.ID && d.Alias == "" && d.Author == "" && c.Alias != "" && m.find(c.Alias) == nil {
		d.Alias = c.Alias
	}
}
