package query

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func (q *Query) checkout(dir string) blame.Checkout {
	return blame.Checkout{Scope: q.Catalog.Scope(dir), View: q.View}
}

// locateFile resolves a path argument. A relative path starts from the caller's
// project's root or, if nothing is known there, from the caller's folder; after "./"
// the order is the reverse.
func (q *Query) locateFile(argument string) (blame.Place, error) {
	const longest = 4096
	if strings.TrimSpace(argument) == "" || len(argument) > longest || strings.ContainsRune(argument, 0) {
		return blame.Place{}, api.Unknown("path", "give a file's path, from the project's root or absolute")
	}
	argument = paths.Here.Native(argument)
	if filepath.IsAbs(argument) || strings.HasPrefix(argument, "~/") {
		return q.fileAt(q.folder(argument)), nil
	}

	starts := slices.Compact([]string{q.Catalog.Scope(q.Caller.Dir).Root, q.Caller.Dir})
	if strings.HasPrefix(argument, "./") {
		slices.Reverse(starts)
	}
	for _, start := range starts {
		f := q.fileAt(filepath.Join(start, argument))
		if _, err := os.Lstat(f.Absolute(f.Path)); err == nil || f.Edited(f.Path) {
			return f, nil
		}
	}

	if q.Caller.AllProjects {
		roots := q.rootsWith(filepath.ToSlash(filepath.Clean(argument)))
		if len(roots) > 1 {
			return blame.Place{}, api.Unknown("path", "several projects have that file; give an absolute path in one of %q", roots)
		}
		starts = append(roots, starts...)
	}
	return q.fileAt(filepath.Join(starts[0], argument)), nil
}

func (q *Query) fileAt(absolute string) blame.Place {
	checkout := blame.Checkout{Scope: q.Catalog.ScopeOfFile(absolute), View: q.View}
	resolved := worktree.Locate(absolute).Path
	if path, ok := checkout.Rel(resolved); ok {
		return blame.Place{Checkout: checkout, Path: checkout.RecordedAs(paths.Here, path)}
	}
	return blame.Place{Checkout: checkout, Path: resolved}
}

// rootsWith lists the projects in which a path has been edited.
func (q *Query) rootsWith(path string) (roots []string) {
	for _, id := range q.View.Projects() {
		root := q.root(id)
		if root != "" && !slices.Contains(roots, root) && q.View.Any(store.Range{Lines: []store.Line{store.FileLine(id, path)}}) {
			roots = append(roots, root)
		}
	}
	return roots
}

// viewedFile is locateFile for a path that comes from a URL. It admits only a file
// inside the project, with a recorded edit, that no link leads away from and that the
// settings do not exclude.
func (q *Query) viewedFile(arguments api.FileArgs) (blame.Place, error) {
	refuse := func(why string) error { return api.Errorf(api.NotFound, "%.200q %s", arguments.Path, why) }
	checkout := q.checkout(q.folder(arguments.Root))
	if !filepath.IsLocal(arguments.Path) || !checkout.Edited(arguments.Path) {
		return blame.Place{}, refuse("has no recorded edit in this project, and the viewer shows no other files")
	}

	absolute := filepath.Join(worktree.Locate(checkout.Root).Path, arguments.Path)
	if !paths.Here.Same(worktree.Locate(absolute).Path, absolute) {
		return blame.Place{}, refuse("now leads through a symbolic link, which the viewer does not follow")
	}
	f := q.fileAt(absolute)
	if q.excludes(f) {
		return blame.Place{}, refuse("is excluded by the settings")
	}
	return f, nil
}

func (q *Query) excludes(f blame.Place) bool {
	probe := event.Event{Kind: event.Edited, Edit: &event.Edit{Path: f.Path, RealPath: f.Absolute(f.Path)}}
	return q.Settings.Excludes(&probe, f.Root)
}

// withTrace gives the answer that a function makes of the trace of the question's file.
func withTrace[R any](ctx context.Context, q *Query, answer func(*blame.File) (R, error)) (result R, err error) {
	place, err := q.File()
	if err != nil {
		return result, err
	}
	err = q.traces.With(ctx, place, q.Redactor, func(trace *blame.File) (err error) {
		result, err = answer(trace)
		return err
	})
	return result, err
}

// linesNotice says what limits an answer about a file's lines.
func (q *Query) linesNotice(trace *blame.File) string {
	last := trace.LastEdit()
	switch {
	case trace.Omitted != "":
		return fmt.Sprintf("The content of %s is not recorded (%s), so its lines cannot be traced; its history lists the edits.", trace.Path, trace.Omitted)
	case q.excludes(trace.Place) || last == nil && !trace.Exists():
		return q.historyNotice(trace)
	case trace.Exists() && last == nil:
		return q.elsewhereNotice(trace)
	case trace.Exists():
		return ""
	case last.Edit.From == trace.Path:
		return fmt.Sprintf("%s was renamed to %s; line numbers are those that it had then.", trace.Path, last.Edit.Path)
	case len(trace.Lines()) > 0:
		return fmt.Sprintf("%s is not on disk; line numbers are those of its last recorded version.", trace.Path)
	}
	return fmt.Sprintf("%s is not on disk, and is known only from patches, so it has no line numbers.", trace.Path) + q.askByText()
}

// askByText is the advice that ends a notice of a file without line numbers.
func (q *Query) askByText() string {
	if q.Caller.Budget > 0 { // only tools have one
		return " Call why_line with text, or file_history."
	}
	return " Use mindlog why with --text, or mindlog history."
}

// elsewhereNotice names a folder whose sessions may be of this project, though none proves it.
func (q *Query) elsewhereNotice(trace *blame.File) string {
	for _, stray := range q.Catalog.Strays() {
		if trace.IsShownIn(stray) {
			return fmt.Sprintf("Sessions in %s, which this machine does not have, edited a file like this one. If that is this project, run: mindlog import --map %s",
				stray.Root, shell.Quote(stray.Root+"="+trace.Root))
		}
	}
	return ""
}

func (q *Query) historyNotice(trace *blame.File) string {
	switch {
	case q.excludes(trace.Place):
		return fmt.Sprintf("The settings exclude %s from recording.", trace.Path)
	case trace.LastEdit() != nil:
		return ""
	case trace.Exists():
		return strings.TrimSpace(fmt.Sprintf("No agent edit of %s is recorded. %s", trace.Path, q.elsewhereNotice(trace)))
	}

	notice := fmt.Sprintf("Nothing recorded: there is no file %s in %s, and no edit of one.", trace.Path, trace.Root)
	like := trace.PathsLike(trace.Path)
	if len(like) > 0 {
		notice += " Did you mean " + strings.Join(like, " or ") + "?"
	}
	return notice
}
