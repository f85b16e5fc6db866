package query

import (
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

func (q *Query) hunksOf(edit *event.Edit) []event.Hunk {
	switch {
	case len(edit.Hunks) > 0:
		return edit.Hunks
	case edit.Before != nil && edit.After != nil:
		return provenance.Diff(q.View.Text(*edit.Before), q.View.Text(*edit.After))
	case edit.After != nil && edit.Op != event.Rename:
		return provenance.Diff("", q.View.Text(*edit.After))
	}
	return nil
}

func unified(hunks []event.Hunk) (diff string, added, removed int) {
	var out strings.Builder
	for _, hunk := range hunks {
		plus := countSigned(hunk, "+")
		minus := countSigned(hunk, "-")
		added += plus
		removed += minus

		if hunk.OldStart == 0 && hunk.NewStart == 0 {
			out.WriteString("@@\n")
		} else {
			fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(hunk.OldStart, len(hunk.Lines)-plus), lineRange(hunk.NewStart, len(hunk.Lines)-minus))
		}
		for _, line := range hunk.Lines {
			out.WriteString(line + "\n")
		}
	}
	return out.String(), added, removed
}

func countSigned(hunk event.Hunk, sign string) (count int) {
	for _, line := range hunk.Lines {
		if strings.HasPrefix(line, sign) {
			count++
		}
	}
	return count
}

// lineRange follows the unified format, where an empty range names the line before it.
func lineRange(start, count int) string {
	if count == 0 {
		start = max(start-1, 0)
	}
	return fmt.Sprintf("%d,%d", start, count)
}
