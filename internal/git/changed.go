package git

import (
	"cmp"
	"context"
	"strings"
)

// File is a path that a commit added or changed. From is set if it was renamed.
type File struct{ Path, From string }

// Origin is the path that the file had before.
func (f File) Origin() string { return cmp.Or(f.From, f.Path) }

// Changed lists the files that differ between two revisions and are in the
// second. Without a first, it compares the second with its parent or with
// nothing. A revision that does not exist has no files.
func Changed(ctx context.Context, dir, from, to string) []File {
	args := []string{"diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-status", "-M", "--diff-filter=AMR"}
	if from != "" {
		args = append(args, from)
	}
	listing, _ := Output(ctx, dir, "", append(args, to, "--")...)
	var files []File
	for fields := strings.Split(listing, "\x00"); len(fields) > 2; {
		if strings.HasPrefix(fields[0], "R") {
			files, fields = append(files, File{Path: fields[2], From: fields[1]}), fields[3:]
		} else {
			files, fields = append(files, File{Path: fields[1]}), fields[2:]
		}
	}
	return files
}
