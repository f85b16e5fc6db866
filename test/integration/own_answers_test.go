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
