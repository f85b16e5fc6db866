package blame

import (
	"cmp"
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
	// The checkout, the context and the two readers are those of the question in hand: a
	// record outlasts it in the cache.
	Checkout
	ctx     context.Context
	search  lineSearches
	commits *commits

	redactor *redact.Redactor
	// traced is the latest trace, whose work the next one reuses.
	traced *provenance.File
	// loaded counts the bytes of the files and edits that were read.
	loaded int
	// version is set if the question is about the past.
	version *Version
	// committed holds the text of each of git's blobs.
	committed map[string]string

	// These hold, by path, what has been read or worked out.
	sizes         map[string]int64
	files         map[string]*diskFile
	edits         map[string][]event.Event
	editsHashes   map[string]uint64
	recollections map[string]*recollection
}

var _ provenance.Index = (*record)(nil)

func newRecord(redactor *redact.Redactor) *record {
	return &record{
		redactor:      redactor,
		committed:     map[string]string{},
		sizes:         map[string]int64{},
		files:         map[string]*diskFile{},
		edits:         map[string][]event.Event{},
		editsHashes:   map[string]uint64{},
		recollections: map[string]*recollection{},
	}
}

func (r *record) enter(ctx context.Context, checkout Checkout) {
	r.ctx = ctx
	r.Checkout = checkout
	r.search = checkout.searchLines()
	r.commits = newCommits(ctx, checkout.Root)
}

// leave lets go of the question's view, and ends its git process.
func (r *record) leave() {
	r.View = nil
	r.search = nil
	r.commits.rest()
	r.commits.cancel()
}

// editsVersion changes when a project gains an edit, or any is forgotten.
type editsVersion struct {
	last  uint64
	total int
}

func (r *record) editsVersion() editsVersion {
	version := editsVersion{total: r.View.Totals().Edits}
	for _, member := range r.search {
		version.last = max(version.last, min(member.LastEdit, r.View.Head()))
	}
	return version
}

func (r *record) trace(place Place) (*File, error) {
	path := place.Path
	current := r.read(path)
	if current.err != nil {
		return nil, fmt.Errorf("path: %w", current.err)
	}

	var file *provenance.File
	var err error
	if r.traced == nil {
		file, err = provenance.Open(r, path)
	} else {
		file, err = r.traced.Open(path)
	}
	if err != nil {
		return nil, fmt.Errorf("trace %s: %w", path, err)
	}
	r.traced = file
	return &File{File: file, Place: place, Omitted: current.omitted, record: r}, nil
}

func (r *record) Edits(path string) ([]event.Event, error) {
	edits, known := r.edits[path]
	if known {
		return edits, nil
	}
	records, err := editsIn(r.View, r.EditsOf(path).Lines)
	if err = cmp.Or(err, r.ctx.Err()); err != nil {
		return nil, err
	}

	for _, e := range records {
		at := slices.IndexFunc(r.Members, func(member project.Project) bool { return member.ID == e.Project })
		if e.Edit == nil || at < 0 || r.version != nil && r.version.precedes(&e.Event) {
			continue
		}
		e.Edit.Path = r.fromMember(r.Members[at], e.Edit.Path)
		e.Edit.From = r.fromMember(r.Members[at], e.Edit.From)
		edits = append(edits, e.Event)
		r.loaded += e.Size()
	}
	r.edits[path] = orderAcrossClocks(edits)
	return r.edits[path], nil
}

func (r *record) Text(blob event.Blob) (string, error) {
	if text := r.View.Text(blob); text != "" {
		return text, r.ctx.Err()
	}
	return "", errMissingContent
}

func (r *record) Sharing(lines []string) ([][]string, error) {
	found := make([][]string, len(lines))
	for i, line := range lines {
		found[i] = r.search.pathsShowing(line)
	}
	return found, r.ctx.Err()
}

func (r *record) MayHaveRemoved(path, line string) (may bool) {
	r.search.each(line, func(other string, removed bool) { may = may || removed && other == path })
	return may
}

func (r *record) TurnStart(edit *event.Event) (time.Time, error) {
	return turns.NewReader(r.View).Start(edit), nil
}

// orderAcrossClocks corrects the order of one file's edits, given by their times, where
// machines' clocks disagree or one has stepped back: an edit goes behind the edit that
// made the version from which it started, if that was timed by another clock.
func orderAcrossClocks(edits []event.Event) []event.Event {
	const maxSkew = 48 * time.Hour
	oneMachine := !slices.ContainsFunc(edits, func(e event.Event) bool { return e.Machine != edits[0].Machine })
	if oneMachine && slices.IsSortedFunc(edits, func(a, b event.Event) int { return cmp.Compare(a.Order, b.Order) }) {
		return edits
	}
	firstMade := map[string]int{}
	for i, e := range slices.Backward(edits) {
		firstMade[versionName(e.Edit.After)] = i
	}
	for i := 0; i < len(edits); i++ {
		start := versionName(edits[i].Edit.Before)
		maker := firstMade[start]
		if start != "" && maker > i && onOtherClock(&edits[maker], &edits[i]) && edits[maker].At.Sub(edits[i].At) < maxSkew &&
			putOthersFirst(edits[i:maker+1]) {
			i = maker
		}
	}
	return edits
}

// onOtherClock reports whether an edit with a later time was timed by another machine or,
// since hooks reported it first, by this one before its clock stepped back.
func onOtherClock(later, e *event.Event) bool {
	return later.Machine != e.Machine || later.View&e.View&event.FromHook != 0 && later.Order < e.Order
}

// putOthersFirst moves the edits of the first one's clock behind the rest, unless
// one of the rest builds on them, as a revert does.
func putOthersFirst(edits []event.Event) bool {
	var own, others []event.Event
	made := map[string]bool{}
	for _, e := range edits {
		if !onOtherClock(&e, &edits[0]) {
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
