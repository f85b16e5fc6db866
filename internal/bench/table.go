package bench

import (
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/compaction"
)

// Table lays results out as a Markdown table, with a column for each strategy.
func Table(results []Result) string {
	if len(results) == 0 {
		return ""
	}
	var rows [][]string
	row := func(label string, cell func(Result) string) {
		cells := []string{label}
		for _, r := range results {
			cells = append(cells, cell(r))
		}
		rows = append(rows, cells)
	}
	row("", func(r Result) string { return r.Strategy })
	row("Recall, all details", func(r Result) string { return recall(r.Details.Count) })
	for _, kind := range compaction.DetailTypes() {
		row("Type: "+string(kind), func(r Result) string { return recall(r.Details.ByType[kind]) })
	}
	for _, position := range []compaction.Position{compaction.Start, compaction.Middle, compaction.End} {
		row("Position: "+string(position), func(r Result) string { return recall(r.Details.ByPosition[position]) })
	}
	for i := range results[0].ByRound {
		row(fmt.Sprintf("First part, after round %d", i+1), func(r Result) string { return recall(r.ByRound[i]) })
	}
	row("Failing runs that look failed", func(r Result) string { return percent(r.FailuresShown, r.FailingRuns) })
	if results[0].Summaries != nil {
		row("Failing runs summarised as passing", func(r Result) string {
			s := r.Summaries
			return fmt.Sprintf("%d of %d", s.CalledPassing, s.CalledPassing+s.CalledFailing+s.NotDescribed)
		})
	}
	row("Context reduction", func(r Result) string { return percent(r.TokensBefore-r.TokensAfter, r.TokensBefore) })
	row("Time capping", func(r Result) string { return fmt.Sprintf("%.0f ms", r.Milliseconds) })
	return markdown(rows)
}

func recall(c compaction.Count) string { return percent(c.Kept, c.Kept+c.Lost) }

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = max(widths[i], len(cell))
		}
	}
	var table strings.Builder
	for n, cells := range rows {
		fmt.Fprintf(&table, "| %-*s |", widths[0], cells[0])
		for i, cell := range cells[1:] {
			fmt.Fprintf(&table, " %*s |", widths[i+1], cell)
		}
		table.WriteByte('\n')
		if n == 0 {
			table.WriteString("|" + strings.Repeat("-", widths[0]+2) + "|")
			for _, width := range widths[1:] {
				table.WriteString(strings.Repeat("-", width+1) + ":|")
			}
			table.WriteByte('\n')
		}
	}
	return table.String()
}
