package blame

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/s2"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// saved is the origin of every line of one version of a file, as a whole trace found
// it. It holds no text, and may be deleted at any time.
type saved struct {
	// Basis is the file's record.basis.
	Basis uint64
	// Lines has the hash of each line, in four bytes.
	Lines []byte
	// Relations has the record.relations of each block of lines.
	Relations []uint64
	Spans     []savedSpan
	// Paths has the path of each edit that the spans name.
	Paths map[string]string
}

// savedSpan runs from the end of the one before it to End. Edits are named by their ids.
type savedSpan struct {
	End int
	savedOrigin
}

type savedOrigin struct {
	Kind      provenance.Kind
	Edit      string `json:",omitzero"`
	SeenIn    string `json:",omitzero"`
	Candidate string `json:",omitzero"`
	MovedBy   string `json:",omitzero"`
	CutBy     string `json:",omitzero"`
	Replaces  string `json:",omitzero"`
}

// savedPath is the same in all of a project's checkouts, whose files are mostly alike.
func (c *Cache) savedPath(place Place) string {
	name := sha256.Sum256([]byte(place.ID + "\x00" + place.Path))
	return filepath.Join(c.dir, hex.EncodeToString(name[:16]))
}

// load returns nil for a file that is missing or damaged.
func (c *Cache) load(place Place) *saved {
	content, err := os.ReadFile(c.savedPath(place))
	if err != nil || len(content) < hashSize || binary.BigEndian.Uint32(content) != hashOf(string(content[hashSize:])) {
		return nil
	}
	plain, err := s2.Decode(nil, content[hashSize:])
	var s saved
	if err != nil || json.Unmarshal(plain, &s) != nil {
		return nil
	}
	return &s
}

func (c *Cache) store(place Place, s *saved) error {
	plain, err := json.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	packed := s2.Encode(nil, plain)
	return disk.WriteUnsynced(c.savedPath(place), append(binary.BigEndian.AppendUint32(nil, hashOf(string(packed))), packed...))
}

// Save traces each of some files whole and saves its blame, unless that is up to date.
// It must not be called concurrently with itself.
func (c *Cache) Save(ctx context.Context, checkout Checkout, paths []string, redactor *redact.Redactor) error {
	return c.TraceEach(ctx, checkout, paths, redactor, func(f *File) error {
		if !f.canBeSaved() || f.LastEdit() == nil || f.recall().isWhole() {
			return nil
		}
		s, err := f.toSaved()
		if err != nil || f.View.Err() != nil {
			return err // the view's is returned by its reader
		}
		if err := c.store(f.Place, s); err != nil {
			return fmt.Errorf("save the blame of %s: %w", f.Path, err)
		}
		return nil
	})
}

func (f *File) canBeSaved() bool {
	return f.cache != nil && f.Exists() && f.Omitted == "" && len(f.Lines()) > 0
}

func (f *File) toSaved() (*saved, error) {
	lines := f.Lines()
	s := &saved{Basis: f.record.basis(f.Path), Lines: hashLines(lines), Paths: map[string]string{}}
	for block := 0; block*blockLines < len(lines); block++ {
		lo, hi := extentOf(block, len(lines))
		s.Relations = append(s.Relations, f.record.relations(f.Path, lines[lo:hi]))
	}

	name := func(e *event.Event) string {
		if e == nil {
			return ""
		}
		s.Paths[e.ID] = e.Edit.Path
		return e.ID
	}
	spans, err := f.File.Spans(1, len(lines))
	for _, span := range spans {
		origin := savedOrigin{Kind: span.Kind, Edit: name(span.Edit), SeenIn: name(span.SeenIn),
			Candidate: name(span.Candidate), MovedBy: name(span.MovedBy), CutBy: name(span.CutBy)}
		for n := span.Start; n <= span.End; n++ {
			origin.Replaces = name(f.File.Replaced(provenance.Span{Start: n, End: n, Origin: span.Origin}))
			if n == span.Start || s.Spans[len(s.Spans)-1].savedOrigin != origin {
				s.Spans = append(s.Spans, savedSpan{savedOrigin: origin})
			}
			s.Spans[len(s.Spans)-1].End = n
		}
	}
	if err == nil {
		_, err = f.File.Spans(0, 0) // reading may have failed since
	}
	return s, err
}
