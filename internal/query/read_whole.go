package query

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store/event"
)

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
