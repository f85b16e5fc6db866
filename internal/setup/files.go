package setup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/disk"
)

func readSettings(path string) ([]byte, error) { return conf.ReadFile(path, conf.MaxSize) }

// checkWritable honours a read-only mode, which a rename would get round.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// missingFolders lists the folders that a file lacks, innermost first.
func missingFolders(path string) []string {
	var missing []string
	for dir := filepath.Dir(disk.Target(path)); !wiring.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

// replaceFile gives a file new content if it still has the old.
func replaceFile(path string, old, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(disk.Target(path)), 0o755); err != nil {
		return err
	}
	return disk.Replace(path, old, content)
}
