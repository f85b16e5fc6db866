package linediff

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

// Hunks returns the line diff of two texts as numbered hunks with context.
func Hunks(before, after string) []event.Hunk {
	before, after, skipped := trimShared(withLineFeeds(before), withLineFeeds(after))
	a := Match(Exact(Split(before)), Exact(Split(after)))

	var hunks []event.Hunk
	changes := a.Changes()
	first := 0
	for i, c := range changes {
		if i+1 < len(changes) && changes[i+1].NewLo-c.NewHi <= 2*contextLines {
			continue
		}
		start := changes[first]
		lead := min(contextLines, start.NewLo)
		lines := a.Unified(changes[first:i+1], start.NewLo-lead, min(c.NewHi+contextLines, a.New.Len()))
		hunks = append(hunks, event.Hunk{OldStart: skipped + start.OldLo - lead + 1, NewStart: skipped + start.NewLo - lead + 1, Lines: lines})
		first = i + 1
	}
	return hunks
}

// Unified writes out the new lines [lo, hi) and the changes among them, each line after its sign.
func (a *Alignment) Unified(changes []Range, lo, hi int) (signed []string) {
	write := func(sign string, lines []string) {
		for _, line := range lines {
			signed = append(signed, sign+line)
		}
	}
	for _, c := range changes {
		write(" ", a.New.Lines[lo:c.NewLo])
		write("-", a.Old.Lines[c.OldLo:c.OldHi])
		write("+", a.New.Lines[c.NewLo:c.NewHi])
		lo = c.NewHi
	}
	write(" ", a.New.Lines[lo:hi])
	return signed
}

// Split returns a text's lines, without their line endings.
func Split(text string) []string {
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
