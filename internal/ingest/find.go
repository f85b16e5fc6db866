package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/backup"
	"github.com/mindlog/mindlog/internal/jsonl"
	"github.com/mindlog/mindlog/internal/paths"
)

// foundFile is a file to import.
type foundFile struct {
	path string
	// given is the path, of those that the user gave, that led to it.
	given    string
	size     int64
	modified time.Time
}

// findFiles lists the files at or below paths, links followed, oldest first, so that a session
// is recorded before the forks that copy it.
func (r *importRun) findFiles(givenPaths []string) (files []foundFile, total int64) {
	report := func(path string, err error) {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		r.skip(path, 0, err)
	}
	add := func(path, given string) {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			report(path, err)
		case !info.Mode().IsRegular():
			report(path, errors.New("not a regular file"))
		default:
			files = append(files, foundFile{path, given, info.Size(), info.ModTime()})
			total += info.Size()
		}
	}
	// walked holds real paths, so that no link leads into a loop or to a folder twice.
	var walked map[string]bool
	var walk func(dir, given string)
	walk = func(dir, given string) {
		target, err := filepath.EvalSymlinks(dir)
		if err != nil || walked[target] {
			return
		}
		walked[target] = true

		entries, err := os.ReadDir(dir)
		if err != nil {
			report(dir, err)
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			switch {
			case entry.IsDir(), !entry.Type().IsRegular() && isFolderApart(path, target):
				walk(path, given)
			case archiveSource{}.Claims(path) || claimant(path, r.in.hosts...) != nil:
				add(path, given)
			}
		}
	}
	for _, given := range givenPaths {
		walked = map[string]bool{}
		if paths.IsFolder(given) {
			walk(given, given)
		} else {
			add(given, given)
		}
	}
	slices.SortStableFunc(files, func(a, b foundFile) int { return a.modified.Compare(b.modified) })
	return files, total
}

// isFolderApart reports whether a link leads to a folder other than one above it,
// which would draw in all that is beside the transcripts.
func isFolderApart(link, realParent string) bool {
	return paths.IsFolder(link) && !paths.Holds(paths.Real(link), realParent)
}

func (in *Ingester) hostNamed(name string) capture.Host {
	at := slices.IndexFunc(in.hosts, func(host capture.Host) bool { return host.Name() == name })
	if at < 0 {
		return nil
	}
	return in.hosts[at]
}

// claimant returns the first of some hosts that reads a file itself, or nil.
func claimant(path string, hosts ...capture.Host) capture.Source {
	for _, host := range hosts {
		if source, ok := host.(capture.Source); ok && source.Claims(path) {
			return source
		}
	}
	return nil
}

// identify says what reads a file, if anything does. One that no host claims is
// read until a record gives its format away.
func (in *Ingester) identify(found foundFile) (source capture.Source, isBackup bool, err error) {
	if source = claimant(found.path, in.hosts...); source != nil {
		return source, false, nil
	}
	file, err := os.Open(found.path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()

	const maxRecords, maxBytes = 2000, 32 << 20
	scanner := jsonl.NewScanner(file, jsonl.Cursor{}, found.size)
	if isCompressed(found.path) {
		scanner = scanCompressed(file)
	}
	var records, size int
	for record := range scanner.Records {
		if backup.Recognize(record.JSON) {
			return nil, true, nil
		}
		for _, host := range in.hosts {
			if archive, ok := host.(capture.Archive); ok && record.Damage == nil && archive.Recognize(record.JSON) {
				return archiveSource{archive}, false, nil
			}
		}
		records++
		size += len(record.JSON)
		if records == maxRecords || size >= maxBytes {
			break
		}
	}
	return nil, false, scanner.Err()
}
