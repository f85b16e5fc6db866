package git

import (
	"context"
	"strconv"
	"strings"
)

// IndexEntry is a tracked file, with the size and time that it had on disk when
// git last found it equal to Blob.
type IndexEntry struct {
	Path, Blob string
	// Size is cut to 32 bits. Modified is in nanoseconds since 1970.
	Size, Modified int64
}

// Index lists the tracked files of the checkout at dir, sorted by path. Unlike
// git status, it runs none of the repository's filters.
func Index(ctx context.Context, dir string) ([]IndexEntry, error) {
	listing, err := Output(ctx, dir, "", "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	return parseIndex(listing), nil
}

// parseIndex reads records of "MODE BLOB STAGE\tPATH\0" and indented lines of
// details. Git does not promise those details; without them an entry matches no
// file, which costs only memory.
func parseIndex(listing string) []IndexEntry {
	var entries []IndexEntry
	for {
		head, rest, ok := strings.Cut(listing, "\x00")
		if !ok {
			return entries
		}
		entry := IndexEntry{Size: -1}
		head, entry.Path, _ = strings.Cut(head, "\t")
		if _, staged, _ := strings.Cut(head, " "); strings.HasSuffix(staged, " 0") {
			entry.Blob = strings.TrimSuffix(staged, " 0")
		}
		for strings.HasPrefix(rest, " ") {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			line, _, _ = strings.Cut(line, "\t")
			switch key, value, _ := strings.Cut(line, ": "); key {
			case "  mtime":
				seconds, nanoseconds, _ := strings.Cut(value, ":")
				entry.Modified = number(seconds)*1e9 + number(nanoseconds)
			case "  size":
				entry.Size = number(value)
			}
		}
		entries, listing = append(entries, entry), rest
	}
}

func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return -1
	}
	return n
}
