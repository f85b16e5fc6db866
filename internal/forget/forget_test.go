package forget

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func said(id, session, project string, at time.Time) *event.Event {
	return &event.Event{ID: id, Kind: event.Said, Session: session, Project: project, At: at}
}

func forgetting(what event.Forget, log ...*event.Event) *Set {
	return NewSet(NewPlan(what, slices.Values(log), noon).Records)
}

func TestASessionStaysOutAndMayGoOn(t *testing.T) {
	early := noon.Add(-time.Hour)
	first, ahead := said("1", "a", "shop", early), said("2", "a", "shop", noon.Add(time.Hour))
	first.Alias = "one"
	set := forgetting(event.Forget{Session: "a"}, first, ahead, said("3", "b", "shop", early))
	for e, want := range map[*event.Event]bool{
		first: true, ahead: true, said("unseen", "a", "shop", early): true, said("one", "fork", "shop", early): true,
		said("3", "b", "shop", early): false, said("later", "a", "shop", noon.Add(time.Second)): false,
	} {
		if set.Covers(e) != want {
			t.Errorf("%s of %s: want %v", e.ID, e.Session, want)
		}
	}
}

func TestAProjectStaysOutUnderAnotherIdentity(t *testing.T) {
	early := noon.Add(-time.Hour)
	call := &event.Event{ID: "call", Kind: event.Did, Session: "b", Project: "blog", At: early}
	edit := &event.Event{ID: "edit", Kind: event.Edited, Session: "b", Project: "shop", At: early, Edit: &event.Edit{Did: "call"}}
	sighting := &event.Event{ID: "here", Kind: event.Located, Project: "shop", At: early}
	other := said("2", "b", "blog", early)
	set := forgetting(event.Forget{Projects: []string{"shop"}}, sighting, said("1", "a", "shop", early), call, edit, other)
	for e, want := range map[*event.Event]bool{
		said("unseen", "a", "moved", early): true, call: true, edit: true, sighting: true, other: false,
		{ID: "here", Kind: event.Located, Project: "shop", At: noon.Add(time.Second)}: false,
	} {
		if set.Covers(e) != want {
			t.Errorf("%s: want %v", e.ID, want)
		}
	}
}

func TestALongSessionIsCoveredWhole(t *testing.T) {
	var log []*event.Event
	for i := range 4500 {
		log = append(log, said(strconv.Itoa(i), "a", "shop", noon))
	}
	set := forgetting(event.Forget{Session: "a"}, log...)
	for _, e := range log {
		if !set.Covers(said(e.ID, "fork", "shop", noon)) {
			t.Fatalf("the copy of %s is let in", e.ID)
		}
	}
}

func TestAColleagueErasesOnlyTheirOwnMachinesEvents(t *testing.T) {
	for _, what := range []event.Forget{{Session: "a"}, {Projects: []string{"shop"}}, {Before: noon}, {IDs: []string{"1"}}} {
		set := NewSet([]event.Event{{Kind: event.Forgot, At: noon, Author: "lead", Machine: "m1", Forget: &what}})
		for origin, want := range map[[2]string]bool{{"lead", "m1"}: true, {"lead", "m2"}: false, {"", "m1"}: false, {"", ""}: false} {
			e := said("1", "a", "shop", noon.Add(-time.Hour))
			if e.Author, e.Machine = origin[0], origin[1]; set.Covers(e) != want {
				t.Errorf("%+v, event from %v: want %v", what, origin, want)
			}
		}
	}
}

func TestADateReachesNoFurtherThanItsRecord(t *testing.T) {
	set := NewSet([]event.Event{{Kind: event.Forgot, At: noon, Forget: &event.Forget{Before: noon.AddDate(9, 0, 0)}}})
	if !set.Covers(said("1", "a", "shop", noon.Add(-time.Second))) || set.Covers(said("2", "a", "shop", noon.Add(time.Second))) {
		t.Error("the record's own time is not the limit")
	}
}

func TestACallAndItsEditGoTogether(t *testing.T) {
	for _, did := range []string{"call", "alias"} {
		call := &event.Event{ID: "call", Alias: "alias", Kind: event.Did, At: noon}
		edit := &event.Event{ID: "edit", Kind: event.Edited, At: noon, Edit: &event.Edit{Did: did}}
		sibling := &event.Event{ID: "sibling", Kind: event.Edited, At: noon, Edit: &event.Edit{Did: did}}
		loose := &event.Event{ID: "loose", Kind: event.Edited, At: noon, Edit: &event.Edit{}}
		log := []*event.Event{edit, call, sibling, loose, said("words", "", "", noon)}
		for id, want := range map[string][]string{
			"call": {"edit", "call", "sibling"}, "edit": {"edit", "call"}, "loose": {"loose"}, "words": {"words"},
		} {
			set := forgetting(event.Forget{IDs: []string{id}}, log...)
			for _, e := range log {
				if set.Covers(e) != slices.Contains(want, e.ID) {
					t.Errorf("forgetting %s, with edits made by %s: wrong about %s", id, did, e.ID)
				}
			}
		}
	}
}
