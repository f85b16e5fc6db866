package query

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Outdated holds the files whose blame should be saved again.
func (s *Service) Outdated() *blame.Queue { return &s.traces.Outdated }

// TracedFiles lists the files with a history, in every project that is on this machine.
func (q *Query) TracedFiles(ctx context.Context) (files []string) {
	for _, root := range q.rootsOf(q.View.Projects()) {
		if !paths.IsFolder(root) {
			continue
		}
		checkout := q.checkout(root)
		for _, path := range pathsToTrace(ctx, checkout) {
			files = append(files, checkout.Absolute(path))
		}
	}
	return files
}

// FilesEditedAfter lists the files of each project's latest edits, back to a position of the log.
func (q *Query) FilesEditedAfter(position uint64) (files []string) {
	for _, id := range q.View.Projects() {
		for key, kind := range q.View.Keys(store.Range{Lines: []store.Line{store.ProjectLine(id)}, Backward: true}) {
			if key.Position() <= position {
				break
			}
			if kind != event.Edited {
				continue
			}

			record, _ := q.View.Record(key.Position()) // the view keeps its failures
			switch {
			case record.Edit == nil:
			case record.Author == "" && isFile(record.Edit.RealPath): // perhaps in a worktree
				files = append(files, record.Edit.RealPath)
			case q.root(id) != "":
				files = append(files, filepath.Join(q.root(id), record.Edit.Path))
			}
		}
	}
	return files
}

// SaveBlames brings the saved blames of some files up to date.
func (q *Query) SaveBlames(ctx context.Context, files []string) error {
	checkouts := map[string]blame.Checkout{}
	pathsIn := map[string][]string{}
	for _, file := range files {
		place := q.fileAt(file)
		if q.isTraceable(place) {
			scope := fmt.Sprint(place.Scope)
			checkouts[scope] = place.Checkout
			pathsIn[scope] = append(pathsIn[scope], place.Path)
		}
	}

	var errs []error
	for scope, checkout := range checkouts {
		errs = append(errs, q.traces.Save(ctx, checkout, pathsIn[scope], q.Redactor))
	}
	return errors.Join(errs...)
}
