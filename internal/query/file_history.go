package query

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// FileHistory answers file_history, for a file or a folder.
func (q *Query) FileHistory(ctx context.Context, arguments api.HistoryArgs) (api.History, error) {
	if arguments.Limit < 0 {
		return api.History{}, api.WrongArgument("limit", "cannot be negative")
	}

	place, err := q.File()
	if err != nil {
		return api.History{}, err
	}
	limit := min(cmp.Or(arguments.Limit, math.MaxInt), cmp.Or(q.Caller.Budget/smallestEdit, math.MaxInt))

	inFolder := editsBelow(place)
	if len(inFolder.Lines) > 0 {
		calls, err := q.folderCalls(inFolder, arguments.Cursor, limit)
		return q.historyPage(api.History{Path: place.Path}, calls, limit, arguments.Detail), err
	}
	return withTrace(ctx, q, func(trace *blame.File) (api.History, error) {
		calls, err := fileCalls(trace, arguments.Cursor)
		return q.historyPage(api.History{Path: trace.Path, Notice: q.historyNotice(trace)}, calls, limit, arguments.Detail), err
	})
}

var errHistoryCursor = api.WrongArgument("cursor", "pass a next_cursor of this file's history unchanged, or leave it out")

// fileCalls groups a file's edits by the tool call that made them, from a cursor on.
func fileCalls(trace *blame.File, cursor string) ([][]*event.Event, error) {
	edits, err := trace.Edits()
	calls := groupBy(edits, func(e *event.Event) [2]string { return [2]string{e.Session, cmp.Or(e.Call, e.ID)} })
	if err != nil || cursor == "" {
		return calls, err
	}
	at := slices.IndexFunc(calls, func(call []*event.Event) bool { return call[0].ID == cursor })
	if at < 0 {
		return nil, errHistoryCursor
	}
	return calls[at:], nil
}

// editsBelow is the range of the edits in a folder. It has no lines for a file.
func editsBelow(place blame.Place) (edits store.Range) {
	info, err := os.Stat(place.Absolute(place.Path))
	if err == nil && !info.IsDir() || err != nil && place.Edited(place.Path) {
		return edits
	}
	for _, path := range place.Paths() {
		if place.Path == "." && filepath.IsLocal(path) || strings.HasPrefix(path, place.Path+"/") {
			edits.Lines = append(edits.Lines, place.EditsOf(path).Lines...)
		}
	}
	return edits
}

// folderCalls reads a range's newest edits from a cursor on, and one past the limit.
func (q *Query) folderCalls(edits store.Range, cursor string, limit int) (calls [][]*event.Event, _ error) {
	edits.Backward = true
	if cursor != "" {
		first, ok := q.View.Event(cursor)
		if !ok || first.Edit == nil {
			return nil, errHistoryCursor
		}
		edits.Past = first.Key()
		calls = append(calls, []*event.Event{&first.Event})
	}
	for record := range q.View.Events(edits) {
		calls = append(calls, []*event.Event{&record.Event})
		if len(calls) > limit {
			break
		}
	}
	return calls, nil
}

// historyPage adds to a history as many calls as the limit and the budget allow.
func (q *Query) historyPage(history api.History, calls [][]*event.Event, limit int, detail api.Detail) api.History {
	count := min(len(calls), limit)
	page := func(edits []api.Edit) api.History {
		page := history
		page.Edits = edits
		if len(edits) < len(calls) {
			page.NextCursor = calls[len(edits)][0].ID
		}
		return page
	}
	if detail == api.Brief {
		listed := q.briefHistory(calls[:count])
		return render.Most(briefHistory, len(listed), func(n int) api.History { return page(listed[:n]) })
	}

	describer := q.newDescriber(q.Caller.Budget / max(count, 1))
	listed := make([]api.Edit, count)
	for i, call := range calls[:count] {
		listed[i] = describer.call(call)
		listed[i].Reasons = q.reasons(call, nil, historyReasons)
	}
	return render.Fit(q.Caller.Budget, count, briefText, func(n, textLimit int) api.History {
		return page(listed[:n]).Abridged(textLimit, min(textLimit, longestDiff))
	})
}

// Sizes in characters.
const (
	briefHistory = 5000
	// historyReasons is the room of an edit's reasons or, in a brief history, a request's.
	historyReasons = 520
)

// briefHistory says a request, its reasons and how its checks stand once, with the newest
// of the edits that it led to. Each edit keeps its id and the first lines that it changed.
func (q *Query) briefHistory(calls [][]*event.Event) (listed []api.Edit) {
	const smallest, longestRequest, longestChange = 180, 160, 110
	calls = calls[:min(len(calls), briefHistory/smallest)]
	describer := q.newDescriber(1)
	var groups [][]*event.Event // by the place of each group's first edit
	first := 0
	for i, call := range calls {
		whole := describer.call(call)
		edit := whole.Brief(0, "")
		if i > 0 && edit.RequestID != "" && edit.RequestID == listed[first].RequestID {
			edit = api.Edit{ID: edit.ID, At: edit.At, Path: edit.Path, Op: edit.Op, RenamedFrom: edit.RenamedFrom, RequestID: edit.RequestID, Notice: edit.Notice}
		} else {
			first = i
			edit.ToolCallID = ""
			edit.UserRequest = shortRequest(q.turns().Of(call[0]), longestRequest)
		}
		edit.Added = whole.Added
		edit.Removed = whole.Removed
		edit.Diff = firstChanges(whole.Diff, longestChange)
		listed = append(listed, edit)
		groups = append(groups, nil)
		groups[first] = append(groups[first], call...)
	}

	told := ""
	for i, group := range groups {
		if group != nil {
			told += listed[i].UserRequest
			listed[i].Reasons = q.reasonsSince(nil, told, group, nil, historyReasons)
			told += textsOf(listed[i].Reasons)
		}
	}
	return listed
}

// firstChanges is a diff's first added lines with words or, without any, its first removed ones.
func firstChanges(diff string, chars int) string {
	for _, sign := range [...]string{"+", "-"} {
		changes := ""
		for line := range strings.Lines(diff) {
			if content, ok := strings.CutPrefix(line, sign); ok && len(changes) < chars/2 && strings.ContainsFunc(content, unicode.IsLetter) {
				changes += sign + strings.TrimSpace(content) + "\n"
			}
		}
		if changes != "" {
			return text.Shorten(strings.TrimSuffix(changes, "\n"), chars)
		}
	}
	return ""
}

// call describes, as one, the edits that a tool call made to a file, given newest first.
func (d *describer) call(edits []*event.Event) api.Edit {
	whole := d.edit(edits[0])
	for _, e := range edits[1:] {
		part := d.edit(e)
		whole.Diff = part.Diff + whole.Diff
		whole.Added += part.Added
		whole.Removed += part.Removed
		if whole.Op == event.Modify {
			whole.Op = part.Op
			whole.RenamedFrom = part.RenamedFrom
		}
	}
	return whole
}
