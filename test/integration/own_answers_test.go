package integration

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestACommandThatAlsoAsksMindlogKeepsItsEditsAndNotItsOutput(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	shop, bank := b.Repo("shop", map[string]string{"a.txt": "a\n"}), b.Repo("bank", nil)
	b.Session(bank).Prompt("Lose the narwhal.").Stop("Lost.")
	s := b.Session(shop).Prompt("Keep the walrus.")
	s.Bash("git status; echo b >> a.txt; '" + b.Command(shop, "mindlog").Path + "' log --project all")
	s.Stop("Kept.")
	if !strings.Contains(b.ReadFile(s.Transcript), "narwhal") {
		t.Fatal("the agent was not shown the other project")
	}
	if why := b.Run(shop, "why", "a.txt:2"); !strings.Contains(why, "Keep the walrus.") {
		t.Errorf("the edit is not explained: %s", why)
	}
	b.Run(bank, "forget", "--project", ".", "--yes")
	privacyWantHeld(b, []string{"walrus"}, "narwhal")
}

func TestAFileHistoryIsToldFromAnotherServersByItsAnswer(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	shop, bank := b.Repo("shop", nil), b.Repo("bank", nil)
	b.Session(bank).Prompt("Lose the narwhal.").Write("a.txt", "a\n")

	answers := []string{"The heron wrote it."}
	for _, detail := range []string{"brief", "full"} {
		answer := b.MCP(bank).Raw("file_history", testbox.Object{"path": "a.txt", "detail": detail})
		answers = append(answers, answer.Text, string(answer.Structured))
	}
	if strings.Count(strings.Join(answers, ""), "narwhal") < 4 {
		t.Fatalf("the answers are %q", answers)
	}

	s := b.Session(shop).Prompt("Ask.")
	for _, answer := range answers {
		input := testbox.Object{"path": "a.txt"}
		s.Finish(s.Begin("mcp__memory__file_history", input), "mcp__memory__file_history", input, testbox.Object{"text": answer}, answer, false)
	}
	b.Run(bank, "forget", "--project", ".", "--yes")
	privacyWantHeld(b, []string{"heron"}, "narwhal")
}
