package query

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// WhyLine answers why_line.
func (q *Query) WhyLine(ctx context.Context, arguments api.WhyArgs) (api.Why, error) {
	if err := checkWhy(arguments); err != nil {
		return api.Why{}, err
	}
	skip, err := parseOffset(arguments.Cursor)
	if err != nil {
		return api.Why{}, err
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.Why, error) {
		spans, err := q.askedSpans(trace, arguments)
		if err != nil {
			return api.Why{}, err
		}
		notice := q.linesNotice(trace)
		if len(spans) == 0 && arguments.Text != "" && trace.Omitted == "" && (trace.Exists() || trace.LastEdit() != nil) {
			notice = fmt.Sprintf("That text is not in %s, nor in any of its recorded edits.", trace.Path)
		}

		spans = spans[min(skip, len(spans)):]
		describer := q.newDescriber(q.Caller.Budget)
		return render.Fit(q.Caller.Budget, affordable(spans, q.Caller.Budget), briefText, func(n, limit int) api.Why {
			page := api.Why{Path: trace.Path, Notice: notice}
			page.Spans, page.Edits = describer.spans(spans[:n], true)
			if n < len(spans) {
				page.NextCursor = offsetCursor + strconv.Itoa(skip+n)
			}
			return page.Abridged(limit, min(limit, longestDiff))
		}), nil
	})
}

func checkWhy(arguments api.WhyArgs) error {
	hasText := strings.TrimSpace(arguments.Text) != ""
	switch {
	case arguments.Line < 0:
		return api.WrongArgument("line", "lines count from 1")
	case arguments.Line == 0 && !hasText:
		return api.WrongArgument("line", "give line (a number from 1, with end_line for a range) or text (what the line says)")
	case arguments.Line > 0 && hasText:
		return api.WrongArgument("text", "give either line or text, not both")
	case arguments.EndLine != 0 && hasText:
		return api.WrongArgument("end_line", "goes with line, not with text")
	case arguments.EndLine != 0 && arguments.EndLine < arguments.Line:
		return api.WrongArgument("end_line", "%d is before line %d", arguments.EndLine, arguments.Line)
	}
	return nil
}

// parseOffset reads a cursor that counts what earlier pages held.
func parseOffset(cursor string) (int, error) {
	digits, ok := strings.CutPrefix(cmp.Or(cursor, offsetCursor+"0"), offsetCursor)
	offset, err := strconv.Atoi(digits)
	if !ok || err != nil || offset < 0 {
		return 0, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
	}
	return offset, nil
}

func (q *Query) askedSpans(trace *blame.File, arguments api.WhyArgs) ([]provenance.Span, error) {
	end := max(arguments.Line, arguments.EndLine)
	count := len(trace.Lines())
	switch {
	case trace.Omitted != "" && arguments.Line > 0:
		span := provenance.Span{Start: arguments.Line, End: end, Origin: provenance.Origin{Kind: provenance.Outside}}
		if trace.LastEdit() != nil {
			span.Origin = provenance.Origin{Kind: provenance.Uncertain, Candidate: trace.LastEdit()}
		}
		return []provenance.Span{span}, nil
	case trace.Omitted != "":
		return nil, nil
	case arguments.Line == 0:
		return trace.Find(q.Redactor.Text(arguments.Text))
	case arguments.Line > count && (trace.Exists() || count > 0):
		return nil, api.WrongArgument("line", "%s has %s; ask by text for a line that is gone", trace.Path, render.Count(count, "line", "lines"))
	}
	return trace.Spans(arguments.Line, end)
}

// affordable is a number of spans past which no more can be within the budget.
func affordable(spans []provenance.Span, budget int) int {
	left := budget
	counted := map[*event.Event]bool{nil: true}
	for n, span := range spans {
		left -= smallestSpan
		if budget > 0 && left < 0 {
			return max(n, 1)
		}
		for _, e := range namedEdits(span.Origin) {
			if !counted[e] {
				counted[e] = true
				left -= smallestEdit
			}
		}
	}
	return len(spans)
}
