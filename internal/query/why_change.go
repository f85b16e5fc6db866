package query

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/change"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// The room of a turn's request and of a removal's lines, in characters.
const changeRequest, removedText = 200, 160

// WhyChange answers why_change.
func (q *Query) WhyChange(ctx context.Context, arguments api.ChangeArgs) (api.Explained, error) {
	return (&review{Query: q}).explain(ctx, arguments)
}

func (r *review) explain(ctx context.Context, arguments api.ChangeArgs) (api.Explained, error) {
	skip, err := offsetOf(arguments.Cursor)
	if err != nil {
		return api.Explained{}, err
	}
	place, err := r.changePlace(arguments)
	if err != nil {
		return api.Explained{}, err
	}
	c, err := change.Open(ctx, place.Root, arguments.Revision, place.Path)
	if err != nil {
		return api.Explained{}, err
	}
	defer c.Close()

	r.change = c
	r.checkout = place.Checkout
	r.progress = arguments.Progress
	key := changeKey{place.Root, place.Path, c.Base.ID, c.Tip.ID}
	if earlier, ok := r.paged.Get(key); ok && skip > 0 {
		r.attribution = earlier
	} else if err := r.attribute(ctx); err != nil {
		return api.Explained{}, err
	}

	head := api.Explained{Lines: r.counts}
	if c.Tip.ID != "" {
		head.Commit = r.describeCommit(c.Tip)
	}
	if r.changedFiles == 0 {
		head.Notice = "Nothing differs."
		if place.Path != "." {
			head.Notice = "Nothing differs in " + place.Path + "."
		}
		if c.Tip.ID == "" {
			head.Notice = "Nothing is uncommitted here. Give a revision, such as HEAD or main...HEAD."
		}
	}

	items := r.items()
	page, err := r.page(ctx, head, items[min(skip, len(items)):], skip)
	if page.NextCursor != "" {
		r.paged.Add(key, r.attribution)
	}
	return page, err
}

// changePlace is the checkout to look at, and the path in it.
func (q *Query) changePlace(arguments api.ChangeArgs) (blame.Place, error) {
	projects, err := q.Project()
	if err != nil {
		return blame.Place{}, err
	}

	var place blame.Place
	switch {
	case projects.All && !filepath.IsAbs(arguments.Path):
		return place, api.WrongArgument("project", "a change belongs to one repository; give its folder")
	case arguments.Path == "":
		return blame.Place{Checkout: q.checkout(projects.Dir), Path: "."}, nil
	case arguments.Project != "" && !filepath.IsAbs(arguments.Path):
		place = q.fileAt(filepath.Join(projects.Dir, arguments.Path))
	default:
		place, err = q.File()
	}
	return place, err
}

// item is a turn, a removal or an omitted file, in the one list that pages divide.
type item struct {
	turn    *api.ChangeTurn
	removal *api.Removal
	omitted *api.OmittedFile
	// edits and lines are what its reasons are to explain.
	edits []*event.Event
	lines []string
	// cause is the failure or the correction that proves a removal's lines.
	cause *store.Record
	// turnTime orders turns as they happened.
	turnTime time.Time
}

// rank orders items by how much they deserve a look.
func (it item) rank() int {
	switch {
	case it.turn != nil && it.turn.Check.State == checks.Failed:
		return 0
	case it.removal != nil && it.removal.Proof != "":
		return 1
	case it.turn != nil && it.turn.Check.State != checks.Passed:
		return 2
	case it.turn != nil:
		return 3
	case it.omitted != nil:
		return 4
	}
	return otherRemoval
}

const otherRemoval = 5

func (r *review) items() (items []item) {
	for _, parts := range groupBy(r.added, r.turnOf) {
		items = append(items, r.turnItems(parts)...)
	}
	slices.SortStableFunc(items, func(a, b item) int { return a.turnTime.Compare(b.turnTime) })

	type fileEdit struct{ path, edit string }
	for _, parts := range groupBy(r.removed, func(p part) fileEdit { return fileEdit{p.Path, p.edit.ID} }) {
		items = append(items, r.removalItem(parts))
	}
	for i := range r.omitted {
		items = append(items, item{omitted: &r.omitted[i]})
	}
	slices.SortStableFunc(items, func(a, b item) int { return a.rank() - b.rank() })
	return items
}

// turnOf is the same for the lines that one request led to.
func (r *review) turnOf(p part) [2]string {
	return [2]string{p.edit.Session, turns.ID(r.turns().Of(p.edit).Request)}
}

// turnItems describes a turn. One with more ranges than a page holds is given in pieces,
// of which the first has the reasons.
func (r *review) turnItems(parts []part) (items []item) {
	const mostEdits, mostRanges = 6, 100
	var ranges, moved []api.LineRange
	var lines []string
	written := map[*event.Event]int{}
	for _, p := range parts {
		if p.moved {
			moved = withRange(moved, p.LineRange)
		} else {
			ranges = withRange(ranges, p.LineRange)
		}
		lines = append(lines, p.lines...)
		written[p.edit] += len(p.lines)
	}

	edits := slices.SortedFunc(maps.Keys(written), func(a, b *event.Event) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
	})
	last := edits[len(edits)-1]
	turn := r.turns().Of(last)
	described := api.ChangeTurn{SessionID: last.Session, Author: last.Author, Request: shortRequest(turn, changeRequest),
		RequestID: turns.ID(turn.Request), Check: api.BriefCheck(r.checks().OfEdit(last))}

	size := len(parts)
	if r.Caller.Budget > 0 {
		size = mostRanges
	}
	for len(ranges)+len(moved) > 0 {
		piece := described
		piece.Ranges = ranges[:min(len(ranges), size)]
		piece.Moved = moved[:min(len(moved), size-len(piece.Ranges))]
		ranges = ranges[len(piece.Ranges):]
		moved = moved[len(piece.Moved):]
		items = append(items, item{turn: &piece, turnTime: last.At})
	}

	slices.SortStableFunc(edits, func(a, b *event.Event) int { return written[b] - written[a] })
	items[0].edits = edits[:min(len(edits), mostEdits)]
	items[0].lines = lines
	return items
}

// withRange adds a range, or lengthens the last if it goes on from that.
func withRange(ranges []api.LineRange, next api.LineRange) []api.LineRange {
	last := len(ranges) - 1
	if last < 0 || ranges[last].Path != next.Path || ranges[last].EndLine+1 != next.StartLine {
		return append(ranges, next)
	}
	ranges[last].EndLine = next.EndLine
	return ranges
}

func (r *review) removalItem(parts []part) item {
	e := parts[0].edit
	proof, cause := r.proof(e)
	removal := api.Removal{LineRange: parts[0].LineRange, Edit: e.ID, SessionID: e.Session, Proof: proof}
	var lines []string
	for i, p := range parts {
		if i > 0 && p.StartLine > removal.EndLine+1 {
			lines = append(lines, text.Ellipsis)
		}
		removal.EndLine = p.EndLine
		lines = append(lines, p.lines...)
	}
	removal.Text = firstLines(strings.Join(lines, "\n"), removedText)
	return item{removal: &removal, edits: []*event.Event{e}, lines: lines, cause: cause}
}

// firstLines cuts code at the end of a line, unless its first is too long.
func firstLines(code string, chars int) string {
	kept := text.Shorten(code, chars)
	end := strings.LastIndexByte(kept, '\n')
	if kept == code || end < 0 {
		return kept
	}
	return strings.TrimSuffix(kept[:end], "\n"+text.Ellipsis) + "\n" + text.Ellipsis
}
