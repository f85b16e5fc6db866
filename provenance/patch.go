package provenance

import (
	"strings"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
	"github.com/mindlog/mindlog/store/event"
)

// patch is a hunk, and where its lines are in a version of its file.
type patch struct {
	linediff.Text
	signs []byte
	// at gives each line of the hunk's result its index in the version, or none.
	at []int
	// pieces counts the further lines of the version that a line was broken into.
	// It is -1 for a line that was joined to the one before.
	pieces map[int]int
}

func (k *keyer) patchOf(hunk event.Hunk) *patch {
	p := &patch{}
	for _, text := range hunk.Lines {
		if text == "" {
			text = " "
		}
		if text[0] == ' ' || text[0] == '+' || text[0] == '-' {
			p.add(k, text[0], strings.TrimSuffix(text[1:], "\r"))
		}
	}
	return p
}

// patchFrom writes out an alignment as a patch that has no place yet.
func (k *keyer) patchFrom(a linediff.Alignment) *patch {
	p := &patch{}
	n := 0
	for _, c := range a.Changes() {
		p.add(k, ' ', a.New.Lines[n:c.NewLo]...)
		p.add(k, '-', a.Old.Lines[c.OldLo:c.OldHi]...)
		p.add(k, '+', a.New.Lines[c.NewLo:c.NewHi]...)
		n = c.NewHi
	}
	p.add(k, ' ', a.New.Lines[n:]...)
	return p
}

func (p *patch) add(k *keyer, sign byte, lines ...string) {
	for _, text := range lines {
		p.Append(text, k.key(text))
		p.signs = append(p.signs, sign)
		p.at = append(p.at, none)
	}
}

// without returns one side of the hunk, and the index in the patch of each of its lines.
func (p *patch) without(sign byte) (side linediff.Text, index []int) {
	for i := range p.signs {
		if p.signs[i] != sign {
			side.Append(p.Lines[i], p.Keys[i])
			index = append(index, i)
		}
	}
	return side, index
}

// placeAt puts the listed lines at consecutive places.
func (p *patch) placeAt(index []int, at int) {
	for j, i := range index {
		p.at[i] = at + j
	}
}

// extent is the range of the version that the patch was placed in. Its lo is none
// if the patch has no place.
func (p *patch) extent() (lo, hi int) {
	lo = none
	for i, at := range p.at {
		if at == none {
			continue
		}
		if lo == none {
			lo = at
		}
		hi = at + 1 + max(p.pieces[i], 0)
	}
	return lo, hi
}

func (p *patch) start() int {
	lo, _ := p.extent()
	return lo
}
