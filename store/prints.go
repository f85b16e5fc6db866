package store

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/store/event"
)

// fingerprint ignores white space. It is 0 for a line too short to tell files apart.
func fingerprint(text string) uint32 {
	const shortest = 4
	var room [256]byte
	bare := room[:0]
	for _, r := range text {
		if r > ' ' && r < utf8.RuneSelf {
			bare = append(bare, byte(r))
		} else if !unicode.IsSpace(r) {
			bare = utf8.AppendRune(bare, r)
		}
	}
	if len(bare) < shortest {
		return 0
	}
	return uint32(xxhash.Sum64(bare))
}

func (v *View) printsOf(edit *event.Edit) []uint32 {
	var prints []uint32
	for _, hunk := range edit.Hunks {
		for _, text := range hunk.Lines {
			prints = append(prints, fingerprint(text[min(1, len(text)):]))
		}
	}
	for _, content := range []*event.Blob{edit.Before, edit.After} {
		if content != nil && (len(edit.Hunks) == 0 || edit.Op == event.Rename) {
			for text := range strings.Lines(v.Text(*content)) {
				prints = append(prints, fingerprint(text))
			}
		}
	}
	return prints
}

func editsOf(project string) Range {
	return Range{Lines: []Line{ProjectLine(project)}, Kinds: []event.Kind{event.Edited}}
}

// LastEdit is the position of the newest record of an edit in a project, or 0. It
// walks the project's timeline.
func (v *View) LastEdit(project string) (last uint64) {
	for key := range v.Keys(editsOf(project)) {
		last = max(last, key.Position())
	}
	return last
}

// PathsShowing lists, for each line of text, up to limit paths of a project with
// an edit that shows it, whatever its white space. Now and then it lists a path
// wrongly. It reads every edit of the project.
func (v *View) PathsShowing(project string, texts []string, limit int) [][]string {
	paths := map[uint32][]string{}
	for _, text := range texts {
		paths[fingerprint(text)] = nil
	}
	for record := range v.Events(editsOf(project)) {
		if record.Edit == nil {
			continue
		}
		for _, p := range v.printsOf(record.Edit) {
			if known, asked := paths[p]; asked && p != 0 && len(known) < limit && !slices.Contains(known, record.Edit.Path) {
				paths[p] = append(known, record.Edit.Path)
			}
		}
	}

	found := make([][]string, len(texts))
	for i, text := range texts {
		found[i] = paths[fingerprint(text)]
	}
	return found
}
