package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/jsonl"
)

const compressedEnding = ".zst"

func isCompressed(path string) bool { return strings.HasSuffix(path, ".jsonl"+compressedEnding) }

// compressedFile is a transcript that its host has put away. It never grows, so it is read whole.
type compressedFile struct {
	host capture.Archive
	path string
}

func (f compressedFile) Read(ctx context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	reader := f.host.NewReader(strings.TrimSuffix(f.path, compressedEnding))
	_, err = readRecords(ctx, reader, scanCompressed(file), emit)
	return nil, err
}

func scanCompressed(file io.Reader) *jsonl.Scanner {
	// With one decoder it starts no goroutine, and so needs no closing. These options cannot fail.
	stream, _ := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(jsonl.MaxRecordSize))
	return jsonl.NewStreamScanner(decompressing{stream})
}

// decompressing names the step in its errors.
type decompressing struct{ io.Reader }

func (d decompressing) Read(buffer []byte) (int, error) {
	n, err := d.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("decompress it: %w", err)
	}
	return n, err
}
