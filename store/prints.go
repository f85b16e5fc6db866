package store

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/dgraph-io/badger/v4"

	"github.com/mindlog/mindlog/store/event"
)

// printsPrefix leads from a project's line and an edit's position to the edit's
// path, a zero byte, and the fingerprints of the lines of text that it shows.
// They let a search for moved code skip the files that never held it.
const printsPrefix = 'F'

const (
	printSize = 4
	// maxPrints keeps an edit's value small. The lowest are kept, which is an even
	// sample of a huge file.
	maxPrints = 8192
)

func printsKey(project string) []byte {
	line := ProjectLine(project)
	return append([]byte{printsPrefix}, line[:]...)
}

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

func printsOf(edit *event.Edit) []uint32 {
	var prints []uint32
	for _, hunk := range edit.Hunks {
		for _, text := range hunk.Lines {
			prints = append(prints, fingerprint(text[min(1, len(text)):]))
		}
	}
	for _, content := range []*event.Blob{edit.Before, edit.After} {
		if content != nil && (len(edit.Hunks) == 0 || edit.Op == event.Rename) {
			for text := range strings.Lines(content.Text) {
				prints = append(prints, fingerprint(text))
			}
		}
	}
	slices.Sort(prints)
	prints = slices.DeleteFunc(slices.Compact(prints), func(p uint32) bool { return p == 0 })
	return prints[:min(len(prints), maxPrints)]
}

func (b *batch) indexPrints(r *Record) {
	value := append([]byte(strings.ReplaceAll(r.Edit.Path, "\x00", "")), 0)
	for _, p := range printsOf(r.Edit) {
		value = binary.BigEndian.AppendUint32(value, p)
	}
	b.set(binary.BigEndian.AppendUint64(printsKey(r.Project), r.Position), value)
}

// LastEdit is the position of the newest record of an edit in a project, or 0.
func (v *View) LastEdit(project string) uint64 {
	prefix := printsKey(project)
	it := v.txn.NewIterator(badger.IteratorOptions{Reverse: true, Prefix: prefix})
	defer it.Close()
	if it.Seek(binary.BigEndian.AppendUint64(slices.Clip(prefix), ^uint64(0))); !it.Valid() {
		return 0
	}
	return number(it.Item().Key()[len(prefix):])
}

// PathsShowing lists, for each line of text, up to limit paths of a project with
// an edit that shows it, whatever its white space. Now and then it lists a path
// wrongly.
func (v *View) PathsShowing(project string, texts []string, limit int) [][]string {
	var maybe [1 << 16]bool // spares most fingerprints the map
	paths := make(map[uint32][]string, len(texts))
	prints := make([]uint32, len(texts))
	for i, text := range texts {
		prints[i] = fingerprint(text)
		paths[prints[i]], maybe[uint16(prints[i])] = nil, true
	}
	for item := range v.scan(printsKey(project), printsKey(project)) {
		v.fail(item.Value(func(value []byte) error {
			end, path := max(slices.Index(value, 0), 0), ""
			for at := end + 1; at+printSize <= len(value); at += printSize {
				p := binary.BigEndian.Uint32(value[at:])
				if !maybe[uint16(p)] {
					continue
				}
				if path == "" {
					path = string(value[:end])
				}
				if known, asked := paths[p]; asked && len(known) < limit && !slices.Contains(known, path) {
					paths[p] = append(known, path)
				}
			}
			return nil
		}))
	}
	found := make([][]string, len(texts))
	for i, p := range prints {
		found[i] = paths[p]
	}
	return found
}
