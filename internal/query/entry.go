package query

import (
	"fmt"
	"iter"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/commits"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// find returns the entry or edit that an argument names, in full or by its beginning.
func (q *Query) find(argument, id string) (store.Record, error) {
	const shortestPrefix = 6
	record, ok := q.View.Event(id)
	if !ok && len(id) >= shortestPrefix {
		ids := q.View.IDsBeginning(id, 2)
		if len(ids) == 1 {
			record, ok = q.View.Event(ids[0])
		}
	}
	if !ok || !record.Kind.IsEntry() && record.Edit == nil {
		return record, api.WrongArgument(argument, "no entry or edit has the id %.60q; take an id from an earlier result", id)
	}
	return record, nil
}

// firstOf reads up to limit records, or all if it is 0, and reports whether there are more.
func firstOf(all iter.Seq[store.Record], limit int) (records []store.Record, more bool) {
	for record := range all {
		if limit > 0 && len(records) == limit {
			return records, true
		}
		records = append(records, record)
	}
	return records, false
}

// entry is an event as the timeline shows it, its text cut to textLimit
// characters unless that is 0.
func (q *Query) entry(e *event.Event, textLimit int) api.Entry {
	entry := api.Entry{ID: e.ID, At: e.At, Kind: e.Kind, Text: e.Text, SessionID: e.Session, Host: e.Host,
		Project: q.root(e.Project), Subagent: e.Agent, Author: e.Author}
	switch {
	case e.Run != nil:
		entry.Status = e.Run.Status
		entry.NoResult = e.Run.Status == event.Running && !q.mayStillRun(e)
		entry.Verdict = checklog.Verdict(q.View, e)
		entry.Text = didText(e.Run.Tool, e.Run.Status, e.Text)
		if subject := q.commitSubject(e); !strings.Contains(entry.Text, subject) {
			entry.Text += " " + subject
		}
	case e.Edit != nil:
		entry.Kind = event.Did
		entry.Status = event.Completed
		entry.Text = didText(e.Edit.Tool, event.Completed, e.Edit.Path)
	}
	return shortened(entry, textLimit)
}

// commitSubject is the subject that a run gives git for a commit, if it does. A run's own
// text ends with its command's first line, and the message often comes later.
func (q *Query) commitSubject(e *event.Event) string {
	if e.Run.Class != event.Shell || !strings.Contains(e.Text, "git ") && !strings.HasSuffix(e.Text, text.Ellipsis) {
		return ""
	}
	messages := commits.Messages(q.View.Text(e.Run.Input))
	if len(messages) == 0 {
		return ""
	}
	return text.Shorten(commits.Subject(messages[0]), 200)
}

func shortened(entry api.Entry, textLimit int) api.Entry {
	if textLimit > 0 {
		shown := text.Shorten(entry.Text, textLimit)
		entry.Truncated = shown != entry.Text
		entry.Text = shown
	}
	return entry
}

func didText(tool string, status event.Status, target string) string {
	if target == "" {
		return fmt.Sprintf("%s (%s)", tool, status)
	}
	return fmt.Sprintf("%s (%s): %s", tool, status, target)
}

// newest walks back through at most limit events of some lines.
func (q *Query) newest(limit int, lines []store.Line, kinds ...event.Kind) iter.Seq[store.Record] {
	return func(yield func(store.Record) bool) {
		left := limit
		for record := range q.View.Events(store.Range{Lines: lines, Kinds: kinds, Backward: true}) {
			left--
			if !yield(record) || left == 0 {
				return
			}
		}
	}
}

// runOf is the tool run that made an edit. Any other record stands for itself.
func (q *Query) runOf(record store.Record) store.Record {
	if record.Edit != nil {
		if did, ok := q.View.Event(record.Edit.Did); ok {
			return did
		}
	}
	return record
}

// groupBy groups items by a key, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}
