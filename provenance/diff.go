package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

const (
	// contextLines is how many unchanged lines a hunk keeps on each side.
	contextLines = 3
	// slideRoom is how many unchanged lines around the changes are compared too,
	// so that a change can settle at a natural boundary.
	slideRoom = 64
)

// Diff returns the line diff of two texts as numbered hunks with context. Line
// endings are no part of a line, so texts that differ only in them have no
// hunks. The work is bounded: past the bound the diff is correct but not minimal.
func Diff(before, after string) []event.Hunk {
	before, after, skipped := trimShared(withLineFeeds(before), withLineFeeds(after))
	older, newer := Lines(before), Lines(after)
	return hunksOf(older, newer, matchExactly(older, newer), skipped)
}

// Lines splits a text into the lines that this package numbers, without their
// line endings.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(withLineFeeds(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines
}

// withLineFeeds converts a text whose only line ending is a carriage return.
func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

// trimShared drops the lines far from any change without splitting them, which
// makes a small edit of a large file cheap. It returns how many it dropped at
// the start.
func trimShared(before, after string) (_, _ string, skipped int) {
	const stride = 256
	shortest := min(len(before), len(after))
	head := 0
	for head+stride <= shortest && before[head:head+stride] == after[head:head+stride] {
		head += stride
	}
	tail := 0
	for head+tail+stride <= shortest && before[len(before)-tail-stride:len(before)-tail] == after[len(after)-tail-stride:len(after)-tail] {
		tail += stride
	}
	for i := 0; i <= slideRoom && head > 0; i++ {
		head = strings.LastIndexByte(before[:head-1], '\n') + 1
	}
	for i := 0; i <= slideRoom && tail > 0; i++ {
		_, rest, _ := strings.Cut(before[len(before)-tail:], "\n")
		tail = len(rest)
	}
	return before[head : len(before)-tail], after[head : len(after)-tail], strings.Count(before[:head], "\n")
}

func hunksOf(older, newer []string, m matching, skipped int) []event.Hunk {
	var hunks []event.Hunk
	write := func(sign string, lines []string) {
		last := &hunks[len(hunks)-1]
		for _, line := range lines {
			last.Lines = append(last.Lines, sign+line)
		}
	}
	changes := m.changes()
	for i, c := range changes {
		if i == 0 || c.newLo-changes[i-1].newHi > 2*contextLines {
			lead := min(contextLines, c.newLo)
			hunks = append(hunks, event.Hunk{OldStart: skipped + c.oldLo - lead + 1, NewStart: skipped + c.newLo - lead + 1})
			write(" ", newer[c.newLo-lead:c.newLo])
		}
		write("-", older[c.oldLo:c.oldHi])
		write("+", newer[c.newLo:c.newHi])
		end := min(c.newHi+contextLines, len(newer))
		if i+1 < len(changes) && changes[i+1].newLo-c.newHi <= 2*contextLines {
			end = changes[i+1].newLo
		}
		write(" ", newer[c.newHi:end])
	}
	return hunks
}
