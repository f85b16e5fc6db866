package query

import (
	"context"
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/change"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// diffPage is the number of lines on a page of a diff.
const diffPage = 2000

// reviewedCheckout is the question's project. It admits only a repository with a
// record, since its name comes from a URL.
func (q *Query) reviewedCheckout() (blame.Checkout, error) {
	place, err := q.changePlace(api.ChangeArgs{})
	switch {
	case err != nil:
		return place.Checkout, err
	case !q.View.Any(store.Range{Lines: projectLines(place.IDs())}):
		err = api.Errorf(api.NotFound, `Nothing is recorded in %s. "mindlog init" starts recording.`, place.Root)
	case git.Dir(place.Root) == "":
		err = api.Errorf(api.NotFound, `There is no git repository at %s. If its checkout is elsewhere, "mindlog import --map" joins them.`, place.Root)
	}
	return place.Checkout, err
}

// ViewRevisions lists a project's recent commits and open branches.
func (q *Query) ViewRevisions(ctx context.Context, _ api.ProjectName) (revisions api.Revisions, _ error) {
	const mostCommits, mostBranches = 30, 8
	checkout, err := q.reviewedCheckout()
	if err != nil {
		return revisions, err
	}
	commits, err := change.Recent(ctx, checkout.Root, mostCommits)
	if err != nil {
		return revisions, err
	}

	for _, commit := range commits {
		revisions.Commits = append(revisions.Commits, *q.describeCommit(commit))
	}
	revisions.Trunk, revisions.Branches, err = change.Branches(ctx, checkout.Root, mostBranches)
	return revisions, err
}

// comparedFile is a file's diff, and the origins of the lines that it adds.
type comparedFile struct {
	change.File
	diff  change.Diff
	spans []provenance.Span
}

// ViewReview answers as why_change does, and ties the answer to the very diff that it read.
func (q *Query) ViewReview(ctx context.Context, arguments api.ReviewArgs) (view api.Review, _ error) {
	checkout, err := q.reviewedCheckout()
	if err != nil {
		return view, err
	}
	var compared []comparedFile
	r := review{Query: q, compared: func(file comparedFile) { compared = append(compared, file) }}
	view.Explained, err = r.explain(ctx, api.ChangeArgs{Project: arguments.Project, Revision: arguments.Revision})
	if err != nil {
		return view, err
	}

	turnAt, removalAt := r.explainedLines(view.Explained)
	for _, file := range compared {
		described := describeDiff(file, turnAt, removalAt)
		described.Edited = checkout.Edited(file.Path)
		view.Files = append(view.Files, described)
	}
	keepPage(&view, arguments.Page)
	for i, file := range compared {
		q.fillLines(view.Files[i].Lines, file)
	}
	return view, nil
}

type fileLine struct {
	path string
	line int
}

// explainedLines gives the number of each added line's turn, and of each removed line's removal.
func (r *review) explainedLines(explained api.Explained) (turnAt, removalAt map[fileLine]int) {
	turnAt = map[fileLine]int{}
	for i, turn := range explained.Turns {
		for _, lines := range slices.Concat(turn.Ranges, turn.Moved) {
			for line := lines.StartLine; line <= lines.EndLine; line++ {
				turnAt[fileLine{lines.Path, line}] = i + 1
			}
		}
	}

	// A removal's own range spans the lines of others too.
	numbers := map[[2]string]int{}
	for i, removal := range explained.Removes {
		numbers[[2]string{removal.Path, removal.Edit}] = i + 1
	}
	removalAt = map[fileLine]int{}
	for _, p := range r.removed {
		for line := p.StartLine; line <= p.EndLine; line++ {
			removalAt[fileLine{p.Path, line}] = numbers[[2]string{p.Path, p.edit.ID}]
		}
	}
	return turnAt, removalAt
}

// describeDiff gives a file all its lines, as yet without their text.
func describeDiff(file comparedFile, turnAt, removalAt map[fileLine]int) api.DiffFile {
	origins := map[int]string{}
	for _, span := range file.spans {
		for line := span.Start; line <= span.End; line++ {
			origins[line] = string(span.Kind)
		}
	}

	described := api.DiffFile{Path: file.Path, OldPath: file.OldPath, Op: file.Op()}
	for i, hunk := range file.diff.Hunks {
		if i > 0 {
			described.Lines = append(described.Lines, api.DiffLine{})
		}
		next := api.DiffLine{Old: hunk.OldStart, New: hunk.NewStart}
		for _, signed := range hunk.Lines {
			line := next
			switch signed[0] {
			case '+':
				line = api.DiffLine{New: next.New, Origin: origins[next.New], Turn: turnAt[fileLine{file.Path, next.New}]}
				described.Added++
				next.New++
			case '-':
				line = api.DiffLine{Old: next.Old, Removal: removalAt[fileLine{file.OldPath, next.Old}]}
				described.Removed++
				next.Old++
			default:
				next.Old++
				next.New++
			}
			described.Lines = append(described.Lines, line)
		}
	}
	return described
}

// keepPage drops the lines of other pages, and notes where each file, turn and removal begins.
func keepPage(view *api.Review, page int) {
	total := 0
	for _, file := range view.Files {
		total += len(file.Lines)
	}
	view.Paging = api.NewPaging(page, diffPage, total)
	view.TurnPages = make([]int, len(view.Turns))
	view.RemovalPages = make([]int, len(view.Removes))

	passed := 0
	for i := range view.Files {
		file := &view.Files[i]
		file.Page = api.NewPaging(passed/diffPage+1, diffPage, total).Page
		var kept []api.DiffLine
		for _, line := range file.Lines {
			on := passed/diffPage + 1
			if line.Turn > 0 && view.TurnPages[line.Turn-1] == 0 {
				view.TurnPages[line.Turn-1] = on
			}
			if line.Removal > 0 && view.RemovalPages[line.Removal-1] == 0 {
				view.RemovalPages[line.Removal-1] = on
			}
			if on == view.Paging.Page {
				kept = append(kept, line)
			}
			passed++
		}
		file.Lines = kept
	}
}

// fillLines takes the lines' text from whole versions, since a secret may begin outside a hunk.
func (q *Query) fillLines(lines []api.DiffLine, file comparedFile) {
	if len(lines) == 0 {
		return
	}
	redacted := func(content []byte) []string {
		whole, _ := event.FileText(content) // a file that is no text has no lines
		return provenance.Lines(q.Redactor.Text(whole))
	}
	before := redacted(file.diff.Old)
	after := redacted(file.diff.New)

	for i, line := range lines {
		switch {
		case line.New > 0 && line.New <= len(after):
			lines[i].Text = text.Shorten(after[line.New-1], shownLine)
		case line.Old > 0 && line.Old <= len(before):
			lines[i].Text = text.Shorten(before[line.Old-1], shownLine)
		}
	}
}
