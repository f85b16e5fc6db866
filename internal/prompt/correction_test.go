package prompt

import (
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestWordsThatCorrect(t *testing.T) {
	answer := &event.Event{Kind: event.Said}
	for words, want := range map[string]bool{
		"No, keep the prices in cents.":         true,
		"hmm, don't touch the migrations":       true,
		"The header you picked is not correct.": true,
		"You forgot the refund path":            true,
		"it still fails on Windows":             true,
		"Revert the rename.":                    true,
		"Нет, оставь как было":                  true,
		"不对，用旧的接口":                              true,
		"No tests ran on the release branch.":   false,
		"no":                                    false,
		"Now add a discount code.":              false,
		"Wait for the build, then tag it.":      false,
		"Stop the server.":                      false,
		"Notes go in the changelog.":            false,
	} {
		if got := IsCorrection(&event.Event{Kind: event.Heard, Text: words}, answer); got != want {
			t.Errorf("%q: got %v", words, got)
		}
	}
}

func TestMomentsThatMakeACorrection(t *testing.T) {
	stopped := &event.Event{Kind: event.Did, Run: &event.Run{Status: event.Interrupted}}
	for name, c := range map[string]struct {
		words  string
		cause  event.Cause
		before *event.Event
		want   bool
	}{
		"after a stopped call": {"Use a new branch.", "", stopped, true},
		"in mid-turn":          {"Use a new branch.", event.Interjected, &event.Event{Kind: event.Said}, true},
		"after the turn's end": {"Use a new branch.", "", &event.Event{Kind: event.Marked, Cause: event.TurnEnded}, false},
		"the first prompt":     {"Don't cache prices.", "", nil, false},
		"a go-ahead":           {"sorry, continue", "", stopped, false},
		"a command":            {"/model", "", stopped, false},
		"a plan":               {ApprovedPlan + "# Tax", "", stopped, false},
		"an answer":            {"Which one? → The second", event.Answered, stopped, false},
	} {
		if got := IsCorrection(&event.Event{Kind: event.Heard, Text: c.words, Cause: c.cause}, c.before); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
