package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

const (
	editsPage = 50
	// shownLine is the most characters of a line on a page.
	shownLine = 2000
)

// ViewFile gives a page of a file's blame, by turn, and a page of its history.
func (q *Query) ViewFile(ctx context.Context, arguments api.FileArgs) (api.FileView, error) {
	if arguments.Line > 0 {
		arguments.Page = api.PageOfLine(arguments.Line)
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.FileView, error) {
		spans, err := trace.AllSpans()
		if err != nil {
			return api.FileView{}, err
		}
		describer := q.newDescriber(1)
		fileTurns, turnOf := q.turnsOf(spans)
		view := api.FileView{Version: versionOf(trace), Share: shareOf(trace, spans), Notice: q.linesNotice(trace), Turns: fileTurns}

		view.Paging = api.NewPaging(arguments.Page, api.LinesPerPage, view.Share.Lines)
		for _, span := range spans {
			line := api.FileLine{Origin: string(span.Kind), Turn: turnOf[idOf(span.Edit)]}
			for i := max(span.Start-1, view.Paging.Start()); i < min(span.End, view.Paging.End()); i++ {
				line.Text = text.Shorten(trace.Lines()[i], shownLine)
				view.Lines = append(view.Lines, line)
			}
		}

		edits, err := trace.Edits()
		view.EditPaging = api.NewPaging(arguments.EditPage, editsPage, len(edits))
		for _, e := range edits[view.EditPaging.Start():view.EditPaging.End()] {
			view.Edits = append(view.Edits, describer.edit(e).Abridged(2*blameText, 1, ""))
		}
		return view, err
	})
}

func versionOf(trace *blame.File) string { return event.NewID(strings.Join(trace.Lines(), "\n")) }

// turnsOf groups spans by the request that their edit served, and gives each
// edit its turn's number.
func (q *Query) turnsOf(spans []provenance.Span) (fileTurns []api.FileTurn, turnOf map[string]int) {
	spans = slices.DeleteFunc(slices.Clone(spans), func(span provenance.Span) bool { return span.Edit == nil })
	slices.SortStableFunc(spans, func(a, b provenance.Span) int { return a.Edit.At.Compare(b.Edit.At) })

	turnOf = map[string]int{}
	numbers := map[[2]string]int{}
	for _, span := range spans {
		e := span.Edit
		if turnOf[e.ID] == 0 {
			turn := q.turns().Of(e)
			key := [2]string{e.Session, turns.ID(turn.Request)}
			if numbers[key] == 0 {
				fileTurns = append(fileTurns, api.FileTurn{Request: shortRequest(turn, briefText), At: e.At, Author: e.Author, FirstLine: span.Start})
				numbers[key] = len(fileTurns)
			}
			turnOf[e.ID] = numbers[key]
		}

		turn := &fileTurns[turnOf[e.ID]-1]
		turn.Lines += span.End - span.Start + 1
		turn.FirstLine = min(turn.FirstLine, span.Start)
	}
	return fileTurns, turnOf
}

// shownReason is the most characters of each of an edit's texts on a page.
const shownReason = 20_000

// ViewReason answers as why_line does for a line, or tells of one of the file's edits.
func (q *Query) ViewReason(ctx context.Context, arguments api.FileArgs) (api.Why, error) {
	if arguments.Line > 0 {
		return q.viewLine(ctx, arguments)
	}

	return withTrace(ctx, q, func(trace *blame.File) (api.Why, error) {
		edits, err := trace.Edits()
		at := slices.IndexFunc(edits, func(e *event.Event) bool { return e.ID == arguments.Edit })
		if at < 0 {
			return api.Why{}, cmp.Or(err, api.Errorf(api.NotFound, "this file has no edit with the id %.60q", arguments.Edit))
		}
		edit := q.newDescriber(shownReason).edit(edits[at])
		edit.Reasons = q.reasons(edits[at:at+1], nil, reasonChars)
		return api.Why{Edits: []api.Edit{edit.Abridged(shownReason, shownReason, "")}}, err
	})
}

// viewLine refuses a line that was chosen in another version of the file, since its number
// may now be another line's.
func (q *Query) viewLine(ctx context.Context, arguments api.FileArgs) (api.Why, error) {
	why, err := q.WhyLine(ctx, api.WhyArgs{Line: arguments.Line})
	version, _ := withTrace(ctx, q, func(trace *blame.File) (string, error) { return versionOf(trace), nil }) // WhyLine has the error
	if arguments.Version != "" && version != "" && version != arguments.Version {
		return api.Why{}, api.WrongArgument("version", "the file has changed")
	}
	return why.Abridged(shownReason, longestDiff), err
}
