package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// Limits of an edit's texts, in characters.
const (
	// longestDiff keeps one new file from filling an agent's context.
	longestDiff = 6000
	// briefText is how short texts get before edits are left for the next page.
	briefText = 150
	// blameText is what a whole file's blame keeps of each.
	blameText = 400
	// smallestEdit and smallestSpan are less than any takes of a budget.
	smallestEdit, smallestSpan = 250, 50
)

// WhyLine answers why_line.
func (q *Query) WhyLine(_ context.Context, arguments api.WhyArgs) (answer api.Why, err error) {
	skip, err := checkWhy(arguments)
	if err != nil {
		return answer, err
	}
	err = q.withFile(arguments.Path, func(f *tracedFile) error {
		spans, err := q.askedSpans(f, arguments)
		if err != nil {
			return err
		}
		notice := f.notice()
		if len(spans) == 0 && arguments.Text != "" && f.omitted == "" && (f.Exists() || f.LastEdit() != nil) {
			notice = fmt.Sprintf("That text is not in %s, nor in any of its recorded edits.", f.path)
		}
		spans = spans[min(skip, len(spans)):]
		teller := q.newTeller(q.Caller.Budget)
		answer = render.Fit(q.Caller.Budget, teller.affordable(spans), briefText, func(n, limit int) api.Why {
			page := api.Why{Path: f.path, Notice: notice}
			page.Spans, page.Edits = teller.spans(spans[:n], true)
			if n < len(spans) {
				page.NextCursor = offsetCursor + strconv.Itoa(skip+n)
			}
			return page.Abridged(limit, min(limit, longestDiff))
		})
		return nil
	})
	return answer, err
}

// checkWhy returns how many spans earlier pages held.
func checkWhy(arguments api.WhyArgs) (skip int, err error) {
	hasText := strings.TrimSpace(arguments.Text) != ""
	switch {
	case arguments.Line < 0:
		return 0, api.WrongArgument("line", "lines count from 1")
	case arguments.Line == 0 && !hasText:
		return 0, api.WrongArgument("line", "give line (a number from 1, with end_line for a range) or text (what the line says)")
	case arguments.Line > 0 && hasText:
		return 0, api.WrongArgument("text", "give either line or text, not both")
	case arguments.EndLine != 0 && hasText:
		return 0, api.WrongArgument("end_line", "goes with line, not with text")
	case arguments.EndLine != 0 && arguments.EndLine < arguments.Line:
		return 0, api.WrongArgument("end_line", "%d is before line %d", arguments.EndLine, arguments.Line)
	case arguments.Cursor == "":
		return 0, nil
	}
	digits, ok := strings.CutPrefix(arguments.Cursor, offsetCursor)
	if skip, err = strconv.Atoi(digits); !ok || err != nil || skip < 0 {
		return 0, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
	}
	return skip, nil
}

func (q *Query) askedSpans(f *tracedFile, arguments api.WhyArgs) ([]provenance.Span, error) {
	end := max(arguments.Line, arguments.EndLine)
	switch count := len(f.Lines()); {
	case f.omitted != "" && arguments.Line > 0:
		return []provenance.Span{f.unreadSpan(arguments.Line, end)}, nil
	case f.omitted != "":
		return nil, nil
	case arguments.Line == 0:
		return f.Find(q.Redactor.Text(arguments.Text))
	case arguments.Line > count && (f.Exists() || count > 0):
		return nil, api.WrongArgument("line", "%s has %s; ask by text for a line that is gone", f.path, render.Count(count, "line", "lines"))
	}
	return f.Spans(arguments.Line, end)
}

// FileHistory answers file_history.
func (q *Query) FileHistory(_ context.Context, arguments api.HistoryArgs) (answer api.History, err error) {
	if arguments.Limit < 0 {
		return answer, api.WrongArgument("limit", "cannot be negative")
	}
	err = q.withFile(arguments.Path, func(f *tracedFile) error {
		edits, err := f.Edits()
		if err != nil {
			return err
		}
		calls := byCall(edits)
		if arguments.Cursor != "" {
			at := slices.IndexFunc(calls, func(call []*event.Event) bool { return call[0].ID == arguments.Cursor })
			if at < 0 {
				return api.WrongArgument("cursor", "pass a next_cursor of this file's history unchanged, or leave it out")
			}
			calls = calls[at:]
		}
		count := min(len(calls), cmp.Or(arguments.Limit, math.MaxInt), cmp.Or(q.Caller.Budget/smallestEdit, math.MaxInt))
		teller := q.newTeller(q.Caller.Budget / max(count, 1))
		answer = render.Fit(q.Caller.Budget, count, briefText, func(n, limit int) api.History {
			page := api.History{Path: f.path, Notice: f.historyNotice()}
			for _, call := range calls[:n] {
				page.Edits = append(page.Edits, teller.call(call))
			}
			if n < len(calls) {
				page.NextCursor = calls[n][0].ID
			}
			return page.Abridged(limit, min(limit, longestDiff))
		})
		return nil
	})
	return answer, err
}

// byCall groups the edits that one tool call of one session made.
func byCall(edits []*event.Event) (calls [][]*event.Event) {
	index := map[[2]string]int{}
	for _, e := range edits {
		key := [2]string{e.Session, cmp.Or(e.Call, e.ID)}
		if _, seen := index[key]; !seen {
			index[key], calls = len(calls), append(calls, nil)
		}
		calls[index[key]] = append(calls[index[key]], e)
	}
	return calls
}

// Blame gives the origin of every line of a file.
func (q *Query) Blame(_ context.Context, arguments api.BlameArgs) (answer api.Blame, err error) {
	err = q.withFile(arguments.Path, func(f *tracedFile) error {
		spans, err := f.Spans(1, len(f.Lines()))
		answer = api.Blame{Path: f.path, Gone: !f.Exists(), Lines: f.Lines(), Notice: f.notice()}
		answer.Spans, answer.Edits = q.newTeller(blameText).spans(spans, false)
		for i, e := range answer.Edits {
			answer.Edits[i] = e.Abridged(blameText, blameText, "")
		}
		return err
	})
	return answer, err
}
