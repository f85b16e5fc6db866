package change

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// Commits gives, by number, the commit that brought each of the wanted lines of a file
// as it is on disk. A line that HEAD lacks has none. If ctx ends first, it gives those
// that git had found by then.
func Commits(ctx context.Context, root, path string, lines []string, wanted []Lines) map[int]git.Commit {
	objects := git.NewObjects(ctx, root)
	defer objects.Close()

	// Git would pass the file on disk through the repository's filters, so HEAD's is blamed.
	committed, _ := event.FileText(objects.Blob("HEAD:./" + path).Content)
	onDisk := unchanged(committed, lines, wanted)
	if len(onDisk) == 0 {
		return nil
	}
	var runs []Lines
	for _, line := range slices.Sorted(maps.Keys(onDisk)) {
		runs = extend(runs, line)
	}
	args := []string{"blame", "--incremental", "--no-textconv"}
	for _, run := range runs {
		args = append(args, fmt.Sprintf("-L%d,%d", run.Start, run.End))
	}
	output, _ := git.Output(ctx, root, "", append(args, "HEAD", "--", path)...) // what it printed is right even so

	commits := map[int]git.Commit{}
	for line, commit := range parseBlame(output) {
		commits[onDisk[line]] = commit
	}
	return commits
}

// unchanged maps the committed lines that are among the wanted ones to their numbers on disk.
func unchanged(committed string, lines []string, wanted []Lines) map[int]int {
	added, removed := changedLines(provenance.Diff(committed, strings.Join(lines, "\n")+"\n"))
	count := len(provenance.Lines(committed))
	onDisk := map[int]int{}
	for old, now := 1, 1; old <= count && now <= len(lines); {
		switch {
		case len(removed) > 0 && removed[0].Start == old:
			old = removed[0].End + 1
			removed = removed[1:]
		case len(added) > 0 && added[0].Start == now:
			now = added[0].End + 1
			added = added[1:]
		default:
			if slices.ContainsFunc(wanted, func(run Lines) bool { return run.Start <= now && now <= run.End }) {
				onDisk[old] = now
			}
			old++
			now++
		}
	}
	return onDisk
}

// parseBlame reads entries of "COMMIT SOURCE LINE COUNT", the commit's fields the first
// time that it is named, and a closing "filename".
func parseBlame(output string) map[int]git.Commit {
	byLine := map[int]git.Commit{}
	byID := map[string]git.Commit{}
	var commit git.Commit
	var source, start, count int
	for line := range strings.Lines(output) {
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case commit.ID == "":
			commit = byID[field]
			commit.ID = field
			_, _ = fmt.Sscan(value, &source, &start, &count) // a cut entry is never closed
		case field == "author":
			commit.Author = value
		case field == "author-time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			commit.Authored = time.Unix(seconds, 0).UTC()
		case field == "summary":
			commit.Subject = value
		case field == "filename":
			byID[commit.ID] = commit
			for n := range count {
				byLine[start+n] = commit
			}
			commit = git.Commit{}
		}
	}
	return byLine
}
