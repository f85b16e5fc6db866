package integration

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// why asks about cart.go by text, and returns the answer's first edit.
func (s *story) why(text string) api.Edit {
	s.T.Helper()
	answer := testbox.Call[api.Why](s.MCP(s.dir), "why_line", testbox.Object{"path": "cart.go", "text": text})
	if len(answer.Edits) == 0 {
		s.T.Fatalf("no edit for %q: %+v", text, answer)
	}
	return answer.Edits[0]
}

func whyEqual(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func whyHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestWhyQuotesTheEditsOwnTurn(t *testing.T) {
	s := newStory(t)
	s.agent.Think("An earlier turn.").Stop("Where?")
	s.agent.Prompt("Put the tax rate beside the currency.").Think("Germany has 19%.").Say("Adding it.").Think("A constant will do.")
	s.addsTax()
	s.agent.Think("Afterwards.").Bash("ls")
	s.agent.Bash(`go() { printf -- '--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop\t0.01s\n'; }; go test ./...`)
	s.agent.Stop("Done.")

	edit := s.why("taxRate")
	whyEqual(t, "the request", edit.UserRequest, "Put the tax rate beside the currency.")
	whyEqual(t, "the thinking", edit.Thinking, "Germany has 19%.\n\nA constant will do.")
	whyEqual(t, "the assistant's text", edit.AssistantText, "Adding it.")
	whyEqual(t, "the rest", edit.Proposal+edit.EarlierRequest+edit.Notice, "")
	whyEqual(t, "the diff", edit.Diff, "@@ -3,3 +3,4 @@\n const currency = \"EUR\"\n \n const decimals = 2\n+const taxRate = 19\n")
	if edit.NextCheck == nil || edit.NextCheck.Verdict != "fail" || edit.Model == "" || edit.SessionID != s.agent.ID {
		t.Errorf("got %+v", edit)
	}
	whyHolds(t, s.Run(s.dir, "why", "cart.go:6"), "cart.go:6  written by edit "+edit.ID, "request   Put the tax rate", "checks    failed: ", "+const taxRate")
	whyHolds(t, s.Run(s.dir, "blame", "cart.go"), edit.ID[:8], "6 │ const taxRate = 19", "6 lines: 1 by agents, 5 outside")
	whyHolds(t, s.Run(s.dir, "history", "cart.go"), "changed cart.go (+1 -0)")
}

func TestWhyAfterGoAheadsAndWithoutReasoning(t *testing.T) {
	s := newStory(t)
	s.agent.Stop("Flat or by region?")
	s.agent.Prompt("flat").Stop("Then I propose one constant.")
	s.agent.Prompt("ok, do it")
	s.addsTax()

	edit := s.why("taxRate")
	whyEqual(t, "the request", edit.UserRequest, "ok, do it")
	whyEqual(t, "the proposal", edit.Proposal, "Then I propose one constant.")
	whyEqual(t, "the earlier request", edit.EarlierRequest, "Add sales tax.")
	whyHolds(t, edit.Notice, "No reasoning was recorded")
}

func TestWhyOfASubagentsEdit(t *testing.T) {
	s := newStory(t)
	s.agent.Think("I will delegate.").Subagent("Write the constant.", func() {
		s.agent.Think("Percent will do.")
		s.addsTax()
	})
	edit := s.why("taxRate")
	whyEqual(t, "the request", edit.UserRequest, "Add sales tax.")
	whyEqual(t, "the task", edit.SubagentTask, "Write the constant.")
	whyEqual(t, "the thinking", edit.Thinking, "Percent will do.")
}

func TestWhyFollowsTheDiskAndTheLog(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.expectTax("cart.go")
	s.person("sed -i s/19/20/ cart.go")
	whyEqual(t, "a person's line", testbox.JSON[api.Why](s.Box, s.dir, "why", "cart.go:6").Spans[0].Origin, "outside")
	s.editsCart("again", "= 20", "= 21")
	whyEqual(t, "the author", s.labels[s.why("taxRate").ToolCallID], "again")
	whyEqual(t, "the author of a line that is gone", s.labels[s.why("taxRate = 19").ToolCallID], "tax")
	s.Run(s.dir, "forget", "--session", s.agent.ID, "--yes")
	if answer := testbox.JSON[api.Why](s.Box, s.dir, "why", "cart.go:6"); len(answer.Edits) > 0 {
		t.Errorf("a forgotten edit is still named: %+v", answer)
	}
}

func TestWhyFollowsABlockIntoAnotherFile(t *testing.T) {
	const block = "func Tax(amount int, region Region) int {\n\treturn amount * region.Rate() / 100\n}\n"
	s := newStory(t)
	s.editsCart("tax", "const decimals = 2\n", "const decimals = 2\n"+block)
	s.agent.Prompt("Give tax a file of its own.")
	s.labels[s.agent.Write("tax.go", "package shop\n\n"+block)] = "paste"
	s.editsCart("cut", block, "")
	s.person("mkdir money && mv tax.go money/levy.go")
	s.expect("money/levy.go", `
		paste | package shop
		tax   | func Tax(amount int, region Region) int {
		tax   |     return amount * region.Rate() / 100
		tax   | }`)
	whyHolds(t, s.Run(filepath.Join(s.dir, "money"), "why", "levy.go:4"), "moved here by edit", "only moved the lines", "Give tax a file of its own.")
}

func TestWhyAndHistoryKeepToTheBudget(t *testing.T) {
	const edits, budget = 40, 24_000
	s := newStory(t)
	for n := range edits {
		s.agent.Prompt(fmt.Sprintf("Add rate %d. %s", n, strings.Repeat("Some \"detail\". ", 300)))
		s.agent.Think(strings.Repeat("Réflexion. ", 3000) + fmt.Sprint("Nearest ", n)).Say(strings.Repeat("Narration. ", 300))
		s.agent.Edit("cart.go", "const decimals", fmt.Sprintf("const rate%d = %[1]d // %s\nconst decimals", n, strings.Repeat("long ", 200)))
	}
	client := s.MCP(s.dir)
	for tool, arguments := range map[string]testbox.Object{"why_line": {"line": 5, "end_line": 4 + edits}, "file_history": {"limit": 100}} {
		var ids []string
		for arguments["path"] = "cart.go"; arguments["cursor"] != ""; {
			result := client.Raw(tool, arguments)
			if size := max(utf8.RuneCount(result.Structured), utf8.RuneCountInString(result.Text)); size > budget {
				t.Fatalf("%s takes %d characters", tool, size)
			}
			page := testbox.Call[api.Why](client, tool, arguments)
			for _, edit := range page.Edits {
				if ids = append(ids, edit.ID); !edit.Truncated || !strings.HasPrefix(edit.Thinking, "…") || !strings.Contains(edit.Thinking, "Nearest") {
					t.Fatalf("%s cut an edit to %+v", tool, edit)
				}
			}
			arguments["cursor"] = page.NextCursor
		}
		if slices.Sort(ids); len(ids) != edits || len(slices.Compact(ids)) != edits {
			t.Errorf("the pages of %s hold %d edits", tool, len(ids))
		}
		whole := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"id": ids[0]})
		whyHolds(t, whole.Entries[0].Output, strings.Repeat("long ", 200)+"\n const decimals")
	}
}

func TestWhySaysHowToMendACall(t *testing.T) {
	s := newStory(t)
	s.agent.Write(".env", "SHOP_PIN=hunter2hunter2\n")
	client := s.MCP(s.dir)
	for _, test := range []struct {
		arguments testbox.Object
		isError   bool
		want      string
	}{
		{testbox.Object{"path": "cart.go"}, true, "give line"},
		{testbox.Object{"path": "cart.go", "line": 99}, true, "has 5 lines"},
		{testbox.Object{"path": "cart.go", "line": 3, "end_line": 2}, true, "end_line"},
		{testbox.Object{"path": "cart.go", "line": 1, "cursor": "x"}, true, "next_cursor"},
		{testbox.Object{"path": s.dir, "line": 1}, true, "not a file"},
		{testbox.Object{"path": "never.go", "line": 1}, false, "Nothing recorded"},
		{testbox.Object{"path": "cart.go", "text": "absent"}, false, "not in cart.go"},
		{testbox.Object{"path": "cart.go", "line": 5, "end_line": 99}, false, "cart.go:5  outside"},
		{testbox.Object{"path": ".env", "line": 1}, false, "not recorded (secret)"},
	} {
		result := client.Raw("why_line", test.arguments)
		if result.IsError != test.isError || !strings.Contains(result.Text, test.want) || strings.Contains(result.Text, "hunter2") {
			t.Errorf("%v gives %+v", test.arguments, result.Text)
		}
	}
}

func TestWhyKnowsANamesakeThatGitAlreadyHad(t *testing.T) {
	s := emptyStory(t)
	s.workIn(s.Repo("shop", map[string]string{"cart.go": storyFile, "old/cart.go": storyFile + "const taxRate = 19\n"}))
	s.addsTax()
	s.person("rm cart.go && touch old/cart.go")
	s.expectHistory("old/cart.go", "")
	whyHolds(t, s.Run(s.dir, "blame", "old/cart.go"), "0 by agents")
}
