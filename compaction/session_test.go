package compaction_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// script builds a session, an event at a time.
type script struct{ compaction.Session }

func newScript() *script { return &script{compaction.Session{Root: "/shop"}} }

func (s *script) add(e event.Event) *event.Event {
	e.ID, e.Session = fmt.Sprintf("id%d", len(s.Events)), "s1"
	s.Events = append(s.Events, e)
	return &s.Events[len(s.Events)-1]
}

func (s *script) words(kind event.Kind, text string) *event.Event {
	return s.add(event.Event{Kind: kind, Text: text})
}

func (s *script) shell(command, output string) *event.Event {
	return s.add(event.Event{Kind: event.Did, Run: &event.Run{
		Class: event.Shell, Status: event.Completed, Verdict: compaction.Verdict(command, output),
		Input: event.Blob{Text: command}, Output: event.Blob{Text: output},
	}})
}

func (s *script) file(class event.Class, path string) {
	s.add(event.Event{Kind: event.Did, Run: &event.Run{Class: class, Status: event.Completed, Paths: []string{path}}})
}

func (s *script) compact(summary string) {
	s.add(event.Event{Kind: event.Woke, Cause: event.Compacted, Summary: event.Blob{Text: summary}})
}

const redRun = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: got 10, want 12\nFAIL\nFAIL\tshop/cart\t0.1s\n"

func buriedFailure() string { return passingLines(200) + redRun + passingLines(200) }

func TestPreviewOfText(t *testing.T) {
	p := compaction.PreviewText(buriedFailure(), compaction.Options{Strategy: compaction.Head, Rounds: 3})
	if len(p.Hidden) != 3 || !slices.Equal(p.Hidden[0].Tests, []string{"TestTotal"}) || !p.Hidden[0].LooksPassed {
		t.Errorf("hidden failures: %+v", p.Hidden)
	}
	if got := p.Details.ByPosition[compaction.Middle]; got.Lost != 5 || p.Details.Kept != 0 || p.Lost[0].Type != compaction.Error {
		t.Errorf("details %+v, lost %+v", p.Details, p.Lost)
	}
	if len(p.Rounds) != 3 || p.Rounds[2].TokensBefore != p.TokensAfter || p.TokensAfter >= p.TokensBefore {
		t.Errorf("rounds: %+v", p.Rounds)
	}
	if p := compaction.PreviewText(buriedFailure(), compaction.Options{Strategy: compaction.Salient}); len(p.Hidden)+len(p.Lost) > 0 {
		t.Errorf("salient hid %+v and lost %+v", p.Hidden, p.Lost)
	}
}

func TestPreviewOfSession(t *testing.T) {
	s := newScript()
	s.shell("go test ./old", buriedFailure())
	s.compact("Nothing much.")
	s.shell("go test ./sub", buriedFailure()).Agent = "helper"
	red := s.shell("go test ./...", buriedFailure()).ID
	s.words(event.Said, "The fault is in cart_test.go.")

	p := s.Preview(compaction.Options{KeepRecent: 1})
	if len(p.Hidden) != 1 || p.Hidden[0].ID != red || p.Hidden[0].Text != "--- FAIL: TestTotal (0.00s)" {
		t.Errorf("hidden failures: %+v", p.Hidden)
	}
	for _, d := range p.Lost {
		if d.ID != red || d.Type != compaction.Error {
			t.Errorf("lost %+v, which is still in the context or never was", d)
		}
	}
	if p := s.Preview(compaction.Options{KeepRecent: 2}); p.TokensAfter != p.TokensBefore || len(p.Lost) > 0 {
		t.Errorf("recent entries were trimmed: %+v", p)
	}
	if p := s.Preview(compaction.Options{KeepRecent: 2, Rounds: 2}); len(p.Hidden) != 1 || p.Rounds[1].DetailsKept >= p.Rounds[0].DetailsKept {
		t.Errorf("recent entries did not age: %+v", p)
	}
	if p := newScript().Preview(compaction.Options{}); p.TokensBefore != 0 || p.RoundsLeft != 0 {
		t.Errorf("empty session: %+v", p)
	}
}

func TestRoundsLeft(t *testing.T) {
	// A run is 1,073 tokens whole and about 575 capped, and compaction is due above
	// 3,600: at the fourth run, the sixth, and the seventh, which cannot be saved.
	s := newScript()
	s.shell("ls", strings.Repeat("x", 4000))
	p := s.Preview(compaction.Options{Window: 4000, Rounds: 9})
	if p.RoundsLeft != 2 || len(p.Rounds) != 4 || !p.Rounds[3].NeedsSummary {
		t.Errorf("%d rounds left: %+v", p.RoundsLeft, p.Rounds)
	}
	talk := newScript()
	talk.words(event.Heard, "Only words, which no cap shortens.")
	if left := talk.Preview(compaction.Options{}).RoundsLeft; left != 0 {
		t.Errorf("%d rounds left with nothing to trim", left)
	}
}

func TestSummariesAreComparedOneByOne(t *testing.T) {
	s := newScript()
	s.file(event.Reading, "/shop/cart.go")
	s.file(event.Reading, "/shop/tax.go")
	lint := s.shell("make lint", "").ID
	s.compact("We read cart.go.")
	s.shell("make lint", "")
	s.compact("We ran `make lint`.")
	s.compact("")

	got := s.Summaries()
	if len(got) != 3 || got[2].Recorded {
		t.Fatalf("summaries: %+v", got)
	}
	if first := got[0]; first.Details.Count != (compaction.Count{Kept: 1, Lost: 2}) || first.NeededAgain != 1 || first.Dropped[0].ID != lint {
		t.Errorf("first: %+v", first)
	}
	if second := got[1]; len(second.Dropped) != 1 || second.Dropped[0].Text != "cart.go" {
		t.Errorf("second: %+v", second)
	}
}

func TestGrowthAgreesWithPreview(t *testing.T) {
	s := newScript()
	s.shell("go test ./old", passingLines(900))
	s.compact("We read cart.go.")
	s.shell("go test ./...", buriedFailure())
	s.words(event.Said, "Done.")
	points := s.Growth(compaction.Options{KeepRecent: 1})
	if len(points) != 4 || !points[1].Compacted || points[1].Whole.Tokens >= points[0].Whole.Tokens {
		t.Fatalf("points: %+v", points)
	}
	for _, strategy := range compaction.Strategies() {
		p := s.Preview(compaction.Options{Strategy: strategy, KeepRecent: 1})
		if got, want := points[3].Trimmed[strategy], (compaction.Level{Tokens: p.TokensAfter, Details: p.Details.Kept}); got != want {
			t.Errorf("%s: %+v, want %+v", strategy, got, want)
		}
	}
}
