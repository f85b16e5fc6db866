package provenance

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// replay applies hunks to a version, if each fits in one place.
func replay(lines []string, hunks []event.Hunk) ([]string, bool) {
	keyer := keyer{file: lines}
	finder := finder{keyer: &keyer, version: keyer.side(lines)}
	var result []string
	cursor := 0
	for _, hunk := range hunks {
		p, _ := finder.place(reversed(hunk))
		lo, hi := p.extent()
		older, _ := p.without('-')
		if len(older.keys) == 0 && len(lines) == 0 {
			lo = 0
		}
		if lo < cursor || !slices.Equal(older.keys, finder.version.keys[lo:hi]) {
			return nil, false
		}
		result, cursor = append(result, lines[cursor:lo]...), hi
		for i, sign := range p.signs {
			switch sign {
			case ' ':
				result = append(result, lines[p.at[i]])
			case '-':
				result = append(result, p.texts[i])
			}
		}
	}
	return append(result, lines[cursor:]...), true
}

func reversed(hunk event.Hunk) event.Hunk {
	lines := make([]string, len(hunk.Lines))
	for i, text := range hunk.Lines {
		if rest, ok := strings.CutPrefix(text, "+"); ok {
			text = "-" + rest
		} else if rest, ok := strings.CutPrefix(text, "-"); ok {
			text = "+" + rest
		}
		lines[i] = text
	}
	return event.Hunk{OldStart: hunk.NewStart, NewStart: hunk.OldStart, Lines: lines, Partial: hunk.Partial}
}

func blobOf(lines []string) *event.Blob {
	if len(lines) == 0 {
		return &event.Blob{}
	}
	return &event.Blob{Text: strings.Join(lines, "\n") + "\n"}
}
