package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
)

// foundFile is a file to import.
type foundFile struct {
	path string
	// given is the path, of those that the user gave, that led to it.
	given    string
	size     int64
	modified time.Time
}

// findFiles lists the files at or below paths, oldest first, so that a session
// is recorded before the forks that copy it.
func findFiles(paths []string, result *api.Imported) (files []foundFile, total int64) {
	report := func(path string, err error) {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		result.Skipped++
		result.Problems = append(result.Problems, api.Problem{File: path, Message: err.Error()})
	}
	add := func(path, given string) {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			report(path, err)
		case !info.Mode().IsRegular():
			report(path, errors.New("not a regular file"))
		default:
			files, total = append(files, foundFile{path, given, info.Size(), info.ModTime()}), total+info.Size()
		}
	}
	for _, given := range paths {
		if info, err := os.Stat(given); err != nil || !info.IsDir() {
			add(given, given)
			continue
		}
		// The separator makes the walk follow a link to the folder. Errors are reported one by one.
		_ = filepath.WalkDir(given+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if ext := strings.ToLower(filepath.Ext(path)); err != nil {
				report(path, err)
			} else if !entry.IsDir() && (ext == ".jsonl" || ext == ".json") {
				add(path, given)
			}
			return nil
		})
	}
	slices.SortStableFunc(files, func(a, b foundFile) int { return a.modified.Compare(b.modified) })
	return files, total
}
