package provenance

import (
	"strings"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// How far back the work is sought that a command may have carried over.
const (
	carriedAge   = 14 * 24 * time.Hour
	carriedEdits = 200
)

// carriedFrom gives, by key, the edits that had written a command's lines in another
// checkout, if that is true of most of the run. There are endless ways to copy a file,
// and the command's text may show none.
func (r *run) carriedFrom() map[uint64]*event.Event {
	if r.carried != nil || r.edit().Edit.Since.IsZero() {
		return r.carried
	}

	written := r.history.writtenElsewhere(r.edit())
	r.carried = map[uint64]*event.Event{}
	for _, l := range r.lines {
		r.carried[l.key] = written[l.key]
	}

	isCarried := func(l *line) bool { return r.carried[l.key] != nil }
	isRare := func(l *line) bool { return isCarried(l) && !r.history.isStock(l.text, l.key) }
	if 5*weightWhere(r.lines, isCarried) < 3*r.weight() || weightWhere(r.lines, isRare) < phraseWeight {
		clear(r.carried)
	}
	return r.carried
}

// writtenElsewhere gives, by key, the latest of the edits before one that added a line
// to the same file of another checkout.
func (h *history) writtenElsewhere(e *event.Event) map[uint64]*event.Event {
	written := map[uint64]*event.Event{}
	edits := editsBefore(h.editsOf(e.Edit.Path), e)
	for i := max(0, len(edits)-carriedEdits); i < len(edits); i++ {
		earlier := &edits[i]
		if earlier.Edit.RealPath == e.Edit.RealPath || earlier.Edit.RealPath == "" || e.At.Sub(earlier.At) > carriedAge {
			continue
		}
		for _, key := range h.keyed(h.addedBy(earlier.Edit)).Keys {
			written[key] = earlier
		}
	}
	return written
}

func (t *tracer) addedBy(edit *event.Edit) (lines []string) {
	if len(edit.Hunks) == 0 && edit.Op == event.Create && edit.After != nil {
		return Lines(t.text(*edit.After))
	}
	for _, hunk := range edit.Hunks {
		for _, signed := range hunk.Lines {
			if text, added := strings.CutPrefix(signed, "+"); added {
				lines = append(lines, text)
			}
		}
	}
	return lines
}
