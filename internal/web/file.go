package web

import (
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
)

func (v *viewer) files(ctx context.Context, p *page) (err error) {
	p.Title, p.view = "Files", "files"
	p.Data, err = api.ViewFiles.Call(ctx, v.client, api.FilesArgs{Project: p.Project, Match: p.Query.Get("q"), Page: p.number("page")})
	return err
}

func (p page) fileArgs() api.FileArgs {
	return api.FileArgs{Root: p.Project, Path: p.Query.Get("path"), Line: p.number("line"), Edit: p.Query.Get("edit"),
		Page: p.number("page"), EditPage: p.number("edits")}
}

func (v *viewer) share(ctx context.Context, p *page) (err error) {
	p.Title, p.view = p.Query.Get("path"), "share"
	p.Data, err = api.ViewShare.Call(ctx, v.client, p.fileArgs())
	return err
}

type fileView struct {
	api.FileView
	Path   string
	Blocks []block
	Reason *reason
}

// block is adjacent lines of one turn, or of one other origin.
type block struct {
	Origin string
	// Number is the turn's, or 0.
	Number int
	Turn   api.FileTurn
	Lines  []line
}

type line struct {
	Number int
	Text   string
	Open   bool
}

// reason is why a line is there, or why an edit was made.
type reason struct {
	Line   int
	Text   string
	Origin string
	Notice string
	// Commit brought an outside line.
	Commit *api.Commit
	// Edit is the one to tell of in full: the author, or the likeliest.
	Edit *api.Edit
	// Others are the other edits that bear on the line.
	Others []otherEdit
}

type otherEdit struct {
	Role string
	api.Edit
}

func (v *viewer) file(ctx context.Context, p *page) (err error) {
	arguments := p.fileArgs()
	view := fileView{Path: arguments.Path}
	if arguments.Line > 0 || arguments.Edit != "" {
		why, err := api.ViewReason.Call(ctx, v.client, arguments)
		view.Reason = newReason(arguments.Line, why)
		if err != nil { // the file may have changed since a bookmark, and is still worth showing
			view.Reason.Notice = api.AsError(err).Message
		}
		if p.part {
			p.view, p.Data = "reason", view.Reason
			return nil
		}
	}
	if view.FileView, err = api.ViewFile.Call(ctx, v.client, arguments); err != nil {
		return err
	}
	for i, l := range view.Lines {
		if i == 0 || l.Turn != view.Lines[i-1].Turn || l.Origin != view.Lines[i-1].Origin {
			if view.Blocks = append(view.Blocks, block{Origin: l.Origin, Number: l.Turn}); l.Turn > 0 {
				last(view.Blocks).Turn = view.Turns[l.Turn-1]
			}
		}
		number := view.Paging.Start() + i + 1
		last(view.Blocks).Lines = append(last(view.Blocks).Lines, line{number, l.Text, number == arguments.Line})
	}
	// A file without lines has only its edits to show, so the newest is open.
	if view.Reason == nil && len(view.Lines) == 0 && len(view.Edits) > 0 {
		p.Query.Set("edit", view.Edits[0].ID)
		why, err := api.ViewReason.Call(ctx, v.client, p.fileArgs())
		if view.Reason = newReason(0, why); err != nil {
			return err
		}
	}
	p.Title, p.view, p.Data = arguments.Path, "file", view
	return nil
}

func newReason(number int, why api.Why) *reason {
	r := &reason{Line: number}
	if len(why.Spans) == 0 {
		if len(why.Edits) > 0 {
			r.Edit = &why.Edits[0]
		}
		return r
	}
	find := func(id string) *api.Edit {
		if at := slices.IndexFunc(why.Edits, func(e api.Edit) bool { return e.ID == id }); at >= 0 {
			return &why.Edits[at]
		}
		return nil
	}
	span := why.Spans[0]
	r.Commit = span.Commit
	if r.Text, r.Origin, r.Edit = span.Text, span.Origin, find(span.Edit); r.Edit == nil {
		r.Edit = find(span.Candidate)
	}
	for _, other := range [...]struct{ role, id string }{{"Older than", span.SeenIn}, {"Taken from its old place by", span.CutBy}, {"Moved by", span.MovedBy}} {
		if edit := find(other.id); edit != nil {
			r.Others = append(r.Others, otherEdit{other.role, *edit})
		}
	}
	return r
}
