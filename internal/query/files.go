package query

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
)

// locateFile resolves a path argument to a project and a path from its root. A
// relative path starts from the caller's project's root or, if nothing is known
// there, from the caller's folder; after "./" the order is the reverse.
func (q *Query) locateFile(argument string) (project.Scope, string, error) {
	const longest = 4096
	if strings.TrimSpace(argument) == "" || len(argument) > longest || strings.ContainsRune(argument, 0) {
		return project.Scope{}, "", api.Unknown("path", "give a file's path, from the project's root or absolute")
	}
	if filepath.IsAbs(argument) || strings.HasPrefix(argument, "~/") {
		scope, path := q.fileAt(q.folder(argument))
		return scope, path, nil
	}
	starts := []string{q.Catalog.Scope(q.Caller.Dir).Root, q.Caller.Dir}
	if strings.HasPrefix(argument, "./") {
		slices.Reverse(starts)
	}
	for _, start := range slices.Compact(slices.Clone(starts)) {
		if scope, path := q.fileAt(filepath.Join(start, argument)); q.isKnown(scope, path) {
			return scope, path, nil
		}
	}
	if q.Caller.AllProjects {
		switch roots := q.rootsWith(filepath.ToSlash(filepath.Clean(argument))); len(roots) {
		case 0:
		case 1:
			starts = roots
		default:
			return project.Scope{}, "", api.Unknown("path", "several projects have that file; give an absolute path in one of %q", roots)
		}
	}
	scope, path := q.fileAt(filepath.Join(starts[0], argument))
	return scope, path, nil
}

func (q *Query) fileAt(absolute string) (project.Scope, string) {
	scope, resolved := q.Catalog.ScopeOfFile(absolute), worktree.Locate(absolute).Path
	if path, ok := scope.Rel(resolved); ok {
		return scope, path
	}
	return scope, resolved
}

func (q *Query) isKnown(scope project.Scope, path string) bool {
	record := projectRecord{scope: scope}
	_, err := os.Lstat(record.absolute(path))
	return err == nil || q.anyEventIn(record.linesOf(path))
}

// rootsWith lists the projects in which a path has been edited.
func (q *Query) rootsWith(path string) (roots []string) {
	for _, id := range q.View.Projects() {
		if root := q.root(id); root != "" && !slices.Contains(roots, root) && q.anyEventIn([]store.Line{store.FileLine(id, path)}) {
			roots = append(roots, root)
		}
	}
	return roots
}

// pathsLike lists a few edited paths with the same file name, in any case. Those that
// end in the whole of path hide the others.
func (r *projectRecord) pathsLike(path string) []string {
	const few = 5
	var byName, byEnd []string
	for _, member := range r.scope.Members {
		for _, recorded := range r.q.View.Paths(member.ID) {
			switch other := r.fromMember(member, recorded); {
			case strings.HasSuffix(other, "/"+path):
				byEnd = append(byEnd, other)
			case strings.EqualFold(filepath.Base(other), filepath.Base(path)):
				byName = append(byName, other)
			}
		}
	}
	if len(byEnd) > 0 {
		byName = byEnd
	}
	slices.Sort(byName)
	byName = slices.DeleteFunc(slices.Compact(byName), func(other string) bool { return !r.q.anyEventIn(r.linesOf(other)) })
	return byName[:min(len(byName), few)]
}

// EditedFiles lists the paths that agents have edited in a project, or in all,
// the latest edited first.
func (q *Query) EditedFiles(projectArgument string) ([]api.EditedFile, error) {
	ids, all, err := q.projects(projectArgument)
	if err != nil {
		return nil, err
	}
	folders := []string{q.folder(projectArgument)}
	if all {
		folders = nil
		for _, id := range ids {
			if root := q.root(id); root != "" {
				folders = append(folders, root)
			}
		}
		slices.Sort(folders)
	}
	var files []api.EditedFile
	listed := map[string]bool{}
	for _, dir := range slices.Compact(folders) {
		record := projectRecord{scope: q.Catalog.Scope(dir)}
		for _, member := range record.scope.Members {
			for _, recorded := range q.View.Paths(member.ID) {
				path := record.fromMember(member, recorded)
				if absolute := record.absolute(path); !listed[absolute] {
					listed[absolute], files = true, append(files, q.editedFile(&record, path))
				}
			}
		}
	}
	files = slices.DeleteFunc(files, func(file api.EditedFile) bool { return file.Edits == 0 })
	slices.SortFunc(files, func(a, b api.EditedFile) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Path, b.Path)) })
	return files, nil
}

func (q *Query) editedFile(record *projectRecord, path string) api.EditedFile {
	_, err := os.Stat(record.absolute(path))
	file := api.EditedFile{Root: record.scope.Root, Path: path, Gone: err != nil}
	for key := range q.View.Keys(store.Range{Lines: record.linesOf(path)}) {
		file.Edits, file.Last = file.Edits+1, key.At()
	}
	return file
}
