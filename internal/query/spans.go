package query

import (
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// The places in namedEdits from which edits did not write or remove the lines.
const moverRole, witnessRole = 3, 5

// namedEdits lists the edits of an origin, the most telling first. Some are nil.
func namedEdits(o provenance.Origin) [6]*event.Event {
	return [...]*event.Event{o.Edit, o.Candidate, o.RemovedBy, o.MovedBy, o.CutBy, o.SeenIn}
}

func idOf(e *event.Event) string {
	if e == nil {
		return ""
	}
	return e.ID
}

// spans gives spans their public form, and describes the edits that they name.
func (d *describer) spans(spans []provenance.Span, withText bool) (public []api.Span, edits []api.Edit) {
	for _, s := range spans {
		span := api.Span{StartLine: s.Start, EndLine: s.End, Origin: string(s.Kind), Edit: idOf(s.Edit), SeenIn: idOf(s.SeenIn),
			Candidate: idOf(s.Candidate), MovedBy: idOf(s.MovedBy), CutBy: idOf(s.CutBy), RemovedBy: idOf(s.RemovedBy)}
		if withText {
			span.Text = strings.Join(s.Lines, "\n")
		}
		public = append(public, span)
	}

	listed := map[string]bool{"": true}
	for role := range len(namedEdits(provenance.Origin{})) {
		for _, s := range spans {
			e := namedEdits(s.Origin)[role]
			if !listed[idOf(e)] {
				listed[e.ID] = true
				edits = append(edits, d.inRole(e, role))
			}
		}
	}
	return public, edits
}

// inRole describes an edit so that it cannot pass for the reason of lines that it
// did not write.
func (d *describer) inRole(e *event.Event, role int) api.Edit {
	if role == witnessRole {
		edit := heading(e)
		edit.Notice = api.OnlySeen
		return edit
	}
	edit := d.edit(e)
	if role >= moverRole {
		edit.Notice = api.OnlyMoved
	}
	return edit
}
