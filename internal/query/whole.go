package query

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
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
		whole.Output = q.fullDiff(&record.Event)
	default:
		whole.Output = q.View.Text(record.Summary)
	}

	all, start := whole.Text+whole.Input+whole.Output, 0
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
		for _, field := range []*string{&entry.Text, &entry.Input, &entry.Output} {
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
	budget := q.Caller.Budget
	longest := min(len(all)-start, budget*utf8.UTFMax)
	if budget == 0 || start+longest == len(all) && api.Fits(build(len(all)), budget) {
		return build(len(all)), nil
	}
	return build(start + sort.Search(longest, func(n int) bool { return !api.Fits(build(start+n+1), budget) })), nil
}
