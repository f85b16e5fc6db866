package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store/event"
)

func wantTimeline(t *testing.T, box *testbox.Box, want ...string) {
	t.Helper()
	if got := box.Timeline(); !slices.Equal(got, want) {
		t.Errorf("the timeline is\n  %s\nand should be\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func TestHooksAndTranscriptMakeOneTimeline(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Repo("shop", nil))
	s.Prompt("yes").Think("Check the tree first.").Say("Looking.").Say("  \n")
	s.Bash("echo fine")
	box.Entries() // a question in mid-turn must not disturb the order
	s.Bash("exit 3")
	s.Stop("Done.")
	s.Prompt("yes").Stop("Done.")

	want := []string{"heard: yes", "thought: Check the tree first.", "said: Looking.", "did: Bash (completed): echo fine",
		"did: Bash (failed): exit 3", "said: Done.", "heard: yes", "said: Done."}
	wantTimeline(t, box, want...)

	box.Run(box.Home, "import", s.Transcript)
	box.Run(box.Home, "stop")
	if err := os.Remove(s.Transcript); err != nil { // the host's own clean-up
		t.Fatal(err)
	}
	wantTimeline(t, box, want...)
}

func TestAHookIsReflectedBeforeItsTranscriptIs(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Repo("shop", nil))
	for range 2 { // the same hook, wired twice
		s.Hook("UserPromptSubmit", testbox.Object{"prompt": "Build it.", "prompt_id": "4b6c1f0e-52d1-4c3e-9a57-0d8f1e2a3b4c"})
	}
	s.Hook("PreToolUse", testbox.Object{"tool_name": "Bash", "tool_input": testbox.Object{"command": "make"}, "tool_use_id": "toolu_01AbCdEfGhIjKlMnOpQrStUv"})
	wantTimeline(t, box, "heard: Build it.", "did: Bash (running): make")
}

func TestARewrittenTranscriptIsReadAgain(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Repo("shop", nil)).Prompt("Go.").Think("A first thought, long enough to be cut from the file.")
	box.Entries()
	first, _, _ := strings.Cut(box.ReadFile(s.Transcript), "\n")
	box.WriteFile(s.Transcript, first+"\n")
	s.Think("Second.").Think("Third.")
	wantTimeline(t, box, "heard: Go.", "thought: A first thought, long enough to be cut from the file.", "thought: Second.", "thought: Third.")
}

func TestTheLogReadsLikeADay(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	box.Session(repo).Prompt("what's up?").Stop("Two lines,\nand \x1b[2Jan escape.")
	want := regexp.MustCompile(`^\w{3} \d+ \w{3} \d{4} · shop · claude-code · session \S+\n` +
		`\d\d:\d\d:\d\d  heard    what's up\?\n\d\d:\d\d:\d\d  said     Two lines,\n {19}and ␛\[2Jan escape\.\n$`)
	if got := box.Run(repo, "log"); !want.MatchString(got) {
		t.Errorf("the log reads\n%s", got)
	}
}

func TestFiltersNarrowTheTimeline(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	shop, other := box.Repo("one/shop", map[string]string{"sub/a": ""}), box.Repo("two/shop", nil)
	first := box.Session(shop).Prompt("First.").Think("Hm.")
	box.Session(filepath.Join(shop, "sub")).Prompt("Second.")
	box.Session(other).Prompt("Elsewhere.")
	box.Session(box.Repo("blog", nil)).Prompt("Blogged.")
	box.Run(shop, "note", "Remember", "this.")

	for flags, want := range map[string]string{
		"":                                "First. Hm. Second. Remember this.",
		"--kinds heard":                   "First. Second.",
		"--limit 1":                       "Remember this.",
		"--session " + first.ID[:8]:       "First. Hm.",
		"--session current":               "Second.",
		"--project ../../two/shop":        "Elsewhere.",
		"--project blog":                  "Blogged.",
		"--project all --kinds heard":     "First. Second. Elsewhere. Blogged.",
		"--since 1h --until 2999-01-01":   "First. Hm. Second. Remember this.",
		"--until 1d":                      "",
		"--since 2999-01-01T00:00:00Z":    "",
		"--session no-such-session-known": "",
	} {
		var texts []string
		for _, entry := range testbox.JSON[api.Entries](box, shop, append([]string{"log"}, strings.Fields(flags)...)...).Entries {
			texts = append(texts, entry.Text)
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("log %s gave %q, want %q", flags, got, want)
		}
	}
	for project, want := range map[string]string{"typo": "no recorded project", "shop": "2 projects are called"} {
		if result := box.Try(shop, "", "log", "--project", project); result.Code == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("--project %s gave %+v", project, result)
		}
	}
	sessions := testbox.JSON[api.Sessions](box, shop, "sessions").Sessions
	if len(sessions) != 2 || sessions[1].ID != first.ID || sessions[1].Title != "First." || sessions[1].Entries != 2 || sessions[1].Project != shop {
		t.Errorf("sessions gave %+v", sessions)
	}
}

func TestAHugeFailingRunKeepsItsEndsAndItsVerdict(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.Session(repo).Prompt("Test it.")
	noise := strings.Repeat("=== RUN   TestSomethingThatPasses\n", 300_000) // 10 MB
	output := "the first line\n" + noise + "--- FAIL: TestCheckout (0.00s)\n" + noise + "FAIL\nthe last line\n"
	input := testbox.Object{"command": "go test -v ./... | cat"}
	s.Finish(s.Begin("Bash", input), "Bash", input, testbox.Object{"stdout": output}, output, false)

	did := testbox.JSON[api.Entries](box, repo, "log", "--id", box.Entries()[1].ID).Entries[0]
	if did.Verdict != event.Fail || !did.Truncated || len(did.Output) > 70_000 {
		t.Errorf("verdict %q, truncated %v, %d bytes of output", did.Verdict, did.Truncated, len(did.Output))
	}
	for _, part := range []string{"the first line", "--- FAIL: TestCheckout", "the last line"} {
		if !strings.Contains(did.Output, part) {
			t.Errorf("the kept output lacks %q", part)
		}
	}
}

func TestImportReadsATranscriptHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	source := testbox.New(t)
	s := source.PastSession(source.Home).Prompt("Perché è lento?").Think("Measure first.")
	s.Stop("It was the index.")
	clean := source.ReadFile(s.Transcript)
	wide := "\xFF\xFE"
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}

	for name, variant := range map[string]struct{ content, complaint string }{
		"byte order mark": {"\uFEFF" + clean, ""},
		"CRLF":            {strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		"blank lines":     {strings.ReplaceAll(clean, "\n", "\n \n"), ""},
		"spacing":         {strings.ReplaceAll(clean, `":`, `" : `), ""},
		"one line":        {strings.ReplaceAll(clean, "\n", ""), ""},
		"UTF-16":          {wide, ""},
		"junk":            {strings.Replace(clean, "\n", "\n\x00oops\n", 1), "t.jsonl:2: skipped"},
		"torn middle":     {strings.Replace(clean, "\n", "\n{\"type\":\"assis\n", 1), "t.jsonl:2: skipped"},
		"torn end":        {clean + `{"type":"assistant","mess`, "t.jsonl:4: skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			box := testbox.New(t)
			box.WriteFile(filepath.Join(box.Home, "t.jsonl"), variant.content)
			result := box.Try(box.Home, "", "import", "t.jsonl")
			if result.Code != 0 || !strings.Contains(result.Stderr, variant.complaint) || (result.Stderr == "") != (variant.complaint == "") {
				t.Errorf("import gave %+v", result)
			}
			wantTimeline(t, box, "heard: Perché è lento?", "thought: Measure first.", "said: It was the index.")
		})
	}
}

func TestImportFindsTheHostsFoldersAndAddsNothingTwice(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.PastSession(box.Repo("shop", nil)).Prompt("Write it.")
	s.Write("a.txt", "a\n")
	for n := range 2500 { // more than one commit holds
		s.Think(fmt.Sprint("Thought ", n))
	}
	if first := testbox.JSON[api.Imported](box, box.Home, "import"); first.Entries != 2502 || first.Edits != 1 || first.Sessions != 1 {
		t.Errorf("the first import gave %+v", first)
	}
	if again := testbox.JSON[api.Imported](box, box.Home, "import"); again.Entries+again.Edits != 0 {
		t.Errorf("the second import gave %+v", again)
	}
	for n, line := range box.Timeline()[2:] {
		if line != fmt.Sprint("thought: Thought ", n) {
			t.Fatalf("entry %d is %q", n, line)
		}
	}
}

func TestImportFailsOnlyForAPathWithNothingReadable(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	good := box.PastSession(box.Home).Prompt("Kept.").Transcript
	box.WriteFile(filepath.Join(box.Home, "other.json"), `{"name": "a package"}`)
	for _, bad := range []string{"other.json", "missing.jsonl"} {
		if result := box.Try(box.Home, "", "import", good, bad); result.Code == 0 || !strings.Contains(result.Stderr, bad) {
			t.Errorf("importing %s gave %+v", bad, result)
		}
	}
	wantTimeline(t, box, "heard: Kept.")
}

func TestMindlogOffRecordsNothing(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	box.Env = []string{"MINDLOG_OFF=1"}
	box.Session(box.Repo("shop", nil)).Prompt("Private.").Bash("true")
	if _, err := os.Stat(box.Data); err == nil {
		t.Error("the data folder was made")
	}
}

func TestARunThatDidNotFinishHasNotPassed(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	for _, status := range []string{"running", "interrupted", "completed"} {
		box.Try(box.Home, `{"session_id":"s","kind":"did","command":"go test ./...","output":"ok  \tshop\t0.1s","status":"`+status+`"}`, "hook", "generic")
	}
	entries := box.Entries()
	if len(entries) != 3 || entries[0].Verdict != "" || entries[1].Verdict != "" || entries[2].Verdict != event.Pass {
		t.Errorf("the entries are %+v", entries)
	}
}

func TestAnEmptyAnswerSaysWhy(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	shop, blog := box.Repo("shop", nil), box.Repo("blog", nil)
	box.Run(shop, "note", "A note.")
	for _, c := range []struct{ dir, command, want string }{
		{shop, "log --session zzzz", `no session "zzzz"`},
		{shop, "log --kinds heard", "Nothing recorded that fits."},
		{blog, "log", `"all" has the others`},
		{shop, "search walrus", "Nothing recorded matches."},
	} {
		if got := testbox.JSON[api.Entries](box, c.dir, strings.Fields(c.command)...); !strings.Contains(got.Notice, c.want) {
			t.Errorf("%s gave %+v", c.command, got)
		}
	}
}

func TestOneNoteCanBeForgottenByTheBeginningOfItsID(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	box.Run(box.Home, "note", "Keep the walrus.")
	id := testbox.JSON[api.Appended](box, box.Home, "note", "Lose the narwhal.").ID
	box.Run(box.Home, "forget", "--id", id[:8], "--yes")
	wantTimeline(t, box, "note: Keep the walrus.")
}

func TestANudgeFollowsTheAnswerThatItHolds(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Home).Prompt("Research it.")
	box.Entries() // the daemon is up before the stop asks it
	nudge := s.Stop("I've started the deep dive and will send you the report shortly.")
	s.Stop("Here it is.")
	wantTimeline(t, box, "heard: Research it.", "said: I've started the deep dive and will send you the report shortly.", "woke: "+nudge, "said: Here it is.")
}
