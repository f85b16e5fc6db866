package integration

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func TestNothingIsRecordedInAPause(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	s := b.Session(repo).Prompt("Before.")
	b.Run(repo, "pause")
	if again := b.Run(repo, "pause"); !strings.Contains(again, "already") {
		t.Errorf("a second pause said %q", again)
	}

	s.Prompt("About the narwhal.").Write("plan.txt", "narwhal\n")
	if held := s.Stop("I'll count the narwhal next."); held != "" {
		t.Errorf("a paused stop was held: %s", held)
	}
	unhooked := b.PastSession(repo).Prompt("More of the narwhal.")
	if note := b.Try(repo, "", "note", "The narwhal."); !strings.Contains(note.Stderr, "mindlog resume") {
		t.Errorf("a note gave %+v", note)
	}
	for _, command := range []string{"status", "doctor"} {
		if shown := b.Try(repo, "", command).Stdout; !strings.Contains(shown, "paused") {
			t.Errorf("%s does not show the pause: %s", command, shown)
		}
	}

	b.Run(repo, "resume")
	s.Prompt("After the walrus.")
	b.Run(repo, "verify", "--rebuild")
	b.Run(repo, "import", s.Transcript, unhooked.Transcript)
	if timeline := b.Timeline(); !slices.Equal(timeline, []string{"heard: Before.", "heard: After the walrus."}) {
		t.Errorf("the timeline is %q", timeline)
	}
	if status := testbox.JSON[api.Status](b, repo, "status"); !status.PausedSince.IsZero() {
		t.Errorf("after resume the status is %+v", status)
	}
	privacyWantHeld(b, []string{"walrus"}, "narwhal")
}

func TestADamagedLineOfPausesIsNamedAndCostsNoOther(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	b.WriteFile(filepath.Join(b.Data, "pauses"), "yesterday\r\n2025-03-01T12:00:00Z\r\n")
	status := testbox.JSON[api.Status](b, b.Home, "status")
	if status.PausedSince.IsZero() || len(status.Problems) != 1 || !strings.Contains(status.Problems[0], "line 1") {
		t.Errorf("the status is %+v", status)
	}
}

func TestOrderSurvivesAClockThatStepsBack(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", map[string]string{"a.txt": "one = 1\n"})
	s := b.PastSession(repo).Prompt("First request.")
	s.Edit("a.txt", "one = 1", "one = first_value()\nkept = stays_as_it_is()")
	s.Stop("Added.")
	fast := `"timestamp":"` + time.Now().Add(10*time.Minute).UTC().Format(time.RFC3339) + `"`
	b.WriteFile(s.Transcript, regexp.MustCompile(`"timestamp":"[^"]*"`).ReplaceAllString(b.ReadFile(s.Transcript), fast))

	s.NoHooks = false
	s.Prompt("Second request.").Edit("a.txt", "first_value", "second_value")
	s.Bash("echo 'by_shell = appended_later()' >> a.txt")
	s.Stop("Changed.")
	for range 2 {
		for line, request := range map[string]string{"a.txt:1": "Second request.", "a.txt:2": "First request.", "a.txt:3": "Second request."} {
			if why := b.Run(repo, "why", line); !strings.Contains(why, request) {
				t.Errorf("%s is not for %q: %s", line, request, why)
			}
		}
		if timeline := b.Timeline(); timeline[0] != "heard: First request." || timeline[len(timeline)-1] != "said: Changed." {
			t.Errorf("the timeline is %q", timeline)
		}
		b.Run(repo, "import", s.Transcript)
	}
}
