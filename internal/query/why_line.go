package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// WhyLine answers why_line.
func (q *Query) WhyLine(ctx context.Context, arguments api.WhyArgs) (api.Why, error) {
	if err := checkWhy(arguments); err != nil {
		return api.Why{}, err
	}
	skip, err := offsetOf(arguments.Cursor)
	if err != nil {
		return api.Why{}, err
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.Why, error) {
		spans, err := q.askedSpans(trace, arguments)
		if err != nil {
			return api.Why{}, err
		}
		notice := q.linesNotice(trace)
		if arguments.Text != "" {
			notice = strings.TrimSuffix(notice, q.askByText())
		}
		if len(spans) == 0 && arguments.Text != "" && trace.Omitted == "" && (trace.Exists() || trace.LastEdit() != nil) {
			notice = fmt.Sprintf("That text is not in %s, nor in any of its recorded edits.", trace.Path)
		}

		commits := q.outsideCommits(ctx, trace, spans)
		spans = splitByCommit(spans, commits)
		why := whyPages{Query: q, trace: trace, spans: spans[min(skip, len(spans)):], skipped: skip, commits: commits, notice: notice}
		if arguments.Detail == api.Brief {
			return why.brief(), nil
		}
		return why.full(), nil
	})
}

// whyPages makes a page of the spans that earlier pages did not hold.
type whyPages struct {
	*Query
	trace   *blame.File
	spans   []provenance.Span
	skipped int
	commits map[int]*api.Commit
	notice  string
}

// page has the first n spans, and their edits without reasons.
func (w whyPages) page(describer *describer, n int) api.Why {
	page := api.Why{Path: w.trace.Path, Notice: w.notice}
	page.Spans, page.Edits = describer.spans(w.spans[:n], true)
	for i, span := range page.Spans {
		page.Spans[i].Commit = w.commits[span.StartLine]
		author := slices.IndexFunc(page.Edits, func(e api.Edit) bool { return e.ID == span.Edit })
		if author >= 0 && page.Edits[author].Replaces == "" {
			page.Edits[author].Replaces = idOf(w.trace.Replaced(w.spans[i]))
		}
	}
	if n < len(w.spans) {
		page.NextCursor = offsetCursor + strconv.Itoa(w.skipped+n)
	}
	return page
}

// linesOf gives an edit and the asked lines that it wrote, may have written or removed.
// The edit is nil if it only moved or held them, and so is no reason for them.
func (w whyPages) linesOf(id string) (edit *event.Event, lines []string) {
	for _, span := range w.spans {
		named := namedEdits(span.Origin)
		for _, e := range named[:moverRole] {
			if idOf(e) == id {
				edit = e
				lines = append(lines, span.Lines...)
			}
		}
	}
	return edit, slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}

func (w whyPages) full() api.Why {
	describer := w.newDescriber(w.Caller.Budget)
	chosen := map[string][]api.Reason{}
	return render.Fit(w.Caller.Budget, affordable(w.spans, w.Caller.Budget), briefText, func(n, limit int) api.Why {
		page := w.page(describer, n)
		for i, described := range page.Edits {
			e, lines := w.linesOf(described.ID)
			if _, ok := chosen[described.ID]; !ok && e != nil {
				chosen[e.ID] = w.reasons([]*event.Event{e}, lines, reasonChars)
			}
			page.Edits[i].Reasons = chosen[described.ID]
		}
		return page.Abridged(limit, min(limit, longestDiff))
	})
}

// The sizes of a brief answer, in characters.
const (
	// briefWhy is that of an answer about one edit, and briefWhyEdit what each other adds.
	briefWhy, briefWhyEdit = 2180, 700
	briefHunk, briefLines  = 190, 120
	// briefSpans and briefEdits end a page.
	briefSpans, briefEdits = 20, 6
)

// brief gives the reasons whatever room the bare facts leave, and says none twice.
func (w whyPages) brief() api.Why {
	n, authors := w.briefCount()
	page := w.page(w.newDescriber(1), n)

	// An edit that merely held the lines says nothing of them.
	page.Edits = slices.DeleteFunc(page.Edits, func(e api.Edit) bool { return e.Notice == api.OnlySeen })
	for i, span := range page.Spans {
		page.Spans[i].SeenIn = ""
		page.Spans[i].Text = text.Shorten(span.Text, briefLines)
	}
	for i, described := range page.Edits {
		_, lines := w.linesOf(described.ID)
		if len(lines) > 0 && authors <= 2 {
			page.Edits[i] = described.Brief(briefHunk, lines[0])
		} else {
			page.Edits[i] = described.Brief(0, "")
		}
	}

	// One edit needs no id to tie it to others of its request.
	if len(page.Edits) == 1 {
		page.Edits[0].RequestID = ""
	}

	const fewest = 400
	room := briefWhy + briefWhyEdit*(authors-1) - render.Size(page)
	each := max(room/max(authors, 1)-len(`"reasons":[],`), fewest)
	told := ""
	for i, described := range page.Edits {
		e, lines := w.linesOf(described.ID)
		if e != nil {
			page.Edits[i].Reasons = w.someReasons(told, []*event.Event{e}, lines, each)
			told += textsOf(page.Edits[i].Reasons)
		}
	}
	return page
}

// briefCount is how many spans a brief page has, and how many edits explain them.
func (w whyPages) briefCount() (spans, authors int) {
	seen := map[*event.Event]bool{nil: true}
	for n, span := range w.spans {
		if n == briefSpans || authors >= briefEdits {
			return n, authors
		}
		named := namedEdits(span.Origin)
		for _, e := range named[:moverRole] {
			if !seen[e] {
				seen[e] = true
				authors++
			}
		}
	}
	return len(w.spans), authors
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
