package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/change"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// review finds who wrote the lines that a change adds and removes.
type review struct {
	*Query
	change   *change.Change
	checkout blame.Checkout
	progress bool
	// compared, if set, is given each file that differs and can be shown.
	compared func(comparedFile)

	attribution
	// edits has one event for each id, though each trace reads its own.
	edits map[string]*event.Event
}

// attribution is the costly part of a review, which its later pages share.
type attribution struct {
	counts         api.LineCounts
	changedFiles   int
	added, removed []part
	omitted        []api.OmittedFile
}

type changeKey struct{ root, path, base, tip string }

// part is adjacent lines of one edit.
type part struct {
	api.LineRange
	lines []string
	edit  *event.Event
	// moved means that the edit only put outside lines here.
	moved bool
}

const excluded event.Omission = "excluded"

func (r *review) attribute(ctx context.Context) error {
	type shrunk struct {
		path string
		diff change.Diff
	}
	var shrunken []shrunk
	r.edits = map[string]*event.Event{}
	arrived := map[string]bool{}
	tip := r.tracerAt(r.change.Tip)
	defer tip.Close()
	for i, file := range r.change.Files {
		if err := r.report(ctx, i, len(r.change.Files)+len(shrunken)); err != nil {
			return err
		}
		diff, err := r.diff(file)
		if err != nil {
			return err
		}
		if diff.Omitted != "" {
			r.omitted = append(r.omitted, api.OmittedFile{Path: file.Path, Why: diff.Omitted})
		}
		if diff.Omitted != "" || len(diff.Added)+len(diff.Removed) > 0 || file.Path != file.OldPath {
			r.changedFiles++
		}

		spans, err := spansOf(ctx, tip, file.Path, diff.New, diff.Added)
		if err != nil {
			return err
		}
		if r.compared != nil && diff.Omitted == "" && (len(diff.Hunks) > 0 || file.Path != file.OldPath) {
			r.compared(comparedFile{file, diff, spans})
		}
		for _, span := range spans {
			r.count(file.Path, span)
			for _, line := range span.Lines {
				arrived[text.Squeeze(line)] = true
			}
		}
		if len(diff.Removed) > 0 {
			diff.New = nil
			shrunken = append(shrunken, shrunk{file.OldPath, diff})
		}
	}

	tip.Close()
	base := r.tracerAt(r.change.Base)
	defer base.Close()
	for i, file := range shrunken {
		if err := r.report(ctx, len(r.change.Files)+i, len(r.change.Files)+len(shrunken)); err != nil {
			return err
		}
		spans, err := spansOf(ctx, base, file.path, file.diff.Old, file.diff.Removed)
		if err != nil {
			return err
		}
		for _, span := range spans {
			r.noteRemoved(file.path, span, arrived)
		}
	}
	return nil
}

// report tells a terminal how many files are done. One that lost lines is read twice.
func (r *review) report(ctx context.Context, done, total int) error {
	const every = 20
	if r.progress && done > 0 && done%every == 0 {
		return r.Send(api.Progress{Done: int64(done), Total: int64(total)})
	}
	return ctx.Err()
}

// diff compares a file's versions, and keeps nothing of one that the log would not hold.
func (r *review) diff(file change.File) (change.Diff, error) {
	diff, err := r.change.Diff(file)
	if err != nil || diff.Omitted == "" && len(diff.Added)+len(diff.Removed) == 0 {
		return diff, err
	}
	for _, path := range [...]string{file.Path, file.OldPath} {
		if r.excludes(blame.Place{Checkout: r.checkout, Path: path}) {
			return change.Diff{Omitted: excluded}, nil
		}
		_, omitted := r.Redactor.File(path, "")
		if omitted != "" {
			return change.Diff{Omitted: omitted}, nil
		}
	}
	return diff, nil
}

// tracerAt blames files as they were at a commit or, without one, are on disk.
func (r *review) tracerAt(commit git.Commit) *blame.VersionTracer {
	version := blame.Version{At: r.Now.AddDate(1, 0, 0)} // a colleague's clock may be ahead
	if commit.ID != "" {
		version.At = commit.Committed
		version.Commit = commit.ID
		version.Other = func(other string) ([]byte, bool) { return r.change.Read(commit, other) }
		version.Has = func(other string) bool { return r.change.Has(commit, other) }
	}
	return &blame.VersionTracer{Checkout: r.checkout, Redactor: r.Redactor, Version: version}
}

func spansOf(ctx context.Context, tracer *blame.VersionTracer, path string, content []byte, wanted []change.Lines) (spans []provenance.Span, _ error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	trace, err := tracer.Trace(ctx, path, content)
	if err != nil {
		return nil, err
	}

	for _, lines := range wanted {
		found, err := trace.Spans(lines.Start, lines.End)
		if err != nil {
			return nil, fmt.Errorf("blame %s: %w", path, err)
		}
		spans = append(spans, found...)
	}
	return spans, nil
}

func (r *review) partOf(path string, span provenance.Span) part {
	e := cmp.Or(span.Edit, span.MovedBy)
	if r.edits[e.ID] == nil {
		r.edits[e.ID] = e
	}
	return part{api.LineRange{Path: path, StartLine: span.Start, EndLine: span.End}, span.Lines, r.edits[e.ID], span.Edit == nil}
}

func (r *review) count(path string, span provenance.Span) {
	lines := span.End - span.Start + 1
	r.counts.Added += lines
	switch span.Kind {
	case provenance.Agent:
		r.counts.Agent += lines
		r.added = append(r.added, r.partOf(path, span))
	case provenance.Uncertain:
		r.counts.Uncertain += lines
	default:
		r.counts.Outside += lines
		if span.MovedBy != nil {
			r.added = append(r.added, r.partOf(path, span))
		}
	}
}

// noteRemoved keeps the runs of an agent's lines that say something, and that the change
// does not merely move.
func (r *review) noteRemoved(path string, span provenance.Span, arrived map[string]bool) {
	if span.Kind != provenance.Agent {
		return
	}
	hasWords := func(line string) bool { return strings.ContainsFunc(line, unicode.IsLetter) }
	for start := 0; start < len(span.Lines); start++ {
		end := start
		for end < len(span.Lines) && (!hasWords(span.Lines[end]) || !arrived[text.Squeeze(span.Lines[end])]) {
			end++
		}

		first := start + slices.IndexFunc(span.Lines[start:end], hasWords)
		last := end - 1
		for last > first && strings.TrimSpace(span.Lines[last]) == "" {
			last--
		}
		if first >= start {
			run := provenance.Span{Start: span.Start + first, End: span.Start + last, Lines: span.Lines[first : last+1], Origin: span.Origin}
			r.removed = append(r.removed, r.partOf(path, run))
		}
		start = end
	}
}
