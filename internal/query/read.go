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
	selected, err := q.selection(arguments.Filter)
	if err != nil {
		return api.Entries{}, err
	}
	timeline := selected.timeline()
	timeline.Backward = true
	if arguments.Around != "" {
		centre, err := q.find("around", arguments.Around)
		if err != nil {
			return api.Entries{}, err
		}
		if timeline.Lines = sessionLines(centre.Session); centre.Session == "" {
			timeline.Lines = []store.Line{store.ProjectLine(centre.Project)}
		}
		if arguments.Cursor == "" {
			return q.readAround(centre, timeline, arguments.Limit), nil
		}
	}
	if arguments.Cursor != "" {
		if timeline.Past, err = store.ParseKey(arguments.Cursor); err != nil {
			return api.Entries{}, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
		}
	}

	records, more := q.take(timeline, arguments.Limit)
	if len(records) == 0 {
		return api.Entries{Notice: q.whyNothing(selected)}, nil
	}
	slices.Reverse(records)
	return render.Fit(q.Caller.Budget, len(records), shortestEntry, func(n, textLimit int) api.Entries {
		page := q.page(records[len(records)-n:], more || n < len(records), textLimit)
		page.Notice = selected.notice
		return page
	}), nil
}

// whyNothing says what an empty answer was looking for, so that it stands alone.
func (q *Query) whyNothing(selected selection) string {
	_, known := q.View.BareSession(selected.session)
	switch {
	case selected.oneSession && !known && selected.session != "":
		return fmt.Sprintf("Nothing recorded: there is no session %.80q.", selected.session)
	case q.View.Totals().Entries == 0:
		return `Nothing recorded. "mindlog init" starts recording.`
	case !selected.oneSession && !selected.projects.All && !q.anyEventIn(projectLines(selected.projects.IDs)):
		return `Nothing recorded in this project. The project "all" has the others.`
	}
	return strings.TrimSpace("Nothing recorded that fits. " + selected.notice)
}

func (q *Query) readAround(centre store.Record, timeline store.Range, limit int) api.Entries {
	centre = q.runOf(centre)
	timeline.Past, timeline.Backward = centre.Key(), true
	before, moreBefore := q.take(timeline, limit)
	timeline.Backward = false
	after, _ := q.take(timeline, limit)
	slices.Reverse(before)
	all, at := slices.Concat(before, []store.Record{centre}, after), len(before)
	if limit == 0 || limit > len(all) {
		limit = len(all)
	}
	return render.Fit(q.Caller.Budget, limit, shortestEntry, func(n, textLimit int) api.Entries {
		start := max(min(at-n/2, len(all)-n), 0)
		return q.page(all[start:start+n], moreBefore || start > 0, textLimit)
	})
}

// page turns records, oldest first, into an answer.
func (q *Query) page(records []store.Record, more bool, textLimit int) api.Entries {
	page := api.Entries{Entries: make([]api.Entry, len(records))}
	for i := range records {
		page.Entries[i] = q.entry(&records[i].Event, textLimit)
	}
	if more && len(records) > 0 {
		page.NextCursor = records[0].Key().String()
	}
	return page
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
