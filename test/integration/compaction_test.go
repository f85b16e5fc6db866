package integration

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/bench"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store/event"
)

// longRedRun is a test run whose failure stands between two long stretches of passes.
func longRedRun() string {
	passes := strings.Repeat("--- PASS: TestFine (0.00s)\n", 150)
	return passes + "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: got 10, want 12\n" + passes
}

// redShop is a session that has edited a file and run the tests, which fail behind a pipe.
func redShop(t *testing.T) (box *testbox.Box, repo string, s *testbox.Session) {
	t.Parallel()
	box = testbox.New(t)
	repo = box.Repo("shop", map[string]string{"cart.go": "total := 10\n", "tax.go": "rate := 2\n", "test.sh": "cat out.txt; exit 1\n", "out.txt": longRedRun()})
	s = box.Session(repo).Prompt("Make the cart add tax.")
	s.Read("tax.go")
	s.Edit("cart.go", "10", "11")
	s.Bash("sh test.sh | cat")
	return box, repo, s
}

func wantAllIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestBriefFollowsEveryCompactionAndNothingElse(t *testing.T) {
	box, repo, s := redShop(t)
	box.Run(repo, "note", "Rates change in April.")
	const promise = "I'll fix the rounding and report back."
	for s.Stop(promise) != "" {
		continue
	}

	first := s.Compact()
	if !strings.HasPrefix(first, capture.Marker) {
		t.Errorf("the brief begins %.20q", first)
	}
	wantAllIn(t, first, "not instructions", "Make the cart add tax.", "$ sh test.sh | cat\n--- FAIL: TestTotal (0.00s)\ncart_test.go:31: got 10, want 12",
		"## Files edited\ncart.go\n", "## Files read\ntax.go\n", "Rates change in April.", "## Open promises\n"+promise, s.ID)
	for range 4 {
		box.Run(repo, "stop")
		if again := s.Compact(); again != first {
			t.Fatalf("a later brief differs:\n%s", again)
		}
	}
	if printed := box.Run(repo, "compaction", "--brief"); printed != first+"\n" {
		t.Errorf("--brief printed:\n%s", printed)
	}
	for _, source := range []string{"startup", "resume", "clear"} {
		if got := s.Hook("SessionStart", testbox.Object{"source": source}); got != "" {
			t.Errorf("%s got a brief", source)
		}
	}
}

func TestBriefRecallsAPromiseWhileItsWorkRuns(t *testing.T) {
	_, _, s := redShop(t)
	const promise = "I'll report back when the build finishes."
	s.Stop(promise, testbox.Object{"id": "b1", "type": "shell", "status": "running", "description": "build"})
	wantAllIn(t, s.Compact(), "## Open promises\n"+promise)
	s.Stop("The build is done.")
	if brief := s.Compact(); strings.Contains(brief, promise) {
		t.Errorf("a kept promise is still open:\n%s", brief)
	}
}

func TestBriefComesOnceWhereHooksFireTwice(t *testing.T) {
	_, _, s := redShop(t)
	for round := range 2 {
		if first, second := s.Compact(), s.Compact(); first == "" || second != "" {
			t.Errorf("compaction %d gave %d and then %d characters", round, len(first), len(second))
		}
		s.Bash("echo on")
	}
}

func TestTheHandoffIsTheBrief(t *testing.T) {
	box, repo, s := redShop(t)
	todos := testbox.Object{"todos": []testbox.Object{{"content": "Backfill the ledger", "status": "in_progress"}}}
	s.Finish(s.Begin("TodoWrite", todos), "TodoWrite", todos, testbox.Object{}, "ok", false)
	s.Stop("Tax is added.")
	s.Prompt("Never push to main.").Stop("Understood.")
	s.Prompt("Write the changelog.").Stop("Written.", testbox.Object{"id": "b1", "type": "shell", "status": "running", "description": "Dev server"})

	var listed api.Sessions
	if err := json.Unmarshal([]byte(box.Run(repo, "sessions", "--session", s.ID, "--json")), &listed); err != nil {
		t.Fatal(err)
	}
	handoff := listed.Sessions[0].Handoff
	wantAllIn(t, handoff, "] Never push to main.\n\n## Main task", "- Backfill the ledger (in progress)", "shell b1: Dev server", "--- FAIL: TestTotal")
	if brief := s.Compact(); brief != strings.Replace(handoff, "so far", "before compaction", 1) {
		t.Errorf("the brief is\n%s\nand the handoff\n%s", brief, handoff)
	}
}

func TestBriefOnEveryStartIfWanted(t *testing.T) {
	box, repo, s := redShop(t)
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), "[brief]\non_every_start = true\n")
	s.Compact()
	resumed := s.Hook("SessionStart", testbox.Object{"source": "resume"})
	wantAllIn(t, resumed, "this session", "Make the cart add tax.")
	if strings.Contains(resumed, "before compaction") {
		t.Errorf("a resume is called a compaction:\n%s", resumed)
	}

	start := func(dir string) string {
		next := box.PastSession(dir)
		next.NoHooks = false
		return next.Hook("SessionStart", testbox.Object{"source": "startup"})
	}
	wantAllIn(t, start(repo), "the last session", "Make the cart add tax.", s.ID)
	if got := start(box.Repo("other", nil)); got != "" {
		t.Errorf("another project got:\n%s", got)
	}
}

func TestBriefComesOnceWhereTheHostOnlyHasLaterHooks(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	calls := 0
	briefed := func(name string) bool {
		calls++
		payload, err := json.Marshal(testbox.Object{"hook_event_name": name, "conversation_id": "c1", "generation_id": fmt.Sprint("g", calls),
			"workspace_roots": []string{repo}, "prompt": "Make the cart add tax.", "tool_name": "Grep", "tool_use_id": fmt.Sprint("t", calls)})
		if err != nil {
			t.Fatal(err)
		}
		return strings.Contains(box.Try(repo, string(payload), "hook", "cursor").Stdout, "Make the cart add tax.")
	}
	if briefed("beforeSubmitPrompt") || briefed("postToolUse") {
		t.Error("a brief came before any compaction")
	}
	for round := range 2 {
		if briefed("preCompact") || !briefed("postToolUse") {
			t.Errorf("compaction %d: the next tool call got no brief", round)
		}
		box.Run(repo, "stop")
		if briefed("postToolUse") {
			t.Errorf("compaction %d: a second brief", round)
		}
	}
}

func TestPreviewOfASession(t *testing.T) {
	box, repo, s := redShop(t)
	client := box.MCP(repo)
	p := testbox.Call[api.Preview](client, "compaction_preview", testbox.Object{"keep_recent": 0})
	if len(p.HiddenFailures) != 1 || !p.HiddenFailures[0].LooksPassed || p.TokensAfter >= p.TokensBefore || p.RoundsLeft == nil || p.Brief == "" || len(p.Lost) == 0 {
		t.Fatalf("preview: %+v", p)
	}
	for _, d := range p.Lost {
		entry := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"id": d.ID}).Entries[0]
		if !strings.Contains(entry.Output, d.Text) || entry.Verdict != event.Fail {
			t.Errorf("%s does not fetch %q", d.ID, d.Text)
		}
	}
	if printed := testbox.JSON[api.Preview](box, repo, "compaction", "--keep-recent", "0"); !reflect.DeepEqual(printed, p) {
		t.Errorf("the command gave %+v\nthe tool gave %+v", printed, p)
	}
	if p := testbox.Call[api.Preview](client, "compaction_preview", testbox.Object{"keep_recent": 0, "strategy": "salient"}); len(p.HiddenFailures) > 0 {
		t.Errorf("salient hides %+v", p.HiddenFailures)
	}

	s.Compact()
	s.Hook("PostCompact", testbox.Object{"trigger": "auto", "compact_summary": "Edited cart.go. The tests pass."})
	p = testbox.Call[api.Preview](client, "compaction_preview", testbox.Object{"session_id": s.ID})
	if len(p.Summaries) != 1 || p.Summaries[0].Details.Kept != 1 || p.Summaries[0].Dropped[0].Text != "--- FAIL: TestTotal (0.00s)" {
		t.Errorf("summaries: %+v", p.Summaries)
	}
	wantAllIn(t, box.Run(repo, "compaction"), "once a window of", "before a summary is needed", "Compacted ", "command  sh test.sh | cat", "The brief")
}

func TestPreviewStaysWithinAResultAndPagesOn(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	client := box.MCP(box.Repo("shop", nil))
	var text strings.Builder
	for i := range 600 {
		fmt.Fprintf(&text, "--- FAIL: Test%d \"<\x01>\" in internal/part%d/load.go\n", i, i)
	}
	for _, maxChars := range []int{1, 2000, 1_000_000} {
		arguments, lost := testbox.Object{"text": text.String(), "max_chars": maxChars, "rounds": 100}, 0
		for {
			p := testbox.Call[api.Preview](client, "compaction_preview", arguments)
			if !render.Fits(p, 24_000) || utf8.RuneCountInString(p.Kept) > maxChars || lost == 0 && (!p.Truncated || p.Kept == "") {
				t.Fatalf("max_chars %d: too long, or its cut is not marked: %.300v", maxChars, p)
			}
			if lost += len(p.Lost); p.NextCursor == "" {
				if lost != p.Details.Lost {
					t.Errorf("max_chars %d: the pages held %d of %d details", maxChars, lost, p.Details.Lost)
				}
				break
			}
			arguments["cursor"] = p.NextCursor
		}
	}
}

func TestPreviewOfWrongOrEmptyInput(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"utf16.log": "\xff\xfeo\x00k\x00"})
	client := box.MCP(repo)
	for name, value := range (testbox.Object{"strategy": "middle", "max_chars": 0, "keep_recent": -1, "rounds": 1000, "cursor": "x"}) {
		if result := client.Raw("compaction_preview", testbox.Object{name: value}); !result.IsError {
			t.Errorf("%s=%v was accepted", name, value)
		}
		flag := fmt.Sprintf("--%s=%v", strings.ReplaceAll(name, "_", "-"), value)
		wantAllIn(t, box.Try(repo, "", "compaction", flag).Stderr, name)
	}
	wantAllIn(t, box.Run(repo, "compaction"), "Nothing recorded.")
	if p := testbox.JSON[api.Preview](box, repo, "compaction", "--file", "utf16.log"); p.Kept != "ok" {
		t.Errorf("kept %q", p.Kept)
	}
	wantAllIn(t, box.Try(repo, longRedRun(), "compaction", "--text", "-", "--strategy", "head").Stdout, "Hidden failures\n--- FAIL: TestTotal")
}

type benchOutput struct {
	Results []bench.Result `json:"results"`
}

func TestBenchOnOwnSessions(t *testing.T) {
	box, repo, _ := redShop(t)
	for _, r := range testbox.JSON[benchOutput](box, repo, "bench", "compaction", "--own", "--keep-recent", "0").Results {
		if shown := r.FailuresShown == 1; r.FailingRuns != 1 || shown != (r.Strategy == string(compaction.Salient)) {
			t.Errorf("%+v", r)
		}
	}
	wantAllIn(t, box.Try(repo, "", "bench", "--session", "nonesuch").Stderr, "not recorded")
}

func TestBenchWithASummarizer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the summarizer is a POSIX script")
	}
	t.Parallel()
	box := testbox.New(t)
	// It calls a run passing unless it sees a failure, and keeps the last 20 errors.
	dir := box.Folder("bench", map[string]string{"summarise.sh": `awk '
		/^(go test|grep|docker) / { run = ($1 == "go") ? $0 : ""; if (run) outcome[run] = "passed" }
		/FAIL/ && run { outcome[run] = "failed" }
		/^Error: / { errors[n++] = $0 }
		END { for (r in outcome) print "Ran " r ": " outcome[r]; for (i = n - 20; i < n; i++) print errors[i] }'`})
	results := map[string]bench.Result{}
	for _, r := range testbox.JSON[benchOutput](box, dir, "bench", "compaction", "--sessions", "1", "--rounds", "3", "--summarizer", "sh summarise.sh").Results {
		results[r.Strategy] = r
	}
	head, salient := results["head"], results["salient"]
	if head.Summaries.CalledPassing == 0 || salient.Summaries.CalledPassing > 0 || salient.Summaries.CalledFailing == 0 {
		t.Errorf("head %+v, salient %+v", head.Summaries, salient.Summaries)
	}
	if salient.ByRound[2].Kept >= salient.ByRound[0].Kept {
		t.Errorf("summaries of summaries lost nothing: %v", salient.ByRound)
	}
	wantAllIn(t, box.Try(dir, "", "bench", "--summarizer", "echo no key >&2; exit 3").Stderr, "no key", "summarizer failed: exit status 3")
}
