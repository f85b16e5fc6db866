package snapshot

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store/event"
)

// lineHashSize is enough to find a line again among a file's, and too little to tell a key.
const lineHashSize = 4

func hashLines(content []byte) []byte {
	var hashes []byte
	for line := range bytes.Lines(content) {
		hashes = binary.LittleEndian.AppendUint32(hashes, uint32(xxhash.Sum64(line)))
	}
	return hashes
}

// rebuild puts together a version of which only the hashes of its lines outlived
// a daemon, from other versions of the file. It leaves out a line that none has.
func (t *Tree) rebuild(path string, v *Version, objects *git.Objects) Content {
	sources := [][]byte{[]byte(t.Recall(t.Abs(path)))}
	if info, err := os.Lstat(t.Abs(path)); err == nil && info.Mode().IsRegular() && info.Size() <= event.MaxFileSize {
		now, _ := os.ReadFile(t.Abs(path)) // it is one source of several
		sources = append(sources, now)
	}
	if git.Dir(t.root) != "" {
		for _, rev := range []string{":0", "HEAD", "HEAD^"} {
			sources = append(sources, objects.Blob(rev+":"+path).Content)
		}
	}

	known := map[uint32][]byte{}
	for _, source := range sources {
		for line := range bytes.Lines(source) {
			// Git may have converted its line end, and a last line may have gained one.
			bare := slices.Clip(bytes.TrimRight(line, "\r\n"))
			for _, form := range [][]byte{bare, append(bare, '\n'), append(bare, "\r\n"...)} {
				known[uint32(xxhash.Sum64(form))] = form
			}
		}
	}

	var data []byte
	for hash := range slices.Chunk(v.lines[:len(v.lines)/lineHashSize*lineHashSize], lineHashSize) {
		data = append(data, known[binary.LittleEndian.Uint32(hash)]...)
	}
	content := ContentOf(data)
	content.Partial = content.Sum != v.sum
	return content
}
