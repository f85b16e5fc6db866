package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// FileHistory answers file_history.
func (q *Query) FileHistory(ctx context.Context, arguments api.HistoryArgs) (api.History, error) {
	if arguments.Limit < 0 {
		return api.History{}, api.WrongArgument("limit", "cannot be negative")
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.History, error) {
		edits, err := trace.Edits()
		if err != nil {
			return api.History{}, err
		}
		calls := groupBy(edits, func(e *event.Event) [2]string { return [2]string{e.Session, cmp.Or(e.Call, e.ID)} })
		if arguments.Cursor != "" {
			at := slices.IndexFunc(calls, func(call []*event.Event) bool { return call[0].ID == arguments.Cursor })
			if at < 0 {
				return api.History{}, api.WrongArgument("cursor", "pass a next_cursor of this file's history unchanged, or leave it out")
			}
			calls = calls[at:]
		}

		count := min(len(calls), cmp.Or(arguments.Limit, math.MaxInt), cmp.Or(q.Caller.Budget/smallestEdit, math.MaxInt))
		notice := q.historyNotice(trace)
		page := func(edits []api.Edit) api.History {
			history := api.History{Path: trace.Path, Edits: edits, Notice: notice}
			if len(edits) < len(calls) {
				history.NextCursor = calls[len(edits)][0].ID
			}
			return history
		}
		if arguments.Detail == api.Brief {
			listed := q.briefHistory(calls[:count])
			return render.Most(briefHistory, len(listed), func(n int) api.History { return page(listed[:n]) }), nil
		}

		describer := q.newDescriber(q.Caller.Budget / max(count, 1))
		listed := make([]api.Edit, count)
		for i, call := range calls[:count] {
			listed[i] = describer.call(call)
			listed[i].Reasons = q.reasons(call, nil, historyReasons)
		}
		return render.Fit(q.Caller.Budget, count, briefText, func(n, limit int) api.History {
			return page(listed[:n]).Abridged(limit, min(limit, longestDiff))
		}), ctx.Err()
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
			listed[i].Reasons = q.reasonsBesides(told, group, nil, historyReasons)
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
