package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
)

func apply(buffer string, change protocol.TextDocumentContentChangeEvent) string {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangeWholeDocument:
		return change.Text
	case *protocol.TextDocumentContentChangePartial:
		start := offset(buffer, change.Range.Start)
		end := max(start, offset(buffer, change.Range.End))
		return buffer[:start] + change.Text + buffer[end:]
	}
	return buffer
}

// offset is the byte at a position, whose character counts UTF-16 units. A position
// past the end of its line, or of the buffer, is at that end.
func offset(buffer string, position protocol.Position) int {
	rest := buffer
	for line := uint32(0); line < position.Line && rest != ""; line++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}

	units := 0
	for at, r := range rest {
		if units >= int(position.Character) || r == '\r' || r == '\n' {
			return len(buffer) - len(rest) + at
		}
		units += utf16.RuneLen(r)
	}
	return len(buffer)
}

// savedLine is the number that a line of the buffer has in the saved file, or 0 if it
// is blank or was typed since. A line that was only indented or moved is the same line.
func savedLine(saved, buffer string, line int) int {
	before := squeezed(saved)
	after := squeezed(buffer)
	if line > len(after) || after[line-1] == "" {
		return 0
	}
	if kept := follow(before, after, line); kept > 0 {
		return kept
	}

	onlyOnce := func(lines []string) bool {
		at := slices.Index(lines, after[line-1])
		return at >= 0 && !slices.Contains(lines[at+1:], after[line-1])
	}
	if onlyOnce(before) && onlyOnce(after) {
		return slices.Index(before, after[line-1]) + 1
	}
	return 0
}

// follow takes a line back through a diff, to 0 if the diff adds it.
func follow(before, after []string, line int) int {
	shift := 0
	for _, hunk := range provenance.Diff(strings.Join(before, "\n")+"\n", strings.Join(after, "\n")+"\n") {
		at := hunk.NewStart
		for _, change := range hunk.Lines {
			switch {
			case at > line:
				return line + shift
			case change[0] == '-':
				shift++
				continue
			case change[0] == '+' && at == line:
				return 0
			case change[0] == '+':
				shift--
			}
			at++
		}
	}
	return line + shift
}

func squeezed(content string) (lines []string) {
	for line := range strings.Lines(content) {
		lines = append(lines, text.OneLine(line))
	}
	return lines
}
