package provenance

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// contents returns what the file held before and after an edit, where known.
func (t *tracer) contents(edit *event.Edit) (before, after *event.Blob) {
	if edit.Omitted != "" {
		return nil, nil
	}
	if edit.Before == nil && edit.Op == event.Create && edit.After != nil {
		return &event.Blob{}, edit.After
	}
	if edit.After == nil && edit.Before != nil && len(edit.Hunks) > 0 {
		if lines, ok := replay(Lines(t.text(*edit.Before)), edit.Hunks); ok {
			return edit.Before, blobOf(lines)
		}
	}
	return edit.Before, edit.After
}

// lastVersion is the content that a path's edits left, or that the last of them
// removed, if it is known whole.
func (t *tracer) lastVersion(edits []event.Event) ([]string, bool) {
	for start, e := range slices.Backward(edits) {
		before, content := t.contents(e.Edit)
		if e.Edit.Op == event.Delete {
			content = before
		}
		if content != nil {
			return replayEdits(Lines(t.text(*content)), edits[start+1:])
		}
	}
	return nil, false
}

func replayEdits(lines []string, edits []event.Event) (_ []string, ok bool) {
	for _, e := range edits {
		if e.Edit.Op == event.Delete {
			continue
		}
		if len(e.Edit.Hunks) == 0 && e.Edit.Op != event.Rename {
			return nil, false
		}
		if lines, ok = replay(lines, e.Edit.Hunks); !ok {
			return nil, false
		}
	}
	return lines, true
}

// replay applies hunks to a version, if each fits whole in one place.
func replay(lines []string, hunks []event.Hunk) ([]string, bool) {
	keyer := keyer{file: lines}
	placer := placer{keyer: &keyer, version: keyer.keyed(lines), wholeOnly: true}
	var result []string
	cursor := 0
	for _, hunk := range hunks {
		p, _ := placer.place(reversed(hunk))
		lo, hi := p.extent()
		if len(lines) == 0 && !slices.ContainsFunc(p.signs, func(sign byte) bool { return sign != '-' }) {
			lo = 0
		}
		if lo < cursor {
			return nil, false
		}

		result = append(result, lines[cursor:lo]...)
		cursor = hi
		for i, sign := range p.signs {
			switch sign {
			case ' ':
				result = append(result, lines[p.at[i]])
			case '-':
				result = append(result, p.Lines[i])
			}
		}
	}
	return append(result, lines[cursor:]...), true
}

func reversed(hunk event.Hunk) event.Hunk {
	lines := slices.Clone(hunk.Lines)
	for i, text := range lines {
		if strings.HasPrefix(text, "+") {
			lines[i] = "-" + text[1:]
		} else if strings.HasPrefix(text, "-") {
			lines[i] = "+" + text[1:]
		}
	}
	return event.Hunk{OldStart: hunk.NewStart, NewStart: hunk.OldStart, Lines: lines, Partial: hunk.Partial}
}

func blobOf(lines []string) *event.Blob {
	if len(lines) == 0 {
		return &event.Blob{}
	}
	return &event.Blob{Text: strings.Join(lines, "\n") + "\n"}
}
