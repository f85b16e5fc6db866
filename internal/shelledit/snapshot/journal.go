package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/mindlog/mindlog/internal/disk"
)

// A journal is a file of batches, each of which brings a tree up to date. It holds
// no content, which nobody has redacted: only a short hash of each line.
type batch struct {
	Stamp   string
	Gone    []string
	Entries []entry
}

// entry is a file, or without a version a folder.
type entry struct {
	Path    string
	Version *Version
	Unseen  bool
}

// Save adds to the tree's journal what has changed since the last Save. It does not
// sync: whatever stops the machine stops the commands too.
func (t *Tree) Save(journal string) error {
	file, err := os.OpenFile(journal, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		defer file.Close()
	}
	anew := err != nil || t.journaled == 0 || t.journaled > 2*t.entries+1000

	news := t.unsaved(anew)
	if len(news.Entries)+len(news.Gone) == 0 {
		return nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(news); err != nil {
		return fmt.Errorf("encode the snapshot: %w", err)
	}

	if anew {
		t.journaled = 0
		err = disk.WriteUnsynced(journal, encoded.Bytes())
	} else {
		_, err = file.Write(encoded.Bytes())
	}
	if err != nil {
		t.journaled = 0
		return fmt.Errorf("save the snapshot: %w", err)
	}
	t.journaled += len(news.Entries) + len(news.Gone)
	return nil
}

func (t *Tree) unsaved(all bool) batch {
	news := batch{Stamp: t.stamp, Gone: t.gone}
	t.gone = nil
	t.top.each(func(d *dir) {
		if all || !d.saved || d.savedUnseen != d.unseen {
			news.Entries = append(news.Entries, entry{Path: d.path, Unseen: d.unseen})
			d.saved = true
			d.savedUnseen = d.unseen
		}
		for _, f := range d.files {
			if all || !f.saved {
				news.Entries = append(news.Entries, entry{Path: path.Join(d.path, f.name), Version: f.Version})
				f.saved = true
			}
		}
	})
	return news
}

// Load makes a new tree what another was at its last Save.
func (t *Tree) Load(journal string) error {
	file, err := os.Open(journal)
	if err != nil {
		return fmt.Errorf("load the snapshot: %w", err)
	}
	defer file.Close()

	entries := map[string]entry{}
	for reader := bufio.NewReader(file); ; {
		var next batch
		err := gob.NewDecoder(reader).Decode(&next)
		if errors.Is(err, io.EOF) && len(entries) > 0 {
			break
		}
		if err != nil {
			return fmt.Errorf("load the snapshot: %w", err)
		}

		t.stamp = next.Stamp
		for _, gone := range next.Gone {
			delete(entries, gone)
		}
		for _, e := range next.Entries {
			entries[e.Path] = e
		}
	}
	t.plant(entries)
	return nil
}

// plant fills the tree. Sorted paths give each folder before its entries, and those in order.
func (t *Tree) plant(entries map[string]entry) {
	t.top.unseen = entries[""].Unseen
	dirs := map[string]*dir{".": t.top}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		parent := dirs[path.Dir(name)]
		switch {
		case name == "" || parent == nil:
			continue
		case e.Version != nil:
			parent.files = append(parent.files, file{path.Base(name), e.Version})
		default:
			dirs[name] = &dir{path: name, unseen: e.Unseen}
			parent.subdirs = append(parent.subdirs, dirs[name])
		}
		t.entries++
	}
}

// savedVersion is the fixed part of a version's saved form. Its blob's id and its lines follow.
type savedVersion struct {
	Size, Modified, Changed int64
	Inode, Sum              uint64
	Binary, Racy            bool
	BlobLength              uint8
}

// MarshalBinary leaves out the content, and all that would confirm a guess at a private file's.
func (v *Version) MarshalBinary() ([]byte, error) {
	fixed := savedVersion{v.size, v.modified, v.changed, v.inode, v.sum, v.binary, v.racy, uint8(len(v.blob))}
	lines := v.lines
	if v.private {
		fixed.Sum = 0
	} else if content, err := s2.Decode(nil, v.copy); err == nil {
		lines = hashLines(content)
	}
	data, err := binary.Append(nil, binary.LittleEndian, &fixed)
	return slices.Concat(data, []byte(v.blob), lines), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (v *Version) UnmarshalBinary(data []byte) error {
	var fixed savedVersion
	n, err := binary.Decode(data, binary.LittleEndian, &fixed)
	if err != nil || len(data) < n+int(fixed.BlobLength) {
		return errors.New("a file's version is cut short")
	}

	rest := data[n:]
	*v = Version{
		stat: stat{fixed.Size, fixed.Modified, fixed.Changed, fixed.Inode}, sum: fixed.Sum, binary: fixed.Binary, racy: fixed.Racy,
		blob: string(rest[:fixed.BlobLength]), lines: bytes.Clone(rest[fixed.BlobLength:]),
	}
	return nil
}
