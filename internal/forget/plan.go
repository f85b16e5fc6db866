package forget

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// A Plan is what one request would erase.
type Plan struct {
	// Records are the deletion records that erase it, and keep it out afterwards.
	Records []event.Event
	// Sessions holds what each session loses, by id. Sightings, and some notes,
	// are under the empty id.
	Sessions map[string]*Loss
}

// Loss is the erased part of a session.
type Loss struct {
	Entries, Edits int
	First, Last    time.Time
	// Whole means that nothing of the session stays.
	Whole bool

	ids []string
}

// NewPlan works out what a selector takes from a log, which it walks twice.
func NewPlan(what event.Forget, log iter.Seq[*event.Event], now time.Time) Plan {
	plan := Plan{Sessions: map[string]*Loss{}}
	tied := tiedTo(what, log)
	survives := map[string]bool{}
	taken := map[string]bool{}
	var notices []event.Event
	for e := range log {
		switch {
		case e.Kind == event.Forgot:
		case selects(what, e) || tied(e):
			plan.take(what, e)
			taken[e.ID] = true
		case e.Cause == event.Noticed:
			notices = append(notices, *e)
		default:
			survives[e.Session] = true
		}
	}

	// A notice goes with any event that it quotes, and names each by its id.
	for _, notice := range notices {
		words := strings.FieldsFunc(notice.Text, func(r rune) bool { return r == ' ' || r == ')' })
		if slices.ContainsFunc(words, func(word string) bool { return taken[word] }) {
			plan.take(what, &notice)
		} else {
			survives[notice.Session] = true
		}
	}

	for id, loss := range plan.Sessions {
		loss.Whole = id != "" && !survives[id]
	}
	if len(plan.Sessions) > 0 {
		plan.write(what, now)
	}
	return plan
}

// tiedTo tells which events go with those selected, because a call and its edits
// hold the same text: the call of an edit, which may be in another project, and
// the edits of a call that is named by id.
func tiedTo(what event.Forget, log iter.Seq[*event.Event]) func(*event.Event) bool {
	callers, named := map[string]bool{}, map[string]bool{}
	if len(what.Projects)+len(what.IDs) > 0 {
		for e := range log {
			if e.Edit != nil && selects(what, e) {
				callers[e.Edit.Did] = true
			} else if slices.Contains(what.IDs, e.ID) {
				named[e.ID], named[e.Alias] = true, true
			}
		}
	}
	delete(callers, "")
	delete(named, "")
	return func(e *event.Event) bool {
		return callers[e.ID] || callers[e.Alias] || e.Edit != nil && named[e.Edit.Did]
	}
}

func selects(what event.Forget, e *event.Event) bool {
	return what.Session != "" && e.Session == what.Session || slices.Contains(what.IDs, e.ID) ||
		slices.Contains(what.Projects, e.Project) || Predates(e, what.Before)
}

func (p *Plan) take(what event.Forget, e *event.Event) {
	loss := p.Sessions[e.Session]
	if loss == nil {
		loss = &Loss{First: e.At}
		p.Sessions[e.Session] = loss
	}
	if e.Kind == event.Edited {
		loss.Edits++
	} else if e.Kind.IsEntry() && !e.LacksCall() {
		loss.Entries++
	}
	if e.At.Before(loss.First) {
		loss.First = e.At
	}
	loss.Last = later(loss.Last, e.At)
	// A date covers events by itself, but for those so close to it that their other
	// view, or their result, may fall on the far side. A sighting's id comes again
	// with new work in the same folder.
	if e.At.After(what.Before.Add(-time.Hour)) && e.Kind != event.Located {
		loss.ids = append(loss.ids, e.ID)
		if e.Alias != "" {
			loss.ids = append(loss.ids, e.Alias)
		}
	}
}

// write makes the records. They list ids because a selector alone lets copies in:
// a fork repeats its parent's events under another session, and a project whose
// folder is gone gets another identity when its transcripts are imported.
func (p *Plan) write(what event.Forget, now time.Time) {
	record := func(selector event.Forget, ids []string) {
		const maxIDs = 2000
		for first := true; first || len(ids) > 0; first = false {
			part := selector
			part.IDs, ids = ids[:min(len(ids), maxIDs)], ids[min(len(ids), maxIDs):]
			id := event.NewID("forget", strconv.FormatInt(now.UnixNano(), 10), strconv.Itoa(len(p.Records)))
			p.Records = append(p.Records, event.Event{ID: id, Kind: event.Forgot, At: now.UTC().Truncate(time.Millisecond), Forget: &part})
		}
	}
	var rest []string
	for _, id := range slices.Sorted(maps.Keys(p.Sessions)) {
		if loss := p.Sessions[id]; loss.Whole && len(what.Projects) > 0 {
			record(event.Forget{Session: id}, loss.ids)
		} else {
			rest = append(rest, loss.ids...)
		}
	}
	record(what, rest)
}
