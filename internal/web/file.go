package web

import (
	"cmp"
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
)

func (v *viewer) files(ctx context.Context, p *page) error {
	files, err := api.ViewFiles.Call(ctx, v.client, api.FilesArgs{Project: p.Project, Match: p.Query.Get("q"), Page: p.number("page")})
	p.show("Files", "files", files)
	return err
}

func (p page) fileArgs() api.FileArgs {
	return api.FileArgs{Root: p.Project, Path: p.Query.Get("path"), Line: p.number("line"), Edit: p.Query.Get("edit"),
		Page: p.number("page"), EditPage: p.number("edits"), Version: p.Query.Get("version")}
}

func (v *viewer) share(ctx context.Context, p *page) error {
	share, err := api.ViewShare.Call(ctx, v.client, p.fileArgs())
	p.show(p.Query.Get("path"), "share", share)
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
	// Changed means that the file is no longer as it was when the line was chosen.
	Changed bool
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

// Unsaid is a text, unless the edit's reasons have quoted all of it.
func (r reason) Unsaid(words string) string {
	if api.Unquoted(words, r.Edit.Reasons) == "" {
		return ""
	}
	return words
}

func (v *viewer) file(ctx context.Context, p *page) error {
	arguments := p.fileArgs()
	wantsReason := arguments.Line > 0 || arguments.Edit != ""
	if p.part && wantsReason {
		p.show(arguments.Path, "reason", v.reason(ctx, arguments))
		return nil
	}
	file, err := api.ViewFile.Call(ctx, v.client, arguments)
	if err != nil {
		return err
	}

	// A file without lines has only its edits to show, so the newest is open.
	if !wantsReason && len(file.Lines) == 0 && len(file.Edits) > 0 {
		arguments.Edit = file.Edits[0].ID
		p.Query.Set("edit", arguments.Edit)
		wantsReason = true
	}
	view := fileView{FileView: file, Path: arguments.Path}
	openLine := 0
	if wantsReason {
		arguments.Version = cmp.Or(arguments.Version, file.Version)
		view.Reason = v.reason(ctx, arguments)
		if !view.Reason.Changed {
			openLine = arguments.Line
		}
	}
	view.Blocks = blocksOf(file, openLine)
	p.show(arguments.Path, "file", view)
	return nil
}

func blocksOf(file api.FileView, openLine int) (blocks []block) {
	for i, l := range file.Lines {
		if i == 0 || l.Turn != file.Lines[i-1].Turn || l.Origin != file.Lines[i-1].Origin {
			blocks = append(blocks, block{Origin: l.Origin, Number: l.Turn})
		}
		b := last(blocks)
		if l.Turn > 0 {
			b.Turn = file.Turns[l.Turn-1]
		}
		number := file.Paging.Start() + i + 1
		b.Lines = append(b.Lines, line{number, l.Text, number == openLine})
	}
	return blocks
}

// reason shows an error as a notice: the file may have changed since a bookmark, and is
// still worth showing.
func (v *viewer) reason(ctx context.Context, arguments api.FileArgs) *reason {
	why, err := api.ViewReason.Call(ctx, v.client, arguments)
	r := newReason(arguments.Line, why)
	if err != nil {
		r.Notice = api.AsError(err).Message
		r.Changed = api.AsError(err).Argument == "version"
	}
	return r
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
	r.Text = span.Text
	r.Origin = span.Origin
	r.Edit = cmp.Or(find(span.Edit), find(span.Candidate))
	for _, other := range [...]struct{ role, id string }{{"Already there before", span.SeenIn}, {"Taken from its old place by", span.CutBy}, {"Moved by", span.MovedBy}} {
		if edit := find(other.id); edit != nil {
			r.Others = append(r.Others, otherEdit{other.role, *edit})
		}
	}
	return r
}
