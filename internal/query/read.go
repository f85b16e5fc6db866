package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Read answers mindlog_read.
func (q *Query) Read(_ context.Context, arguments api.ReadArgs) (api.Entries, error) {
	switch {
	case arguments.ID != "" && arguments.Around != "":
		return api.Entries{}, api.WrongArgument("id", "give either id or around, not both")
	case arguments.Limit < 0:
		return api.Entries{}, api.WrongArgument("limit", "cannot be negative")
	case arguments.ID != "":
		return q.readWhole(arguments.ID, arguments.Cursor)
	}
	selected, err := q.narrow(arguments.Filter, arguments.Narrow)
	if err != nil {
		return api.Entries{}, err
	}
	timeline := q.timelineOf(selected)
	timeline.Backward = true
	if arguments.Around != "" {
		centre, err := q.find("around", arguments.Around)
		if err != nil {
			return api.Entries{}, err
		}
		selected.above = nil
		timeline.Lines = store.SessionLines(centre.Session)
		if centre.Session == "" {
			timeline.Lines = []store.Line{store.ProjectLine(centre.Project)}
		}
		if arguments.Cursor == "" {
			return q.fitWindow(q.around(centre, selected, timeline, arguments.Limit), arguments), nil
		}
	}
	if arguments.Cursor != "" {
		if timeline.Past, err = store.ParseKey(arguments.Cursor); err != nil {
			return api.Entries{}, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
		}
	}

	w := window{centre: -1, notice: selected.notice}
	w.records, w.more = firstOf(q.walk(selected, timeline), arguments.Limit)
	if len(w.records) == 0 {
		return api.Entries{Notice: q.whyNothing(selected)}, nil
	}
	slices.Reverse(w.records)
	return q.fitWindow(w, arguments), nil
}

// whyNothing says what an empty answer was looking for, so that it stands alone.
func (q *Query) whyNothing(selected narrowed) string {
	_, known := q.View.BareSession(selected.session)
	switch {
	case selected.oneSession && !known && selected.session != "":
		return fmt.Sprintf("Nothing recorded: there is no session %.80q.", selected.session)
	case q.View.Totals().Entries == 0:
		return `Nothing recorded. "mindlog init" starts recording.`
	case selected.among != nil && len(selected.among) == 0:
		return "Nothing recorded: no agent has edited that path."
	case !selected.oneSession && !selected.projects.All && !q.View.Any(store.Range{Lines: projectLines(selected.projects.IDs)}):
		return `Nothing recorded in this project. The project "all" has the others.`
	}
	return strings.TrimSpace("Nothing recorded that fits. " + selected.notice)
}

// A window is the records, oldest first, of which a page shows as many as fit.
type window struct {
	records []store.Record
	// centre is the record that was asked for, or -1 if the newest are wanted.
	centre int
	// more means that there are earlier records.
	more   bool
	notice string
}

// start is the first of the n records to show.
func (w window) start(n int) int {
	if w.centre < 0 {
		return len(w.records) - n
	}
	return max(min(w.centre-n/2, len(w.records)-n), 0)
}

// page makes an answer of the entries from start on.
func (w window) page(start int, entries []api.Entry) api.Entries {
	page := api.Entries{Entries: entries, Notice: w.notice}
	if len(entries) > 0 && (w.more || start > 0) {
		page.NextCursor = w.records[start].Key().String()
	}
	return page
}

func (q *Query) around(centre store.Record, selected narrowed, timeline store.Range, limit int) window {
	centre = q.runOf(centre)
	timeline.Past = centre.Key()
	before, more := firstOf(q.walk(selected, timeline), limit)
	slices.Reverse(before)
	timeline.Backward = false
	after, _ := firstOf(q.walk(selected, timeline), limit)
	return window{records: slices.Concat(before, []store.Record{centre}, after), centre: len(before), more: more}
}

func (q *Query) fitWindow(w window, arguments api.ReadArgs) api.Entries {
	count := min(len(w.records), cmp.Or(arguments.Limit, len(w.records)))
	if arguments.Detail == api.Brief {
		return q.briefPage(w, count, arguments.Limit)
	}
	whole := make([]api.Entry, len(w.records))
	for i := range whole {
		whole[i] = q.entry(&w.records[i].Event, 0)
	}
	return render.Fit(q.Caller.Budget, count, shortestEntry, func(n, textLimit int) api.Entries {
		start := w.start(n)
		entries := make([]api.Entry, n)
		for i := range entries {
			entries[i] = shortened(whole[start+i], textLimit)
		}
		return w.page(start, entries)
	})
}

// shortestEntry is how short texts get before entries are left for the next page.
const shortestEntry = 400

const offsetCursor = "from-"

// readWhole gives one entry with its input and output. What passes the budget
// comes in further pages, which cut the three texts as if they were one.
func (q *Query) readWhole(id, cursor string) (api.Entries, error) {
	record, err := q.find("id", id)
	if err != nil {
		return api.Entries{}, err
	}
	whole := q.entry(&record.Event, 0)
	switch {
	case record.Run != nil:
		whole.Input, whole.Output, whole.Truncated = q.View.Text(record.Run.Input), q.View.Text(record.Run.Output), record.Run.Cut
	case record.Edit != nil:
		whole.Input, whole.Output = q.wordsAndDiff(&record.Event)
	default:
		whole.Output = q.View.Text(record.Summary)
	}

	texts := func(entry *api.Entry) [3]*string {
		if record.Edit != nil { // the diff is what is most often wanted
			return [...]*string{&entry.Text, &entry.Output, &entry.Input}
		}
		return [...]*string{&entry.Text, &entry.Input, &entry.Output}
	}
	all, start := "", 0
	for _, text := range texts(&whole) {
		all += *text
	}
	if cursor != "" {
		digits, ok := strings.CutPrefix(cursor, offsetCursor)
		if start, err = strconv.Atoi(digits); !ok || err != nil || start < 0 || start >= len(all) || !utf8.RuneStart(all[start]) {
			return api.Entries{}, api.WrongArgument("cursor", "with id, pass the next_cursor that reading the same id gave")
		}
	}
	build := func(end int) api.Entries {
		for end < len(all) && !utf8.RuneStart(all[end]) {
			end--
		}
		entry, offset := whole, 0
		for _, field := range texts(&entry) {
			size := len(*field)
			*field = (*field)[min(max(start-offset, 0), size):min(max(end-offset, 0), size)]
			offset += size
		}
		if end == len(all) {
			return api.Entries{Entries: []api.Entry{entry}}
		}
		entry.Truncated = true
		return api.Entries{Entries: []api.Entry{entry}, NextCursor: offsetCursor + strconv.Itoa(end)}
	}
	longest := min(len(all)-start, cmp.Or(q.Caller.Budget*utf8.UTFMax, len(all)))
	return render.Most(q.Caller.Budget, longest, func(n int) api.Entries { return build(start + n) }), nil
}

// wordsAndDiff gives all that an answer about an edit may have cut: the words of its
// turn, each under the name of its field, and its diff.
func (q *Query) wordsAndDiff(e *event.Event) (words, diff string) {
	edit := q.newDescriber(0).edit(e)
	var parts []string
	for _, part := range [...]struct{ name, text string }{
		{"earlier_request", edit.EarlierRequest}, {"proposal", edit.Proposal}, {"user_request", edit.UserRequest},
		{"subagent_task", edit.SubagentTask}, {"thinking", edit.Thinking}, {"assistant_text", edit.AssistantText},
		{"command", q.commandOf(e)},
	} {
		if part.text != "" {
			parts = append(parts, part.name+":\n"+part.text)
		}
	}
	return strings.Join(parts, "\n\n"), edit.Diff
}

// commandOf is the whole input of the shell command that made an edit, if one did.
func (q *Query) commandOf(e *event.Event) string {
	if did, ok := q.View.Event(e.Edit.Did); ok && did.Run != nil && did.Run.Class == event.Shell {
		return cmp.Or(q.View.Text(did.Run.Input), did.Text)
	}
	return ""
}
