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

func (r *record) trace(path string) (*File, error) {
	current := r.read(path)
	if current.err != nil {
		return nil, fmt.Errorf("path: %w", current.err)
	}

	file, err := provenance.Trace(r, path)
	if err != nil {
		return nil, fmt.Errorf("trace %s: %w", path, err)
	}
	return &File{File: file, Omitted: current.omitted}, nil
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

// orderAcrossClocks corrects the order of one file's edits, given by their times, where
// machines' clocks disagree: an edit goes behind the other machine's edit that
// made the version from which it started.
func orderAcrossClocks(edits []event.Event) []event.Event {
	const maxSkew = 48 * time.Hour
	if !slices.ContainsFunc(edits, func(e event.Event) bool { return e.Machine != edits[0].Machine }) {
		return edits
	}
	firstMade := map[string]int{}
	for i, e := range slices.Backward(edits) {
		firstMade[versionName(e.Edit.After)] = i
	}
	for i := 0; i < len(edits); i++ {
		start := versionName(edits[i].Edit.Before)
		maker := firstMade[start]
		if start != "" && maker > i && edits[maker].Machine != edits[i].Machine && edits[maker].At.Sub(edits[i].At) < maxSkew &&
			putOthersFirst(edits[i:maker+1]) {
			i = maker
		}
	}
	return edits
}

// putOthersFirst moves the edits of the first one's machine behind the rest, unless
// one of the rest builds on them, as a revert does.
func putOthersFirst(edits []event.Event) bool {
	var own, others []event.Event
	made := map[string]bool{}
	for _, e := range edits {
		if e.Machine == edits[0].Machine {
			own = append(own, e)
			made[versionName(e.Edit.After)] = true
			continue
		}
		start := versionName(e.Edit.Before)
		if start != "" && made[start] {
			return false
		}
		others = append(others, e)
	}
	copy(edits, append(others, own...))
	return true
}

// versionName is empty for a content that is unknown or empty.
func versionName(content *event.Blob) string {
	if content == nil || content.Empty() {
		return ""
	}
	return content.Address()
}
