package integration

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func TestWhyGivesNoReasonForAnOutsideLine(t *testing.T) {
	s := newStory(t)
	s.agent.Think("Unrelated thought.").Say("Unrelated words.")
	s.addsTax()
	s.agent.Bash(`go() { echo 'ok  	shop	0.01s'; }; go test ./...`)

	client, arguments := s.MCP(s.dir), testbox.Object{"path": "cart.go", "line": 3}
	answer := testbox.Call[api.Why](client, "why_line", arguments)
	if len(answer.Edits) != 1 || answer.Spans[0].SeenIn != answer.Edits[0].ID || s.labels[answer.Edits[0].ToolCallID] != "tax" {
		t.Fatalf("got %+v", answer)
	}
	whyHolds(t, answer.Edits[0].Notice, "did not write the lines")
	result := client.Raw("why_line", arguments)
	whyHolds(t, result.Text, "outside", "older than edit "+answer.Edits[0].ID)
	for _, part := range []string{"Unrelated", "sales tax", "taxRate", "go test"} {
		if all := result.Text + string(result.Structured); strings.Contains(all, part) {
			t.Errorf("%q is in\n%s", part, all)
		}
	}
}

func TestReadFetchesAllThatWhyCut(t *testing.T) {
	s := newStory(t)
	texts := []string{strings.Repeat("Requirement. ", 900), strings.Repeat("Reflection. ", 900), strings.Repeat("Narration. ", 900)}
	s.agent.Prompt(texts[0] + "End.").Think(texts[1] + "End.").Say(texts[2] + "End.")
	s.addsTax()
	edit := s.why("taxRate")
	if !edit.Truncated || !strings.HasPrefix(edit.Thinking, "…Reflection.") || !strings.Contains(edit.UserRequest, "Requirement. […] Requirement.") {
		t.Fatalf("the words are not cut between words: %+v", edit)
	}
	client, all := s.MCP(s.dir), ""
	for arguments := (testbox.Object{"id": edit.ID}); arguments["cursor"] != ""; {
		page := testbox.Call[api.Entries](client, "mindlog_read", arguments)
		all, arguments["cursor"] = all+page.Entries[0].Output+page.Entries[0].Input, page.NextCursor
	}
	whyHolds(t, all, "user_request:\n"+texts[0], "thinking:\n"+texts[1], "assistant_text:\n"+texts[2], "+const taxRate")
}

func TestWhyPointsToABetterQuestion(t *testing.T) {
	s := newStory(t)
	s.agent.Write("cmd/x/main.go", "package main\n")
	whyHolds(t, s.Run(s.dir, "why", "main.go:10"), "Did you mean cmd/x/main.go?")

	s.agent = s.PastSession(s.dir).Prompt("Add sales tax.")
	s.person("echo 'package shop' > gone.go")
	call, input := s.agent.Begin("Edit", testbox.Object{"file_path": s.dir + "/gone.go"}), testbox.Object{"file_path": s.dir + "/gone.go"}
	hunk := testbox.Object{"oldStart": 40, "oldLines": 1, "newStart": 40, "newLines": 2, "lines": []string{" const decimals = 2", "+const taxRate = 19"}}
	s.agent.Finish(call, "Edit", input, testbox.Object{"filePath": s.dir + "/gone.go", "structuredPatch": []testbox.Object{hunk}}, "", false)
	s.person("rm gone.go")
	s.Run(s.dir, "import", s.agent.Transcript)
	whyHolds(t, s.Run(s.dir, "why", "gone.go:41"), "only from patches", "--text", "mindlog history")
	whyHolds(t, s.MCP(s.dir).Raw("why_line", testbox.Object{"path": "gone.go", "line": 41}).Text, "with text", "file_history")
	if answer := s.Run(s.dir, "why", "gone.go", "--text", "taxRate"); !strings.Contains(answer, "written by") || strings.Contains(answer, "--text") {
		t.Errorf("a question by text was answered with\n%s", answer)
	}
}

func TestBlameNamesARequestOnce(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.editsCart("dollars", "EUR", "USD")
	if blame := s.Run(s.dir, "blame", "cart.go"); strings.Count(blame, "Add sales tax.") != 1 || strings.Count(blame, "  1 line\n") != 2 {
		t.Errorf("got\n%s", blame)
	}
}

func TestWhyOfARelativePathAmongAllProjects(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	client, arguments := s.MCP(s.Folder("elsewhere", nil), "--project", "all"), testbox.Object{"path": "cart.go", "line": 6}
	whyEqual(t, "the author", s.labels[testbox.Call[api.Why](client, "why_line", arguments).Edits[0].ToolCallID], "tax")

	s.workIn(s.Repo("store", map[string]string{"cart.go": storyFile + "// of the store\n"})).addsTax()
	result := client.Raw("why_line", arguments)
	if !result.IsError {
		t.Errorf("one of two projects was chosen: %s", result.Text)
	}
	whyHolds(t, result.Text, "several projects", "shop", "store")
}
