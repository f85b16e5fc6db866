package provenance

import (
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// Kind says who wrote some lines.
type Kind string

// The kinds of origin.
const (
	// Agent means that a recorded edit introduced the lines.
	Agent Kind = "agent"
	// Outside means that they were there before, or came some unrecorded way.
	Outside Kind = "outside"
	// Uncertain means that the record allows more than one answer.
	Uncertain Kind = "uncertain"
)

// Origin is what the record says about a line. Edits that do not apply are nil.
type Origin struct {
	Kind Kind
	// Edit introduced the line, if Kind is Agent.
	Edit *event.Event
	// SeenIn is the latest edit whose result merely held it, if Kind is Outside.
	SeenIn *event.Event
	// Candidate is an edit that may have introduced it, if Kind is Uncertain.
	Candidate *event.Event
	// MovedBy is the latest edit that put the line in another place, and CutBy the
	// edit that took it from the former one, if that was another.
	MovedBy, CutBy *event.Event
	// RemovedBy took the line away, if it is gone.
	RemovedBy *event.Event
}

// resolve follows a line back to its author.
func (l *line) resolve() Origin {
	if l.origin != nil {
		return *l.origin
	}
	l.origin = &Origin{Kind: Uncertain} // what a line that leads back to itself gets

	origin := l.author()
	if l.movedBy != nil {
		origin.MovedBy = l.movedBy
		origin.CutBy = l.cutBy
	}
	if origin.CutBy != nil && sameCall(origin.CutBy, origin.MovedBy) {
		origin.CutBy = nil
	}
	if origin.Kind == Outside && l.seenIn != nil {
		origin.SeenIn = l.seenIn
	}
	l.origin = &origin
	if l.added.run == nil || l.added.run.history.linking > 0 {
		l.origin = nil // it may lead back to a run whose sources are not yet known
	}
	return origin
}

func (l *line) author() Origin {
	if l.maybeBy != nil {
		return Origin{Kind: Uncertain, Candidate: l.maybeBy}
	}
	if l.sources == nil {
		l.added.run.link()
	}
	if l.sources != nil {
		return l.inherited()
	}

	r := l.added.run
	edit := r.edit()
	if edit != nil {
		if edit.Edit.Uncertain || r.step.editIndex() >= r.history.ambiguousFrom || r.mayBePasted(l) {
			return Origin{Kind: Uncertain, Candidate: edit}
		}
		if original := r.carriedFrom()[l.key]; original != nil {
			return Origin{Kind: Uncertain, Candidate: original}
		}
		return Origin{Kind: Agent, Edit: edit}
	}

	for _, s := range r.history.opaque {
		if r.step < s && s <= l.firstSeen {
			return Origin{Kind: Uncertain, Candidate: r.history.edits[s.editIndex()]}
		}
	}
	return Origin{Kind: Outside}
}

// inherited is the origin on which a line's sources agree.
func (l *line) inherited() Origin {
	origin := l.sources[0].resolve()
	agreed := !l.maybeNew || origin.Kind == Outside
	var candidate *event.Event
	for _, source := range l.sources {
		other := source.resolve()
		agreed = agreed && other.Kind == origin.Kind && sameEdit(other.Edit, origin.Edit)
		if other.Edit != nil && (candidate == nil || precedes(candidate, other.Edit)) {
			candidate = other.Edit
		}
	}

	if !agreed {
		return Origin{Kind: Uncertain, Candidate: candidate}
	}
	return origin
}

// mayBePasted reports whether a line that an edit added is of a block that the
// turn's next edit removed from another place. Such a move is normally linked, but
// hunks whose surroundings have changed since may not show which copy is which.
func (r *run) mayBePasted(l *line) bool {
	at := r.step.editIndex()
	if at == 0 || r.edit().Edit.After != nil || r.weight() < phraseWeight {
		return false
	}

	moved := memo(r.history.movedKeys, at, func() map[uint64]bool { return r.history.movedBetween(r.edit(), r.history.edits[at-1]) })
	return moved[l.key]
}

// movedBetween is the keys of the blocks that one edit added in one place and
// another of its turn removed from another.
func (h *history) movedBetween(paste, cut *event.Event) map[uint64]bool {
	if paste.Session != cut.Session {
		return nil
	}

	moved := map[uint64]bool{}
	removed := h.blocksOf(cut, '-', '+')
	for _, added := range h.blocksOf(paste, '+', '-') {
		if slices.ContainsFunc(removed, added.isElsewhere) && h.sameTurn(paste, cut) {
			for _, key := range added.keys {
				moved[key] = true
			}
		}
	}
	return moved
}

// hunkBlock is adjacent lines that a hunk adds or removes.
type hunkBlock struct {
	// start is the number of the first line in the version that has it.
	start int
	// significant is the sorted keys of the lines that have any weight.
	keys, significant []uint64
}

func (b hunkBlock) isElsewhere(other hunkBlock) bool {
	return slices.Equal(b.significant, other.significant) && distance(b.start, other.start) >= len(b.keys)
}

// blocksOf lists the blocks of an edit's numbered hunks that have a sign.
func (k *keyer) blocksOf(e *event.Event, sign, opposite byte) (blocks []hunkBlock) {
	for _, hunk := range e.Edit.Hunks {
		start := hunk.NewStart
		if sign == '-' {
			start = hunk.OldStart
		}

		p := k.patchOf(hunk.Lines)
		side, index := p.without(opposite)
		for lo, hi := range stretches(len(index), func(i int) bool { return start > 0 && p.signs[index[i]] == sign }) {
			var significant []uint64
			for i := lo; i < hi; i++ {
				if weigh(side.Lines[i]) > 0 {
					significant = append(significant, side.Keys[i])
				}
			}
			if len(significant) >= 2 && weigh(side.Lines[lo:hi]...) >= blockWeight {
				slices.Sort(significant)
				blocks = append(blocks, hunkBlock{start + lo, side.Keys[lo:hi], significant})
			}
		}
	}
	return blocks
}
