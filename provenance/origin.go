package provenance

import "github.com/mindlog/mindlog/store/event"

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
