package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/disk"
)

// Format is the version of the store's layout that this package writes.
const Format = 1

// ErrNewerFormat means that a later version of mindlog wrote the store.
var ErrNewerFormat = errors.New("the store has a newer format")

// checkFormat reads the version from a file of its own, because merely opening
// Badger writes to its folder.
func checkFormat(dir string) error {
	path := filepath.Join(dir, "FORMAT")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		return disk.WriteFile(path, fmt.Appendln(nil, Format))
	}
	if err != nil {
		return err
	}
	format, err := strconv.Atoi(strings.TrimSpace(string(content)))
	if err != nil || format < 1 {
		return fmt.Errorf("%s should hold a format number, and holds %.20q", path, content)
	}
	if format > Format {
		return fmt.Errorf("%w: %s is format %d and this mindlog reads up to %d; upgrade mindlog", ErrNewerFormat, dir, format, Format)
	}
	return nil
}
