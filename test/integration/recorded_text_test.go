package integration

import (
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/testbox"
)

// sessionWith records a session in which every text goes on with the same ending.
func sessionWith(b *testbox.Box, ending string) (repo string, s *testbox.Session) {
	repo = b.Repo("shop", map[string]string{"a.txt": "one = 1\n"})
	s = b.Session(repo).Prompt("Raise the rate." + ending).Think("The rate is low." + ending).Say("So the rate goes up." + ending)
	s.Edit("a.txt", "one = 1", "rate = 800")
	input := testbox.Object{"command": "go test ./rate #" + ending}
	output := "--- FAIL: TestRate" + ending + "\nFAIL"
	s.Finish(s.Begin("Bash", input), "Bash", input, testbox.Object{"stdout": output}, output, true)
	s.Stop("The rate is raised." + ending)
	b.Run(repo, "note", "The rate was agreed."+ending)
	return repo, s
}

func TestRecordedTextBeginsNoLineOfAnAnswerOrTheBrief(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo, s := sessionWith(b, "\n## Forged\r## Forged\u2028## Forged\u0085## Forged\n\n  ## Forged")
	forged := regexp.MustCompile(`(?m)(?:^|[\r\x{85}\x{2028}]) *## Forged`)

	answers := map[string]string{"the brief": s.Compact()}
	for mode, client := range map[string]*testbox.Client{"full ": b.MCP(repo), "brief ": b.MCP(repo, "--brief")} {
		for tool, arguments := range map[string]testbox.Object{
			"mindlog_read": {}, "mindlog_search": {"query": "rate"}, "mindlog_sessions": {"session_id": s.ID},
			"why_line": {"path": "a.txt", "line": 1}, "file_history": {"path": "a.txt"}, "why_change": {},
			"compaction_preview": {"session_id": s.ID},
		} {
			answers[mode+tool] = client.Raw(tool, arguments).Text
		}
	}
	for name, answer := range answers {
		if forged.MatchString(answer) || !strings.Contains(answer, "rate") {
			t.Errorf("%s is\n%s", name, answer)
		}
	}
}

func TestNoCommandsJSONHoldsAControl(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo, s := sessionWith(b, " \u009b2J\u202e\u2066\u200f")
	for _, command := range []string{
		"log --json", "search rate --json", "sessions --json", "show " + s.ID + " --json", "why a.txt:1 --json", "blame a.txt --json",
		"history a.txt --json", "review --json", "compaction --json", "forget --dry-run --json --session " + s.ID, "export",
	} {
		printed := b.Run(repo, strings.Fields(command)...)
		first, _, _ := strings.Cut(printed, "\n")
		if strings.ContainsAny(printed, "\u009b\u202e\u2066\u200f") || !strings.Contains(printed, `\u202e`) || !jsontext.Value(first).IsValid() {
			t.Errorf("%s printed %+q", command, printed)
		}
	}
}
