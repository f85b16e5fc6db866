package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mindlog/mindlog/internal/backup"
	"github.com/mindlog/mindlog/internal/jsonl"
	"github.com/mindlog/mindlog/store/event"
)

// A restoration reads one backup.
type restoration struct {
	*importRun
	policy *Policy
	path   string

	// open is set between a header and its trailer, and lines counts the events there.
	open  bool
	lines int
	// roots holds the folder of each project, as the backup gives it.
	roots     map[string]string
	batch     []candidate
	batchSize int
	// deletions wait for the end, so that they keep nothing of their own backup out.
	deletions []candidate
}

// restore reads a backup into the log. It only ever adds:
// a deletion record keeps events out from then on, and erases none.
func (run *importRun) restore(ctx context.Context, found foundFile) error {
	file, err := os.Open(found.path)
	if err != nil {
		return err
	}
	defer file.Close()

	r := restoration{importRun: run, policy: run.in.Policy(), path: found.path, roots: map[string]string{}}
	scanner := jsonl.NewScanner(file, jsonl.Cursor{}, found.size)
	for record := range scanner.Records {
		if err := ctx.Err(); err != nil {
			return err
		}
		switch err := r.read(record); {
		case errors.Is(err, backup.ErrNewerFormat):
			return fmt.Errorf("%s: %w", r.path, err)
		case err != nil:
			r.lines++
			r.skip(r.path, record.Line, err)
		}
		if r.batchSize >= batchBytes || len(r.batch) >= importBatch {
			if err := r.commit(); err != nil {
				return err
			}
		}
	}
	if err := scanner.Err(); err != nil {
		return err
	}
	if r.open {
		r.skip(r.path, 0, errors.New("the export is cut short: it lacks its last line; what it holds was restored"))
	}
	r.batch = append(r.batch, r.deletions...)
	return r.commit()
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
		r.open = true
		r.lines = 0
	case line.Trailer != nil:
		if r.open && r.lines < line.Trailer.Events {
			r.skip(r.path, 0, fmt.Errorf("the export was written with %d events, and has %d", line.Trailer.Events, r.lines))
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
		r.batch = append(r.batch, c)
		r.batchSize += c.Size()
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
	machines := map[string]string{}
	events, added, err := in.mergeWithLog(r.batch, func(m *merger, c *candidate) {
		machines[c.ID] = c.Machine
		m.addRestored(c)
	})
	r.batch = nil
	r.batchSize = 0
	if err != nil || len(events) == 0 {
		return err
	}
	for i := range events {
		e := &events[i]
		if e.Author != "" { // stays its own machine's, for that colleague to erase
			e.Machine = machines[e.ID]
		}
	}
	if err := in.store.Append(events, nil); err != nil {
		return err
	}
	for _, e := range events {
		in.forgotten.Add(e)
		if e.Kind == event.Located {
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
		d := m.find(c.Alias)
		if d != nil {
			m.byID[c.ID] = d
			if d.Alias == "" && d.Author == "" {
				d.Alias = c.ID
			}
		}
	}
	m.add(c)

	d := m.byID[c.ID]
	if d != nil && d.ID == c.ID && d.Alias == "" && d.Author == "" && c.Alias != "" && m.find(c.Alias) == nil {
		d.Alias = c.Alias
	}
}
