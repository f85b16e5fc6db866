package blame

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

var errMissingContent = errors.New("a recorded version of the file is missing from the store")

// record is the provenance.Record of one checkout. Failures to read the store are
// kept by the view.
type record struct {
	// The checkout and the context are those of the question in hand: a record
	// outlasts it in the cache.
	Checkout
	ctx context.Context

	redactor *redact.Redactor
	// disk holds each file that has been looked at, and committed each answer of git.
	disk      map[string]*diskFile
	committed map[committedAt]*string
}

func newRecord(redactor *redact.Redactor) *record {
	return &record{redactor: redactor, disk: map[string]*diskFile{}, committed: map[committedAt]*string{}}
}

func (r *record) attach(ctx context.Context, checkout Checkout) {
	r.ctx = ctx
	r.Checkout = checkout
}

func (r *record) detach() {
	r.ctx = nil
	r.View = nil
}

func (r *record) trace(path string) (*File, error) {
	current := r.read(path)
	if current.err != nil {
		return nil, fmt.Errorf("path: %w", current.err)
	}

	file, err := provenance.Trace(r, path)
	if err != nil {
		return nil, fmt.Errorf("trace %s: %w", path, err)
	}
	return &File{File: file, Path: path, Omitted: current.omitted}, nil
}

func (r *record) Edits(path string) (edits []event.Event, _ error) {
	for e := range r.View.Events(r.EditsOf(path)) {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		at := slices.IndexFunc(r.Members, func(member project.Project) bool { return member.ID == e.Project })
		if e.Edit == nil || at < 0 {
			continue
		}
		e.Edit.Path = r.fromMember(r.Members[at], e.Edit.Path)
		e.Edit.From = r.fromMember(r.Members[at], e.Edit.From)
		edits = append(edits, e.Event)
	}
	return orderAcrossClocks(edits), nil
}

func (r *record) Text(blob event.Blob) (string, error) {
	if text := r.View.Text(blob); text != "" {
		return text, r.ctx.Err()
	}
	return "", errMissingContent
}

func (r *record) Sharing(lines []string) ([][]string, error) {
	return r.pathsShowing(lines), r.ctx.Err()
}

func (r *record) TurnStart(edit *event.Event) (time.Time, error) {
	return turns.NewReader(r.View).Start(edit), nil
}
