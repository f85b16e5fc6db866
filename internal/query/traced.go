package query

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// keptFiles is how many traces are kept for later questions.
const keptFiles = 8

// blameCache keeps what makes a later question about a file quick. Its lock is
// held while a trace is in use.
type blameCache struct {
	mu sync.Mutex
	// files are the least recently used first.
	files []*tracedFile
}

func (c *blameCache) rest() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files = nil
}

// tracedFile is a file's provenance, and what it was worked out from.
type tracedFile struct {
	*provenance.File
	path     string
	omitted  event.Omission
	excluded bool

	record   *projectRecord
	edits    editsVersion
	redactor *redact.Redactor
}

// editsVersion changes when a project gains an edit, or any is forgotten.
type editsVersion struct {
	last  uint64
	total int
}

func versionOf(view *store.View, scope project.Scope) editsVersion {
	version := editsVersion{total: view.Totals().Edits}
	for _, member := range scope.Members {
		version.last = max(version.last, view.LastEdit(member.ID))
	}
	return version
}

// withFile calls use with the trace of the file that a path argument names.
func (q *Query) withFile(argument string, use func(*tracedFile) error) error {
	scope, path, err := q.locateFile(argument)
	if err != nil {
		return err
	}
	cache := &q.blame
	cache.mu.Lock()
	defer cache.mu.Unlock()
	f, version := cache.take(scope, path), versionOf(q.View, scope)
	if f == nil || f.edits != version || f.redactor != q.Redactor || !f.record.diskUnchanged() {
		if f, err = q.trace(scope, path, version); err != nil {
			return err
		}
	}
	f.record.q = q
	defer func() { f.record.q = nil }()
	if err = use(f); err == nil {
		cache.files = append(slices.Delete(cache.files, 0, max(0, len(cache.files)+1-keptFiles)), f)
	}
	return err
}

func (c *blameCache) take(scope project.Scope, path string) *tracedFile {
	for i, f := range c.files {
		if f.path == path && f.record.scope.Root == scope.Root && slices.Equal(f.record.scope.Members, scope.Members) {
			c.files = slices.Delete(c.files, i, i+1)
			return f
		}
	}
	return nil
}

func (q *Query) trace(scope project.Scope, path string, version editsVersion) (*tracedFile, error) {
	record := newProjectRecord(q, scope)
	current := record.read(path)
	if current.err != nil {
		return nil, fmt.Errorf("path: %w", current.err)
	}
	file, err := provenance.Trace(record, path)
	probe := event.Event{Kind: event.Edited, Edit: &event.Edit{Path: path, RealPath: record.absolute(path)}}
	return &tracedFile{File: file, path: path, omitted: current.omitted, excluded: q.Settings.Excludes(&probe, scope.Root),
		record: record, edits: version, redactor: q.Redactor}, err
}

// notice says what limits an answer about the file's lines.
func (f *tracedFile) notice() string {
	switch {
	case f.omitted != "":
		return fmt.Sprintf("The content of %s is not recorded (%s), so its lines cannot be traced; its history lists the edits.", f.path, f.omitted)
	case f.excluded || f.LastEdit() == nil && !f.Exists():
		return f.historyNotice()
	case f.Exists():
		return ""
	case f.LastEdit().Edit.From == f.path:
		return fmt.Sprintf("%s was renamed to %s; line numbers are those that it had then.", f.path, f.LastEdit().Edit.Path)
	case len(f.Lines()) == 0:
		return fmt.Sprintf("%s is not on disk, and is known only from patches, so it has no line numbers. %s", f.path, f.askByText())
	}
	return fmt.Sprintf("%s is not on disk; line numbers are those of its last recorded version.", f.path)
}

func (f *tracedFile) historyNotice() string {
	switch {
	case f.excluded:
		return fmt.Sprintf("The settings exclude %s from recording.", f.path)
	case f.LastEdit() != nil:
		return ""
	case f.Exists():
		return fmt.Sprintf("No agent edit of %s is recorded.", f.path)
	}
	notice := fmt.Sprintf("Nothing recorded: there is no file %s in %s, and no edit of one.", f.path, f.record.scope.Root)
	if paths := f.record.pathsLike(f.path); len(paths) > 0 {
		notice += " Did you mean " + strings.Join(paths, " or ") + "?"
	}
	return notice
}

// askByText names the questions that need no line numbers. Only tools have a budget.
func (f *tracedFile) askByText() string {
	if f.record.q.Caller.Budget > 0 {
		return "Call why_line with text, or file_history."
	}
	return "Use mindlog why with --text, or mindlog history."
}

// unreadSpan answers for lines of a file whose content is never recorded.
func (f *tracedFile) unreadSpan(start, end int) provenance.Span {
	span := provenance.Span{Start: start, End: end, Origin: provenance.Origin{Kind: provenance.Outside}}
	if last := f.LastEdit(); last != nil {
		span.Origin = provenance.Origin{Kind: provenance.Uncertain, Candidate: last}
	}
	return span
}
