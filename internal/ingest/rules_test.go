package ingest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/store/event"
)

func prompt(id, words string) event.Event {
	return event.Event{ID: id, Kind: event.Heard, Session: "s1", Text: words, Echo: event.NewID(words)}
}

func call(command string) event.Event {
	run := &event.Run{Tool: "Bash", Class: event.Shell, Status: event.Running, Input: event.Blob{Text: command}}
	return event.Event{ID: "call", Kind: event.Did, Session: "s1", Text: command, Run: run}
}

func result(status event.Status, output string) event.Event {
	return event.Event{ID: "call", Kind: event.Did, Session: "s1", Run: &event.Run{Status: status, Output: event.Blob{Text: output}}}
}

func TestTwoViewsWithOneEchoAreOneEvent(t *testing.T) {
	f := newFixture(t)
	f.observe(event.FromHook, prompt("h1", "yes"), prompt("h2", "yes"))
	f.observe(event.FromTranscript, prompt("t1", "yes"), prompt("t2", "yes"), prompt("t3", "yes"))
	f.wantTexts("yes", "yes", "yes")
	if first := f.entries()[0]; first.Alias != "t1" || first.View != event.FromHook|event.FromTranscript {
		t.Errorf("the first is %+v", first)
	}
}

func TestAResultMeetsItsCallInEitherOrderAndIsRedacted(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3dE6", 6)
	for name, parts := range map[string][]event.Event{
		"call first":   {call("env"), result(event.Completed, "ok "+secret)},
		"result first": {result(event.Completed, "ok "+secret), call("env")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.observe(event.FromHook, parts[0])
			f.observe(event.FromHook, parts[1])
			f.wantTexts("env")
			run := f.entries()[0].Run
			if run.Status != event.Completed || !strings.HasPrefix(run.Output.Text, "ok ") || strings.Contains(run.Output.Text, secret) {
				t.Errorf("the run is %+v", run)
			}
		})
	}
}

func TestTheTranscriptDecidesAStatusAndTheLongerOutputStands(t *testing.T) {
	hooked := result(event.Completed, "the whole output")
	hooked.View = event.FromHook
	transcribed := result(event.Failed, "the whole")
	transcribed.View = event.FromTranscript
	for _, pair := range [][2]event.Event{{hooked.Clone(), transcribed}, {transcribed.Clone(), hooked}} {
		merge(&pair[0], &pair[1])
		if run := pair[0].Run; run.Status != event.Failed || run.Output.Text != "the whole output" {
			t.Errorf("the run is %+v", run)
		}
	}
}

func TestAnImplausibleTimeIsThatOfTheEventBefore(t *testing.T) {
	f := newFixture(t)
	dated, future := prompt("a", "dated"), prompt("b", "future")
	dated.At = noon.Add(time.Hour)
	future.At = time.Now().Add(48 * time.Hour)
	f.observe(event.FromTranscript, dated, future, prompt("c", "undated"))
	f.wantTexts("dated", "future", "undated")
	for _, e := range f.entries() {
		if !e.At.Equal(dated.At) {
			t.Errorf("%q is at %v", e.Text, e.At)
		}
	}
}

func TestWhatNoIndexCouldHoldIsRefusedAloneAndNoted(t *testing.T) {
	f := newFixture(t)
	f.observe(event.FromHook, prompt(strings.Repeat("x", maxName+1), "long id"), prompt("a", " \n"), prompt("b", "caf\xe9"))
	f.wantTexts("café")
	if failures := f.home.Failures(); len(failures) != 1 {
		t.Errorf("the failures are %+v", failures)
	}
}

func TestLongTextsAreCutAndCleaningAgainChangesNothing(t *testing.T) {
	policy := newFixture(t).Policy()
	c := candidate{Event: call("echo\n" + strings.Repeat("é ", maxRunIO))}
	policy.clean(&c)
	once := c.Clone()
	policy.clean(&c)
	if !once.Run.Cut || len([]rune(once.Run.Input.Text)) > maxRunIO || len([]rune(once.Text)) != maxTarget || strings.Contains(once.Text, "\n") {
		t.Errorf("the target is %q, of an input of %d bytes", once.Text, len(once.Run.Input.Text))
	}
	if !sameEvent(&once, &c.Event) {
		t.Error("the second cleaning changed the event")
	}
}

func TestOnlyTheFactOfABinaryOrHugeEditIsKept(t *testing.T) {
	for content, want := range map[string]event.Omission{
		"text": "", "a\x00b": event.Binary, strings.Repeat("x", event.MaxFileSize+1): event.Oversized,
	} {
		edit := event.Edit{Before: &event.Blob{}, After: &event.Blob{Text: content}}
		omitUnfit(&edit)
		if edit.Omitted != want || (edit.After == nil) != (want != "") {
			t.Errorf("%.10q is omitted as %q", content, edit.Omitted)
		}
	}
}

func TestWhatWasForgottenOrHasExpiredIsNotRecordedAgain(t *testing.T) {
	f := newFixture(t)
	f.observe(event.FromHook, prompt("a", "forget me"))
	_, err := f.Forget(t.Context(), event.Forget{Session: "s1"})
	f.must(err)
	f.restart()
	f.observe(event.FromTranscript, prompt("b", "forget me"))
	f.wantTexts()

	f.write(config.Path(string(f.home)), `retention = "30d"`)
	f.observe(event.FromTranscript,
		event.Event{ID: "c", Kind: event.Said, Session: "s2", Text: "old", At: noon},
		event.Event{ID: "d", Kind: event.Said, Session: "s2", Text: "new", At: time.Now()})
	f.wantTexts("new")
}

func TestAColleagueSpeaksInNoOtherSessionAndErasesOnlyTheirOwn(t *testing.T) {
	const session = "0a1b2c3d-0000-4000-8000-000000000001"
	f := newFixture(t)
	f.observe(event.FromHook, event.Event{ID: "mine", Kind: event.Said, Session: session, Text: "mine"})
	parcel := Parcel{Machine: "m2", Author: "colleague", Scope: f.Catalog().Scope(f.dir), State: map[string][]byte{},
		Events: []event.Event{{ID: "theirs", Seq: 1, Kind: event.Said, Session: session, Text: "theirs", At: noon}}}

	received, err := f.Receive(parcel)
	f.must(err)
	f.wantTexts("mine", "theirs")
	if !slices.Equal(received.Apart, []string{session}) || f.entries()[1].Session == session {
		t.Errorf("receiving gave %+v", received)
	}

	parcel.Events = nil
	parcel.Forgotten = []string{"mine", "theirs"}
	_, err = f.Receive(parcel)
	f.must(err)
	f.must(f.FinishErasing(t.Context()))
	f.wantTexts("mine")
}
