package ingest

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/jsonl"
)

// archiveSource makes a capture.Source of a host that appends JSON records to a file.
type archiveSource struct{ capture.Archive }

// Claims goes by the name alone. Which host wrote such a file is for identify to say.
func (archiveSource) Claims(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".jsonl" || extension == ".json" || isCompressed(path)
}

func (s archiveSource) Open(path string) capture.Transcript {
	if isCompressed(path) {
		return compressedFile{s.Archive, path}
	}
	return &archiveFile{host: s.Archive, path: path}
}

// archivePosition is how far a file has been read.
type archivePosition struct {
	// Size and Modified are the file's when it was read.
	Size     int64        `json:"size"`
	Modified int64        `json:"modified"`
	Cursor   jsonl.Cursor `json:"cursor"`
	// Seal is a checksum of the bytes before Cursor, to notice a rewritten file.
	Seal    uint32  `json:"seal"`
	Outline outline `json:"outline,omitzero"`
}

type archiveFile struct {
	host capture.Archive
	path string

	// at is position, decoded.
	position []byte
	at       archivePosition
	// reader, if set, has read the file up to at. It holds raw text, so it is never stored.
	reader capture.Reader
}

func (f *archiveFile) Read(ctx context.Context, from capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	if !bytes.Equal(from.Position, f.position) {
		*f = archiveFile{host: f.host, path: f.path, position: from.Position}
		_ = json.Unmarshal(from.Position, &f.at) // none means the start
	}
	info, err := os.Stat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == f.at.Size && info.ModTime().UnixNano() == f.at.Modified {
		return from.Position, err
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	reader, at, err := f.resume(ctx, file)
	if err != nil {
		return nil, err
	}
	at.Cursor, err = readRecords(ctx, reader, jsonl.NewScanner(file, at.Cursor, info.Size()), func(record capture.Record) error {
		at.Outline.add(record)
		return emit(record)
	})
	if err != nil {
		return nil, err
	}

	f.reader = reader
	at.Size = info.Size()
	at.Modified = info.ModTime().UnixNano()
	at.Seal = seal(file, at.Cursor.Offset)
	f.at = at
	f.position, err = json.Marshal(f.at)
	return f.position, err
}

// resume returns where to go on, and a reader that knows what it needs of all before that.
func (f *archiveFile) resume(ctx context.Context, file *os.File) (capture.Reader, archivePosition, error) {
	reader := f.reader
	f.reader = nil // a reading that fails leaves it ahead of the position
	at := f.at
	at.Outline.Pins = slices.Clone(at.Outline.Pins)
	if at.Cursor.Offset == 0 || at.Seal != seal(file, at.Cursor.Offset) {
		return f.host.NewReader(f.path), archivePosition{}, nil
	}
	if reader != nil {
		return reader, at, nil
	}

	reader = f.host.NewReader(f.path)
	unoutlined := at.Outline.Told == 0 // as the first release left a cursor
	for _, part := range at.Outline.extents(at.Cursor.Offset) {
		_, err := readRecords(ctx, reader, jsonl.NewScanner(file, jsonl.Cursor{Offset: part.Start}, part.End), func(record capture.Record) error {
			if unoutlined {
				at.Outline.add(record)
			}
			return nil
		})
		if err != nil {
			return nil, at, err
		}
	}
	return reader, at, nil
}

func readRecords(ctx context.Context, reader capture.Reader, scanner *jsonl.Scanner, emit func(capture.Record) error) (jsonl.Cursor, error) {
	for line := range scanner.Records {
		record := capture.Record{Line: line.Line, Offset: scanner.Cursor().Offset, Err: line.Damage, Unfinished: errors.Is(line.Damage, jsonl.ErrUnfinished)}
		if record.Err == nil {
			record.Err = contain(func() (err error) {
				record.Observations, err = reader.Read(line.JSON)
				return err
			})
		}
		if surveyor, ok := reader.(capture.Surveyor); ok {
			record.Unknown = surveyor.TakeUnknown()
		}
		if err := errors.Join(emit(record), ctx.Err()); err != nil {
			return jsonl.Cursor{}, err
		}
	}
	return scanner.Cursor(), scanner.Err()
}

func seal(file *os.File, offset int64) uint32 {
	window := make([]byte, min(offset, 512))
	n, _ := file.ReadAt(window, offset-int64(len(window))) // a short read gives another sum, as it should
	return crc32.ChecksumIEEE(window[:n])
}
