package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

type reviewView struct {
	api.Review
	api.Revisions
	Revision string
	// Notes has the turns, and then the removals.
	Notes []note
	// Shown are the files with something on this page.
	Shown []shownFile
}

// IsRange reports whether the revision names two commits.
func (view *reviewView) IsRange() bool { return strings.Contains(view.Revision, "..") }

// Shows reports whether a commit is the one under review.
func (view *reviewView) Shows(commit api.Commit) bool {
	return view.Commit != nil && view.Commit.Hash == commit.Hash && !view.IsRange()
}

// note is a turn or a removal, as it stands beside the lines that it explains.
type note struct {
	Turn    *api.ChangeTurn
	Removal *api.Removal
	// Number counts from 1 among its kind, and Page is where its lines begin.
	Number, Page int
	// First marks its first place on a page.
	First bool
	Open  bool
}

// Anchor is the id of its first place on a page.
func (n note) Anchor() string {
	if n.Turn != nil {
		return fmt.Sprint("turn-", n.Number)
	}
	return fmt.Sprint("removal-", n.Number)
}

// Lines counts those that its turn added.
func (n note) Lines() (count int) {
	for _, lines := range slices.Concat(n.Turn.Ranges, n.Turn.Moved) {
		count += lines.EndLine - lines.StartLine + 1
	}
	return count
}

type shownFile struct {
	api.DiffFile
	// Number is its place among all the change's files.
	Number int
	Parts  []part
}

// part is adjacent lines of a diff, and the notes beside them.
type part struct {
	Lines []api.DiffLine
	Notes []note
}

// roomy reports whether the lines are about as tall as all the notes would be, open.
func (p part) roomy() bool {
	const linesPerNote = 16
	return len(p.Lines) >= linesPerNote*len(p.Notes)
}

// Has reports whether the part adds a line of this origin that no turn explains.
func (p part) Has(origin string) bool {
	return slices.ContainsFunc(p.Lines, func(line api.DiffLine) bool { return line.Origin == origin && line.Turn == 0 })
}

func (v *viewer) review(ctx context.Context, p *page) error {
	p.Title = "Review"
	if p.Project == api.AllProjects {
		p.view = "choose"
		return nil
	}
	revisions, err := api.ViewRevisions.Call(ctx, v.client, api.ProjectName(p.Project))
	if err != nil && api.AsError(err).Code == api.NotFound {
		p.view = "choose"
		p.Data = err.Error()
		return nil
	} else if err != nil {
		return err
	}

	view := &reviewView{Revisions: revisions, Revision: strings.TrimSpace(p.Query.Get("revision"))}
	view.Review, err = api.ViewReview.Call(ctx, v.client, api.ReviewArgs{Project: p.Project, Revision: view.Revision, Page: p.number("page")})
	view.arrange()
	p.show("Review of "+cmp.Or(text.Head(view.Revision, 24), "uncommitted work"), "review", view)
	if err != nil && api.AsError(err).Argument == "revision" {
		return api.Errorf(api.Invalid, "%s", api.AsError(err).Message) // the page has the field in which to mend it
	}
	return err
}

// arrange puts each note beside the lines that it explains.
func (view *reviewView) arrange() {
	for i := range view.Turns {
		view.Notes = append(view.Notes, note{Turn: &view.Turns[i], Number: i + 1, Page: view.TurnPages[i]})
	}
	for i := range view.Removes {
		view.Notes = append(view.Notes, note{Removal: &view.Removes[i], Number: i + 1, Page: view.RemovalPages[i]})
	}

	placed := map[note]bool{}
	for i, file := range view.Files {
		if len(file.Lines) == 0 && file.Page != view.Paging.Page {
			continue
		}
		shown := shownFile{DiffFile: file, Number: i + 1, Parts: view.divide(file.Lines)}
		for _, part := range shown.Parts {
			for i, n := range part.Notes {
				part.Notes[i].First = !placed[n]
				deservesALook := n.Turn != nil || n.Removal.Proof != "" || len(part.Notes) == 1
				part.Notes[i].Open = part.roomy() || deservesALook && !placed[n]
				placed[n] = true
			}
		}
		view.Shown = append(view.Shown, shown)
	}
}

// divide begins a part at each hunk that has other notes than the part before it, and in
// a long hunk where a new note begins.
func (view *reviewView) divide(lines []api.DiffLine) (parts []part) {
	const long = 24
	var pieces []part
	for _, line := range lines {
		n, explained := view.noteOf(line)
		isNew := explained && (len(pieces) == 0 || !slices.Contains(last(pieces).Notes, n))
		if len(pieces) == 0 || line.Old+line.New == 0 || isNew && len(last(pieces).Lines) >= long {
			pieces = append(pieces, part{})
		}
		piece := last(pieces)
		piece.Lines = append(piece.Lines, line)
		if explained && !slices.Contains(piece.Notes, n) {
			piece.Notes = append(piece.Notes, n)
		}
	}

	for _, piece := range pieces {
		if len(parts) > 0 && slices.Equal(last(parts).Notes, piece.Notes) {
			last(parts).Lines = append(last(parts).Lines, piece.Lines...)
		} else {
			parts = append(parts, piece)
		}
	}
	return parts
}

func (view *reviewView) noteOf(line api.DiffLine) (n note, ok bool) {
	switch {
	case line.Turn > 0:
		return view.Notes[line.Turn-1], true
	case line.Removal > 0:
		return view.Notes[len(view.Turns)+line.Removal-1], true
	}
	return n, false
}
