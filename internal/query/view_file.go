package query

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

const (
	filesPage, editsPage = 50, 50
	// shareTime is how long a list spends on shares before it leaves the rest for later.
	shareTime = 150 * time.Millisecond
	// shownLine and shownReason are limits in characters.
	shownLine, shownReason = 2000, 20_000
)

// ViewFiles lists a page of the edited files.
func (q *Query) ViewFiles(ctx context.Context, arguments api.FilesArgs) (page api.Files, err error) {
	files, err := q.EditedFiles(arguments.Project)
	match := strings.ToLower(strings.TrimSpace(arguments.Match))
	files = slices.DeleteFunc(files, func(file api.EditedFile) bool {
		return !filepath.IsLocal(file.Path) || !strings.Contains(strings.ToLower(file.Path), match)
	})
	page.Paging = api.NewPaging(arguments.Page, filesPage, len(files))
	began := time.Now()
	for _, file := range files[page.Paging.Start():page.Paging.End()] {
		listed := api.ListedFile{EditedFile: file}
		if time.Since(began) < shareTime {
			share, _ := q.ViewShare(ctx, api.FileArgs{Root: file.Root, Path: file.Path}) // it never fails
			listed.Share = &share
		}
		page.Files = append(page.Files, listed)
	}
	return page, err
}

// ViewShare counts a file's lines. A file that cannot be read is no failure of a list.
func (q *Query) ViewShare(_ context.Context, arguments api.FileArgs) (share api.Share, _ error) {
	err := q.withRecordedFile(arguments, func(f *tracedFile, _ string) error {
		spans, err := f.readableSpans()
		share = f.share(spans)
		return err
	})
	if err != nil {
		share = api.Share{Unread: "not shown"}
	}
	return share, nil
}

// withRecordedFile is withFile for a path that comes from a URL. It reads only
// a file inside the project, with a recorded edit, that no link leads away from
// and that the settings do not exclude.
func (q *Query) withRecordedFile(arguments api.FileArgs, use func(f *tracedFile, absolute string) error) error {
	refuse := func(why string) error { return api.Errorf(api.NotFound, "%.200q %s", arguments.Path, why) }
	record := projectRecord{scope: q.Catalog.Scope(q.folder(arguments.Root))}
	if !filepath.IsLocal(arguments.Path) || !q.anyEventIn(record.linesOf(arguments.Path)) {
		return refuse("has no recorded edit in this project, and the viewer shows no other files")
	}
	absolute := filepath.Join(worktree.Locate(record.scope.Root).Path, arguments.Path)
	if worktree.Locate(absolute).Path != absolute {
		return refuse("now leads through a symbolic link, which the viewer does not follow")
	}
	return q.withFile(absolute, func(f *tracedFile) error {
		if f.excluded {
			return refuse("is excluded by the settings")
		}
		return use(f, absolute)
	})
}

// readableSpans covers the whole file, unless its content is never recorded.
func (f *tracedFile) readableSpans() ([]provenance.Span, error) {
	if f.omitted != "" {
		return nil, nil
	}
	return f.Spans(1, len(f.Lines()))
}

func (f *tracedFile) share(spans []provenance.Span) (share api.Share) {
	for _, span := range spans {
		count := span.End - span.Start + 1
		switch share.Lines += count; span.Kind {
		case provenance.Agent:
			share.Agent += count
		case provenance.Uncertain:
			share.Uncertain += count
		}
	}
	switch {
	case share.Lines > 0:
	case f.omitted != "":
		share.Unread = string(f.omitted)
	case f.Exists():
		share.Unread = "empty"
	default:
		share.Unread = "lines unknown"
	}
	return share
}

// ViewFile gives a page of a file's blame, by turn, and a page of its history.
func (q *Query) ViewFile(_ context.Context, arguments api.FileArgs) (view api.FileView, err error) {
	err = q.withRecordedFile(arguments, func(f *tracedFile, _ string) error {
		spans, err := f.readableSpans()
		if err != nil {
			return err
		}
		view.Share, view.Notice = f.share(spans), f.notice()
		if arguments.Line > 0 {
			arguments.Page = api.PageOfLine(arguments.Line)
		}
		view.Paging = api.NewPaging(arguments.Page, api.LinesPerPage, view.Share.Lines)
		teller := q.newTeller(1)
		var turnOf map[string]int
		view.Turns, turnOf = teller.turnsOf(spans)
		for _, span := range spans {
			line := api.FileLine{Origin: string(span.Kind)}
			if span.Edit != nil {
				line.Turn = turnOf[span.Edit.ID]
			}
			for i := max(span.Start-1, view.Paging.Start()); i < min(span.End, view.Paging.End()); i++ {
				line.Text = text.Shorten(f.Lines()[i], shownLine)
				view.Lines = append(view.Lines, line)
			}
		}
		edits, err := f.Edits()
		view.EditPaging = api.NewPaging(arguments.EditPage, editsPage, len(edits))
		for _, e := range edits[view.EditPaging.Start():view.EditPaging.End()] {
			view.Edits = append(view.Edits, teller.edit(e).Abridged(2*blameText, 1, ""))
		}
		return err
	})
	return view, err
}

// turnsOf groups spans by the request that their edit served, and gives each
// edit its turn's number.
func (t *teller) turnsOf(spans []provenance.Span) (turns []api.FileTurn, turnOf map[string]int) {
	spans = slices.DeleteFunc(slices.Clone(spans), func(span provenance.Span) bool { return span.Edit == nil })
	slices.SortStableFunc(spans, func(a, b provenance.Span) int { return a.Edit.At.Compare(b.Edit.At) })
	turnOf, numbers := map[string]int{}, map[[2]string]int{}
	for _, span := range spans {
		e := span.Edit
		if turnOf[e.ID] == 0 {
			var told api.Edit
			if e.Session != "" {
				t.tellTurn(&told, e, t.keyOf(e))
			}
			key := [2]string{e.Session, told.RequestID}
			if numbers[key] == 0 {
				request := text.Shorten(cmp.Or(told.EarlierRequest, told.UserRequest), briefText)
				turns = append(turns, api.FileTurn{Request: request, At: e.At, Author: e.Author, FirstLine: span.Start})
				numbers[key] = len(turns)
			}
			turnOf[e.ID] = numbers[key]
		}
		turn := &turns[turnOf[e.ID]-1]
		turn.Lines, turn.FirstLine = turn.Lines+span.End-span.Start+1, min(turn.FirstLine, span.Start)
	}
	return turns, turnOf
}

// ViewReason answers as why_line does for a line, or tells of one of the file's edits.
func (q *Query) ViewReason(ctx context.Context, arguments api.FileArgs) (why api.Why, err error) {
	var path string
	err = q.withRecordedFile(arguments, func(f *tracedFile, absolute string) error {
		if path = absolute; arguments.Line > 0 {
			return nil
		}
		edits, err := f.Edits()
		if at := slices.IndexFunc(edits, func(e *event.Event) bool { return e.ID == arguments.Edit }); at >= 0 {
			why.Edits = []api.Edit{q.newTeller(shownReason).edit(edits[at]).Abridged(shownReason, shownReason, "")}
			return err
		}
		return cmp.Or(err, api.Errorf(api.NotFound, "this file has no edit with the id %.60q", arguments.Edit))
	})
	if err != nil || arguments.Line <= 0 {
		return why, err
	}
	why, err = q.WhyLine(ctx, api.WhyArgs{Path: path, Line: arguments.Line})
	return why.Abridged(shownReason, longestDiff), err
}
