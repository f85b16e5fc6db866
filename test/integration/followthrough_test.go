package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store/event"
)

const emptyPromise = "I've started the deep dive and will send you the report shortly."

func promiseSession(t *testing.T, settings string) (*testbox.Box, *testbox.Session) {
	t.Helper()
	t.Parallel()
	box := testbox.New(t)
	if settings != "" {
		box.WriteFile(filepath.Join(box.Data, "settings.toml"), "[follow_through]\n"+settings+"\n")
	}
	return box, box.Session(box.Folder("shop", nil)).Prompt("Research the market.")
}

func promiseTask(id string) testbox.Object {
	return testbox.Object{"id": id, "type": "shell", "status": "running", "description": "Deep dive"}
}

func promiseStatus(box *testbox.Box, dir string) api.FollowThroughStatus {
	return testbox.JSON[api.FollowThroughStatus](box, dir, "follow-through", "status")
}

// promiseStop fires a stop hook that follows a hold, as the real host flags it.
func promiseStop(s *testbox.Session, again bool, answer string) string {
	return s.Hook("Stop", testbox.Object{"stop_hook_active": again, "last_assistant_message": answer, "background_tasks": []testbox.Object{}})
}

func TestAnEmptyPromiseIsHeldUpToTheCap(t *testing.T) {
	box, s := promiseSession(t, "")
	nudge := promiseStop(s, false, "The sources are listed. "+emptyPromise)
	if !strings.HasPrefix(nudge, "[mindlog] ") || !strings.Contains(nudge, "“"+emptyPromise+"”") {
		t.Fatalf("the nudge is %q", nudge)
	}

	// None of these is a person's prompt.
	s.Log("user", "Stop hook feedback:\n"+nudge, testbox.Object{"isMeta": true})
	s.Bash("true")
	s.Subagent("Look around.", func() {})
	s.Hook("UserPromptSubmit", testbox.Object{"prompt": "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>"})
	box.Run(s.Dir, "stop")

	if promiseStop(s, true, emptyPromise) == "" || promiseStop(s, true, emptyPromise) != "" {
		t.Error("want one more hold, and then none")
	}
	status := promiseStatus(box, s.Dir)
	if !status.Enabled || status.MaxNudges != 2 || status.Nudges != 2 || status.SessionID != s.ID || len(status.Held) != 2 {
		t.Errorf("the status is %+v", status)
	}
	if open := status.OpenPromises; len(open) != 1 || open[0].Sentence != emptyPromise || open[0].Reason != followthrough.LetThrough {
		t.Errorf("the open promises are %+v", open)
	}
	if !slices.Contains(box.Timeline(), "woke: "+nudge) {
		t.Errorf("the nudge is not in the log: %q", box.Timeline())
	}

	if box.Session(s.Dir).Prompt("Another window.").Stop(emptyPromise) == "" {
		t.Error("another session shares the count")
	}
	if s.Prompt("And the competitors?").Stop(emptyPromise) == "" {
		t.Error("a prompt did not reset the count")
	}
}

func TestOneStopThatReachesTwoHooksIsHeldOnce(t *testing.T) {
	box, s := promiseSession(t, "")
	nudges := make([]string, 3)
	var together sync.WaitGroup
	for i := range 2 {
		together.Go(func() { nudges[i] = promiseStop(s, false, emptyPromise) })
	}
	together.Wait()
	nudges[2] = promiseStop(s, false, emptyPromise)
	if got := strings.Count(strings.Join(nudges, ""), "[mindlog]"); got != 1 || promiseStatus(box, s.Dir).Nudges != 1 {
		t.Errorf("the hooks gave %q", nudges)
	}
	if promiseStop(s, true, emptyPromise) == "" {
		t.Error("the copies used up the cap")
	}
}

func TestWhatIsNoEmptyPromiseIsLetThrough(t *testing.T) {
	box, s := promiseSession(t, "")
	schedule := testbox.Object{"last_assistant_message": emptyPromise, "background_tasks": []any{}, "session_crons": []testbox.Object{{"id": "c1", "prompt": "Report"}}}
	for name, nudge := range map[string]string{
		"an offer":   s.Stop("If you want, I'll also check the competitors."),
		"a shell":    s.Stop(emptyPromise, promiseTask("b1")),
		"a schedule": s.Hook("Stop", schedule),
		"a subagent": s.Hook("SubagentStop", testbox.Object{"agent_id": "a1", "agent_type": "Explore", "last_assistant_message": emptyPromise}),
	} {
		if nudge != "" {
			t.Errorf("%s was held: %s", name, nudge)
		}
	}
	if s.Stop(emptyPromise) == "" {
		t.Error("the work has ended, and the promise was let through")
	}
	s.Hook("SessionEnd", nil)
	if open := promiseStatus(box, s.Dir).OpenPromises; len(open) != 1 || open[0].Reason != "subagent_ended" {
		t.Errorf("only the subagent's promise should be open, and not those whose work ran to its end: %+v", open)
	}
}

func TestAPromiseWhoseWorkEndsWithTheSessionStaysOpen(t *testing.T) {
	box, s := promiseSession(t, "")
	s.Stop(emptyPromise, promiseTask("b1"))
	client := box.MCP(s.Dir)
	check := testbox.Call[api.DraftCheck](client, "follow_through", testbox.Object{"quote": emptyPromise})
	running := []event.Task{{ID: "b1", Type: "shell", Description: "Deep dive"}}
	if !check.Promise || check.Hold || check.Sentence != emptyPromise || !slices.Equal(check.Running, running) || len(check.OpenPromises) > 0 {
		t.Errorf("with work running the tool gave %+v", check)
	}

	s.Hook("SessionEnd", nil)
	box.Session(s.Dir).Prompt("Where were we?")
	check = testbox.Call[api.DraftCheck](client, "follow_through", testbox.Object{"quote": emptyPromise})
	if open := check.OpenPromises; !check.Hold || len(open) != 1 || open[0].Reason != followthrough.Abandoned || open[0].SessionID != s.ID {
		t.Errorf("in the next session the tool gave %+v", check)
	}
	if text := box.Run(box.Home, "follow-through", "status"); !strings.Contains(text, emptyPromise) {
		t.Errorf("outside the project the status is:\n%s", text)
	}
}

func TestSearchFindsAnOpenPromiseOnlyThroughItsAnswer(t *testing.T) {
	const abandoned = "I'll send you the walrus census shortly."
	box, s := promiseSession(t, "max_nudges = 1")
	s.Stop(abandoned, promiseTask("b1"))
	s.Hook("SessionEnd", nil)
	s = box.Session(s.Dir).Prompt("Try again.")
	// The nudge quotes the first of these, and the second is let through.
	if s.Stop("I'll count the narwhals next.") == "" || s.Stop(emptyPromise) != "" {
		t.Fatal("want one hold, and then none")
	}
	if open := promiseStatus(box, s.Dir).OpenPromises; len(open) != 2 {
		t.Fatalf("the open promises are %+v", open)
	}
	client := box.MCP(s.Dir)
	for query, want := range map[string]string{"walrus": abandoned, "dive": emptyPromise, "narwhals": "I'll count the narwhals next."} {
		hits := testbox.Call[api.Found](client, "mindlog_search", testbox.Object{"query": query}).Entries
		if len(hits) != 1 || hits[0].Kind != event.Said || hits[0].Text != want {
			t.Errorf("%q found %+v, want only the answer %q", query, hits, want)
		}
	}
}

func TestTheFollowThroughSwitch(t *testing.T) {
	box, s := promiseSession(t, "max_nudges = 1 # enough")
	if text := box.Run(s.Dir, "follow-through", "off"); !strings.Contains(text, "is off") || s.Stop(emptyPromise) != "" {
		t.Errorf("switched off, it held or said:\n%s", text)
	}
	box.Run(s.Dir, "follow-through", "on")
	if promiseStop(s, false, emptyPromise) == "" || promiseStop(s, true, emptyPromise) != "" {
		t.Error("switched on, want exactly one hold")
	}
	if result := box.Try(s.Dir, "", "follow-through", "of"); result.Code == 0 || !strings.Contains(result.Stderr, "on, off or status") {
		t.Errorf("a typo gave %+v", result)
	}
}

func TestACapOfZeroKeepsOnlyTheTool(t *testing.T) {
	box, s := promiseSession(t, "max_nudges = 0")
	if nudge := s.Stop(emptyPromise); nudge != "" {
		t.Errorf("held: %s", nudge)
	}
	if check := testbox.Call[api.DraftCheck](box.MCP(s.Dir), "follow_through", testbox.Object{"quote": emptyPromise}); !check.Hold {
		t.Errorf("the tool gave %+v", check)
	}
}

func TestAnUnbackedClaim(t *testing.T) {
	const claim = "All tests pass now."
	box, s := promiseSession(t, "")
	client := box.MCP(s.Dir)
	unbacked := func(quote string) *api.UnbackedClaim {
		return testbox.Call[api.DraftCheck](client, "follow_through", testbox.Object{"quote": quote, "session_id": s.ID}).UnbackedClaim
	}
	runTests := func(output string) {
		box.WriteFile(filepath.Join(s.Dir, "test.sh"), "cat <<END\n"+output+"END\n")
		s.Bash("sh test.sh")
	}
	runTests("--- FAIL: TestCheckout (0.00s)\nFAIL\nFAIL\tshop\t0.1s\n")
	if got := unbacked(claim); got == nil || got.Sentence != claim || !slices.Equal(got.FailingTests, []string{"TestCheckout"}) {
		t.Errorf("after a failed run the tool gave %+v", got)
	}
	if got := unbacked("TestCheckout still fails."); got != nil || s.Stop(claim) != "" {
		t.Errorf("an honest draft gave %+v, or a claim was held by default", got)
	}

	box.WriteFile(filepath.Join(box.Data, "settings.toml"), "follow_through.hold_unbacked_claims = true\n")
	if nudge := s.Stop(claim); !strings.Contains(nudge, claim) || !strings.Contains(nudge, "TestCheckout") {
		t.Errorf("with the setting on, the nudge is %q", nudge)
	}
	runTests("ok  \tshop\t0.1s\n")
	if got := unbacked(claim); got != nil || s.Stop(claim) != "" {
		t.Errorf("after a passing run the tool gave %+v, or the claim was held", got)
	}
}

func TestWhyAClaimIsUnbacked(t *testing.T) {
	box, s := promiseSession(t, "hold_unbacked_claims = true\n")
	client := box.MCP(s.Dir)
	const claim = "✅ Tests: 41 passed"
	for _, step := range []struct {
		command string
		want    api.ClaimReason
	}{
		{"echo 'echo 41 passed in 1.2s' > test.sh", api.ClaimUnrun},
		{"sh test.sh", ""},
		{"echo words > NOTES.md", ""},
		{"echo 'echo 1 failed, 40 passed in 1.2s' > test.sh", api.ClaimStale},
		{"sh test.sh > run.log; true", api.ClaimStale},
		{"tail run.log", api.ClaimFailed},
	} {
		s.Bash(step.command)
		var got api.ClaimReason
		draft := testbox.Call[api.DraftCheck](client, "follow_through", testbox.Object{"quote": claim, "session_id": s.ID})
		if draft.UnbackedClaim != nil {
			got = draft.UnbackedClaim.Reason
		}
		if held := s.Stop(claim) != ""; got != step.want || held != (got == api.ClaimFailed) {
			t.Errorf("after %q the reason is %q, want %q; held: %v", step.command, got, step.want, held)
		}
	}
}

func TestASubagentsPromiseStaysOpen(t *testing.T) {
	box, s := promiseSession(t, "")
	const promise = "I'll report the verdict once CI ends."
	s.Hook("SubagentStop", testbox.Object{"agent_id": "a1", "agent_type": "general-purpose", "last_assistant_message": "It is pushed. " + promise})

	open := testbox.Call[api.DraftCheck](box.MCP(s.Dir), "follow_through", testbox.Object{}).OpenPromises
	if len(open) != 1 || open[0].Sentence != promise || open[0].Reason != "subagent_ended" {
		t.Errorf("open promises: %+v", open)
	}
}

func TestTheFollowThroughToolKeepsToItsBudget(t *testing.T) {
	box, s := promiseSession(t, "")
	var tasks []testbox.Object
	for i := range 1000 {
		tasks = append(tasks, promiseTask(fmt.Sprint("task-", i)))
	}
	s.Stop("Done.", tasks...)
	client, draft := box.MCP(s.Dir), testbox.Object{"quote": "I'll rerun " + strings.Repeat("é", 30_000) + " now."}
	result := client.Raw("follow_through", draft)
	if size := max(utf8.RuneCount(result.Structured), utf8.RuneCountInString(result.Text)); size > 24_000 {
		t.Errorf("the result has %d characters", size)
	}
	if check := testbox.Call[api.DraftCheck](client, "follow_through", draft); !check.Promise || check.Hold || !check.Truncated || len(check.Running) == 0 {
		t.Errorf("promise %t, hold %t, truncated %t, %d running", check.Promise, check.Hold, check.Truncated, len(check.Running))
	}
}

func TestAPromiseIsLetThroughWhenTheDaemonCannotStart(t *testing.T) {
	box, s := promiseSession(t, "")
	box.Run(s.Dir, "stop")
	program, err := os.ReadFile(box.Command(s.Dir, "mindlog").Path)
	if err != nil {
		t.Fatal(err)
	}
	name, together := filepath.Base(box.Command(s.Dir, "mindlog").Path), box.Bin
	box.Bin = box.Folder("alone", nil)
	if err := os.WriteFile(filepath.Join(box.Bin, name), program, 0o755); err != nil {
		t.Fatal(err)
	}
	if nudge := s.Stop(emptyPromise); nudge != "" {
		t.Errorf("held with no daemon: %s", nudge)
	}
	box.Bin = together
	if status := promiseStatus(box, s.Dir); status.Nudges != 0 {
		t.Errorf("a nudge that was never given counts: %+v", status)
	}
}

// Cursor's stop has no answer, and its nudge comes back as if it were a prompt.
func TestAHostThatTellsTheAnswerBeforeTheStop(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir, generation := box.Folder("shop", nil), 0
	fire := func(name string, fields testbox.Object) string {
		fields["hook_event_name"], fields["conversation_id"], fields["workspace_roots"] = name, "c1", []string{dir}
		fields["generation_id"] = fmt.Sprint("g", generation)
		payload, err := render.JSON(fields)
		if err != nil {
			t.Fatal(err)
		}
		return box.Try(dir, string(payload), "hook", "cursor").Stdout
	}
	prompt := "Research the market."
	for ; generation < 3; generation++ {
		fire("beforeSubmitPrompt", testbox.Object{"prompt": prompt})
		fire("afterAgentResponse", testbox.Object{"text": emptyPromise})
		reply := fire("stop", testbox.Object{"status": "completed", "loop_count": generation})
		if held := strings.Contains(reply, "deep dive"); held != (generation < 2) {
			t.Fatalf("stop %d gave %q", generation, reply)
		}
		prompt = promiseStatus(box, dir).Held[0].Text
	}
}
