package provenance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// detail is how much of an edit the host reports.
type detail string

const (
	wholeFiles      detail = "whole files"
	numberedHunks   detail = "numbered hunks"
	unnumberedHunks detail = "unnumbered hunks"
)

// story is a project in memory, in which agents and a person take turns. An
// agent's edit has a name, which is what its lines are expected to show.
type story struct {
	testing.TB
	detail  detail
	files   map[string]string
	written map[string]time.Time
	log     []event.Event
	now     time.Time
	session string
	turns   map[string]time.Time
	turn    time.Time
	// shown holds the paths that the first indexed edits show each line in.
	shown   map[uint32][]string
	indexed int
}

func newStory(t testing.TB, detail detail, files map[string]string) *story {
	s := &story{TB: t, detail: detail, files: map[string]string{}, written: map[string]time.Time{}, turns: map[string]time.Time{},
		shown: map[uint32][]string{}, now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), session: "first"}
	for path, text := range files {
		s.save(path, text)
	}
	s.newTurn()
	return s
}

// tell plays a story once for each detail, which must not change the answers.
func tell(t *testing.T, files map[string]string, play func(*story)) {
	for _, detail := range []detail{wholeFiles, numberedHunks, unnumberedHunks} {
		t.Run(string(detail), func(t *testing.T) { play(newStory(t, detail, files)) })
	}
}

func (s *story) tick() time.Time {
	s.now = s.now.Add(time.Minute)
	return s.now
}

func (s *story) newTurn() { s.turn = s.tick() }

func (s *story) save(path, text string) { s.files[path], s.written[path] = text, s.tick() }

func (s *story) replaced(path, old, replacement string) string {
	s.Helper()
	if n := strings.Count(s.files[path], old); n != 1 {
		s.Fatalf("%q occurs %d times in %s", old, n, path)
	}
	return strings.Replace(s.files[path], old, replacement, 1)
}

func (s *story) personEdits(path, old, replacement string) {
	s.Helper()
	s.save(path, s.replaced(path, old, replacement))
}

func (s *story) personRenames(from, to string) {
	s.files[to], s.written[to] = s.files[from], s.written[from]
	delete(s.files, from)
}

// commit returns a function that checks the present files out again.
func (s *story) commit() (checkout func()) {
	files := maps.Clone(s.files)
	return func() {
		maps.DeleteFunc(s.files, func(path, _ string) bool { _, kept := files[path]; return !kept })
		for path, text := range files {
			if s.files[path] != text {
				s.save(path, text)
			}
		}
	}
}

func (s *story) record(name string, edit event.Edit) {
	id := fmt.Sprint(len(s.log))
	s.turns[id] = s.turn
	s.log = append(s.log, event.Event{ID: id, Kind: event.Edited, At: s.tick(), Session: s.session, Call: name, Edit: &edit})
}

func (s *story) agentEdits(name, path, old, replacement string) {
	s.Helper()
	s.agentWrites(name, path, s.replaced(path, old, replacement))
}

func (s *story) agentWrites(name, path, text string) {
	before, existed := s.files[path]
	s.save(path, text)
	edit := event.Edit{Op: event.Modify, Path: path, Before: &event.Blob{Text: before}, After: &event.Blob{Text: text}}
	switch {
	case !existed:
		edit.Op = event.Create
	case before == "" || text == "":
	case s.detail == wholeFiles:
		edit.Hunks = provenance.Diff(before, text)
	default:
		edit.Before, edit.After = nil, nil
		if edit.Hunks = s.hostHunks(before, text); edit.Hunks == nil {
			return
		}
	}
	s.record(name, edit)
}

// hostHunks turns tabs into spaces, as hosts do.
func (s *story) hostHunks(before, after string) []event.Hunk {
	hunks := provenance.Diff(strings.ReplaceAll(before, "\t", "  "), strings.ReplaceAll(after, "\t", "  "))
	for i := range hunks {
		if s.detail == unnumberedHunks {
			hunks[i].OldStart, hunks[i].NewStart = 0, 0
		}
	}
	return hunks
}

func (s *story) agentRenames(name, from, to string) {
	content := &event.Blob{Text: s.files[from]}
	if s.detail != wholeFiles {
		content = nil
	}
	s.personRenames(from, to)
	s.record(name, event.Edit{Op: event.Rename, From: from, Path: to, Before: content, After: content})
}

func (s *story) agentDeletes(name, path string) {
	s.record(name, event.Edit{Op: event.Delete, Path: path, Before: &event.Blob{Text: s.files[path]}, After: &event.Blob{}})
	delete(s.files, path)
}

func (s *story) Edits(path string) ([]event.Event, error) {
	return slices.DeleteFunc(slices.Clone(s.log), func(e event.Event) bool { return e.Edit.Path != path && e.Edit.From != path }), nil
}

func (s *story) Text(blob event.Blob) (string, error) { return blob.Text, nil }

func (s *story) TurnStart(e *event.Event) (time.Time, error) { return s.turns[e.ID], nil }

func (s *story) Current(path string) (string, bool) {
	text, exists := s.files[path]
	return text, exists
}

func (s *story) Earlier(path string, e *event.Event) (string, bool) {
	text, exists := s.files[path]
	return text, exists && s.written[path].Before(s.turns[e.ID])
}

func (s *story) Sharing(lines []string) ([][]string, error) {
	for ; s.indexed < len(s.log); s.indexed++ {
		edit := s.log[s.indexed].Edit
		var shown []string
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				shown = append(shown, line[min(1, len(line)):])
			}
		}
		if shown == nil && edit.Before != nil && edit.After != nil {
			shown = provenance.Lines(edit.Before.Text + edit.After.Text)
		}
		for _, line := range shown {
			if fingerprint, ok := provenance.Fingerprint(line); ok && !slices.Contains(s.shown[fingerprint], edit.Path) {
				s.shown[fingerprint] = append(s.shown[fingerprint], edit.Path)
			}
		}
	}

	found := make([][]string, len(lines))
	for i, line := range lines {
		fingerprint, _ := provenance.Fingerprint(line)
		found[i] = s.shown[fingerprint]
	}
	return found, nil
}

func (s *story) trace(path string) *provenance.File {
	s.Helper()
	file, err := provenance.Trace(s, path)
	if err != nil {
		s.Fatal(err)
	}
	return file
}

// label is an edit's name, "-" for outside or "?" for uncertain.
func label(origin provenance.Origin) string {
	switch origin.Kind {
	case provenance.Agent:
		return origin.Edit.Call
	case provenance.Outside:
		return "-"
	default:
		return "?"
	}
}

func (s *story) origins(path string) (origins []provenance.Origin) {
	s.Helper()
	file := s.trace(path)
	spans, err := file.Spans(1, len(file.Lines()))
	if err != nil {
		s.Fatal(err)
	}
	for _, span := range spans {
		origins = append(origins, slices.Repeat([]provenance.Origin{span.Origin}, len(span.Lines))...)
	}

	// A question about one line, which looks less far, must get the same answer.
	for n := 1; n <= len(origins); n += 1 + len(origins)/4 {
		file, _ := provenance.Open(s, path)
		if spans, err := file.Spans(n, n); err != nil || label(spans[0].Origin) != label(origins[n-1]) {
			s.Errorf("%s:%d alone gives %v, %v, and not %s", path, n, spans, err, label(origins[n-1]))
		}
	}
	return origins
}

// expect checks a file against rows of "label | line". Blank lines are left out,
// and so is indentation.
func (s *story) expect(path, rows string) {
	s.Helper()
	var got, want []string
	lines := s.trace(path).Lines()
	for i, origin := range s.origins(path) {
		if text := strings.TrimSpace(lines[i]); text != "" {
			got = append(got, fmt.Sprintf("%-8s| %s", label(origin), text))
		}
	}
	for row := range strings.Lines(strings.TrimSpace(rows)) {
		name, text, _ := strings.Cut(row, "|")
		want = append(want, fmt.Sprintf("%-8s| %s", strings.TrimSpace(name), strings.TrimSpace(text)))
	}
	if !slices.Equal(got, want) {
		s.Errorf("%s is\n%s\nand should be\n%s", path, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// expectText checks all that is said about a text, as in "tax, moved by move".
func (s *story) expectText(path, text, want string) {
	s.Helper()
	spans, err := s.trace(path).Find(text)
	var got []string
	for _, span := range spans {
		words := label(span.Origin)
		for i, e := range []*event.Event{span.Candidate, span.SeenIn, span.CutBy, span.MovedBy, span.RemovedBy} {
			if e != nil {
				words += ", " + []string{"perhaps", "seen in", "cut by", "moved by", "removed by"}[i] + " " + e.Call
			}
		}
		got = append(got, words)
	}
	if err != nil || strings.Join(got, "; ") != want {
		s.Errorf("%q in %s: got %q, %v; want %q", text, path, strings.Join(got, "; "), err, want)
	}
}

func (s *story) expectHistory(path string, want ...string) {
	s.Helper()
	var got []string
	edits, err := s.trace(path).Edits()
	if err != nil {
		s.Fatal(err)
	}
	for _, e := range edits {
		got = append(got, e.Call)
	}
	if !slices.Equal(got, want) {
		s.Errorf("the history of %s is %q, and should be %q", path, got, want)
	}
}

const (
	total = "func Total(items []Item) int {\n\treturn sum(items)\n}\n"
	count = "func Count(items []Item) int {\n\treturn len(items)\n}\n"
	tax   = "func Tax(amount int, region Region) int {\n\trate := region.RateInBasisPoints()\n\treturn (amount*rate + 5000) / 10000\n}\n"
	cart  = "package shop\n\n" + total + "\n" + count
)

var shop = map[string]string{"cart.go": cart}

func (s *story) addTax() {
	s.agentEdits("tax", "cart.go", count, tax+"\n"+count)
	s.newTurn()
}

// rows labels each line of a text for expect.
func rows(name, text string) (labelled string) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			labelled += name + " | " + line
		}
	}
	return labelled
}

// cartWithTax is what addTax leaves.
var cartWithTax = rows("-", "package shop\n"+total) + rows("tax", tax) + rows("-", count)
