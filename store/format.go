package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/internal/disk"
)

const (
	// Format is the version of the layout that a new store has.
	Format = 1
	// NewestFormat is the highest that this package reads. It adds blobs that are
	// deltas, and a store takes it on just before it gets the first.
	NewestFormat = 2

	formatFile = "FORMAT"
)

// ErrNewerFormat means that a later version of mindlog wrote the store.
var ErrNewerFormat = errors.New("the store has a newer format")

// checkFormat reads the version from a file of its own, because merely opening
// Badger writes to its folder.
func (s *Store) checkFormat() error {
	path := s.path(formatFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !s.lacks(currentFolder) { // it may hold deltas
			return s.writeFormat(NewestFormat)
		}
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
		return s.writeFormat(Format)
	}
	if err != nil {
		return err
	}
	format, err := strconv.Atoi(strings.TrimSpace(string(content)))
	if err != nil || format < 1 {
		return fmt.Errorf("%w: %s should hold a format number, and holds %.20q", ErrDamaged, path, content)
	}
	if format > NewestFormat {
		return fmt.Errorf("%w: %s is format %d and this mindlog reads up to %d; upgrade mindlog", ErrNewerFormat, s.dir, format, NewestFormat)
	}
	return nil
}

func (s *Store) writeFormat(format int) error {
	if err := disk.WriteFile(s.path(formatFile), fmt.Appendln(nil, format)); err != nil {
		return fmt.Errorf("write the store's format: %w", err)
	}
	return disk.SyncFolder(s.dir)
}

// allowDeltas is the whole migration from format 1, whose pages stay valid. It
// keeps an earlier release, which would take deltas for damage, from the store.
func (s *Store) allowDeltas() error {
	content, _ := os.ReadFile(s.path(formatFile))
	if strings.TrimSpace(string(content)) == strconv.Itoa(NewestFormat) {
		return nil
	}
	defer crashpoint.Here("format-raised")
	return s.writeFormat(NewestFormat)
}

// mendFormat replaces a number that cannot be read.
func (s *Store) mendFormat() error {
	if err := s.checkFormat(); !errors.Is(err, ErrDamaged) {
		return err
	}
	return s.writeFormat(NewestFormat)
}
