package lsp

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestChangesCountUTF16(t *testing.T) {
	for _, c := range []struct {
		from, to protocol.Position
		want     string
	}{
		{protocol.Position{Character: 3}, protocol.Position{Character: 4}, "a😀X\r\ncd\n"},
		{protocol.Position{Character: 99}, protocol.Position{Line: 1, Character: 1}, "a😀bXd\n"},
		{protocol.Position{Line: 9}, protocol.Position{}, "a😀b\r\ncd\nX"},
	} {
		change := &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: c.from, End: c.to}, Text: "X"}
		if got := apply("a😀b\r\ncd\n", change); got != c.want {
			t.Errorf("%v to %v gives %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestABuffersLineIsFoundInTheSavedFile(t *testing.T) {
	const saved = "one\ntwo\n}\n\nthree\nfour\n}\n"
	for _, c := range []struct {
		name, buffer string
		line, want   int
	}{
		{"unchanged", saved, 5, 5},
		{"blank", saved, 4, 0},
		{"past the end", saved, 8, 0},
		{"below typing", "new\nnew\n" + saved, 9, 7},
		{"typed", "new\n" + saved, 1, 0},
		{"below a deletion", "three\nfour\n}\n", 1, 5},
		{"indented, with other line ends", "one\r\n\ttwo\r\n}\r\n", 2, 2},
		{"changed", "one\ntwo!\n}\n", 2, 0},
		{"moved", "two\n}\n\nthree\nfour\n}\none", 7, 1},
		{"copied", saved + "one\n", 8, 0},
	} {
		if got := savedLine(saved, c.buffer, c.line); got != c.want {
			t.Errorf("%s: line %d is saved as %d, want %d", c.name, c.line, got, c.want)
		}
	}
}
