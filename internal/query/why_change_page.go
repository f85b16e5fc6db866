package query

import (
	"context"
	"strconv"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
)

// The sizes of a page, in characters.
const (
	// usualChange is what a page aims for, and largeChange what it may take to hold all
	// of a change's turns.
	usualChange, largeChange = 5000, 16_000
	// leastReasons and mostReasons bound the room of one turn's or removal's reasons.
	leastReasons, mostReasons = 280, 750
)

// page gives the items their reasons, and takes as many as fit. All that deserves a look
// shares the room of a usual page, and only a change with too much of that gets a larger.
func (r *review) page(ctx context.Context, head api.Explained, items []item, skipped int) (api.Explained, error) {
	build := func(n int) api.Explained {
		page := head
		for _, it := range items[:n] {
			switch {
			case it.turn != nil:
				page.Turns = append(page.Turns, *it.turn)
			case it.omitted != nil:
				page.Omitted = append(page.Omitted, *it.omitted)
			case it.removal.Reasons != nil: // without a reason it is like any deleted line
				page.Removes = append(page.Removes, *it.removal)
			}
		}
		if n < len(items) {
			page.NextCursor = offsetCursor + strconv.Itoa(skipped+n)
		}
		return page
	}

	count := len(items)
	budget := r.Caller.Budget
	room := mostReasons
	if budget > 0 {
		count, budget, room = plan(items, build)
	}
	told := ""
	for _, it := range items[:count] {
		if err := ctx.Err(); err != nil {
			return head, err
		}
		switch {
		case it.removal != nil:
			it.removal.Reasons = r.reasonsSince(it.cause, "", it.edits, it.lines, min(room, mostReasons/2))
		case it.edits != nil:
			it.turn.Reasons = r.someReasons(told+it.turn.Request, it.edits, it.lines, room)
			told += it.turn.Request + textsOf(it.turn.Reasons)
		}
	}
	return render.Most(budget, count, build), nil
}

// plan gives a number of items past which none can fit, the page's budget, and the room
// of each item's reasons.
func plan(items []item, build func(n int) api.Explained) (count, budget, room int) {
	const otherRemovals, bareRemoval, margin = 2, 330, 40
	main := 0
	for main < len(items) && items[main].rank() < otherRemoval {
		main++
	}
	wanted := min(main+otherRemovals, len(items))

	size := render.Size(build(wanted))
	explained := 0
	for _, it := range items[:wanted] {
		if it.edits != nil {
			explained++
		}
		if it.removal != nil {
			size += bareRemoval
		}
	}
	room = (usualChange-size)/max(explained, 1) - margin
	budget = usualChange
	if room < leastReasons {
		room = 3 * leastReasons / 2
		budget = min(max(size+explained*(room+2*margin), usualChange), largeChange)
	}

	for left := budget; count < len(items) && left > 0; count++ {
		left -= margin
		if items[count].edits != nil {
			left -= leastReasons
		}
	}
	return count, budget, min(room, mostReasons)
}
