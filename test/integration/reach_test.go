package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

const addRate = "echo 'const taxRate = 19' >> cart.go"

func TestACommandsEditsOutliveAKilledDaemon(t *testing.T) {
	s := newStory(t)
	s.editsCart("first", "EUR", "GBP")
	input := testbox.Object{"command": "sed -i s/GBP/USD/ cart.go; " + addRate}
	call := s.agent.Begin("Bash", input)

	daemon, err := os.FindProcess(testbox.JSON[api.Status](s.Box, s.dir, "status").PID)
	if err != nil || daemon.Kill() != nil {
		t.Fatal("cannot kill the daemon")
	}
	s.Sh(s.dir, input["command"].(string))
	s.labels[s.agent.Finish(call, "Bash", input, testbox.Object{}, "", false)] = "tax"
	s.expect("cart.go", `
		-   | package shop
		tax | const currency = "USD"
		-   | const decimals = 2
		tax | const taxRate = 19`)
}

func TestAnMCPToolsEditIsItsOwnAndAReadersIsNot(t *testing.T) {
	s := newStory(t)
	for tool, change := range map[string]string{"mcp__serena__insert_after_symbol": addRate, "mcp__serena__find_symbol": "sed -i 1G cart.go"} {
		input := testbox.Object{"relative_path": "cart.go"}
		call := s.agent.Begin(tool, input)
		s.Sh(s.dir, change)
		s.labels[s.agent.Finish(call, tool, input, testbox.Object{}, "ok", false)] = "tax"
	}
	s.expectTax("cart.go")
	s.expectHistory("cart.go", "tax")
}

func (s *story) launches(command string) string {
	input := testbox.Object{"command": command, "run_in_background": true}
	return s.agent.Finish(s.agent.Begin("Bash", input), "Bash", input, testbox.Object{"backgroundTaskId": "b1"}, "", false)
}

func TestABackgroundCommandsEditsArriveWhenItEnds(t *testing.T) {
	s := newStory(t)
	s.labels[s.launches("./generate")] = "tax"
	s.agent.Stop("It is running.", testbox.Object{"id": "b1", "type": "shell", "status": "running"})
	s.Sh(s.dir, addRate)
	s.agent.Hook("UserPromptSubmit", testbox.Object{"prompt": "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>"})
	s.expectTax("cart.go")
}

func TestAServerThatIsStoppedWroteNothingThatAPersonSaved(t *testing.T) {
	s := newStory(t)
	s.launches("npm run dev")
	s.person(addRate)
	input := testbox.Object{"task_id": "b1"}
	s.agent.Finish(s.agent.Begin("TaskStop", input), "TaskStop", input, testbox.Object{}, "ok", false)
	s.agent.Stop("Stopped.")
	s.expectHistory("cart.go", "")
}

func TestCarriedWorkKeepsItsAuthor(t *testing.T) {
	for _, command := range []string{"git -C ../tax diff | git apply", "cp ../tax/cart.go ."} {
		t.Run(command, func(t *testing.T) {
			s := newStory(t)
			s.person("git worktree add -q ../tax")
			s.workIn("tax").addsTax()
			s.workIn("shop").runs("carry", command)
			s.expectTax("cart.go")
		})
	}
}

func TestWorkThatIsCarriedUnseenIsNotTheCommands(t *testing.T) {
	for _, command := range []string{"from=../tax; cp $from/cart.go .", "cp ../tax/cart.go . && git worktree remove --force ../tax"} {
		t.Run(command, func(t *testing.T) {
			s := newStory(t)
			s.person("git worktree add -q ../tax")
			s.workIn("tax").addsTax()
			s.workIn("shop").runs("carry", command)

			why := testbox.JSON[api.Why](s.Box, s.dir, "why", "cart.go:6")
			if why.Spans[0].Origin != "uncertain" || s.labels[why.Edits[0].ToolCallID] != "tax" {
				t.Errorf("got %+v", why)
			}
		})
	}
}

func TestAQuestionFollowsTheAgentIntoAWorktree(t *testing.T) {
	s := newStory(t)
	client := s.MCP(s.dir)
	s.person("git worktree add -q .agent/worktrees/tax")
	s.agent.Dir = filepath.Join(s.dir, ".agent/worktrees/tax")
	s.editsCart("usd", "EUR", "USD")

	arguments := testbox.Object{"path": "cart.go", "line": 3}
	meta := testbox.Object{"claudecode/toolUseId": s.agent.Begin("mcp__mindlog__why_line", arguments)}
	whyHolds(t, string(client.Request("tools/call", testbox.Object{"name": "why_line", "arguments": arguments, "_meta": meta})), "USD", `"agent"`)
}

func TestAGoAheadAfterARewindAnswersTheEarlierReply(t *testing.T) {
	s := newStory(t)
	s.agent.Stop("I propose whole percents. Shall I write it?")
	fork := testbox.Object{"parentUuid": "5f0c1b7e-52a4-4d0e-9a51-0c3d1f6b8a27"}
	s.agent.Log("user", "What about a hosted service for the rates?", fork)
	s.agent.Say("I propose a hosted service. Shall I start?")
	s.agent.Log("user", "yes", fork)
	s.addsTax()

	edit := testbox.Call[api.Why](s.MCP(s.dir), "why_line", testbox.Object{"path": "cart.go", "line": 6}).Edits[0]
	whyHolds(t, edit.Proposal, "whole percents")
	whyEqual(t, "the earlier request", edit.EarlierRequest, "Add sales tax.")
	if reasons := fmt.Sprint(edit.Reasons); strings.Contains(reasons, "hosted") {
		t.Errorf("what was taken back is among the reasons: %s", reasons)
	}
}

func TestAProjectsFolderMayHaveAColon(t *testing.T) {
	s := emptyStory(t)
	s.workIn(s.Repo("shop:2", map[string]string{"cart.go": storyFile})).runs("tax", addRate)
	s.expectTax("cart.go")
	whyHolds(t, s.Run(s.Home, "log", "--project", "shop:2"), "Add sales tax.")
	whyHolds(t, s.Run(s.Home, "why", "shop:2/cart.go:6"), "Add sales tax.")
	whyHolds(t, s.MCP(s.Home).Raw("mindlog_read", testbox.Object{"project": "shop:2"}).Text, "Add sales tax.")
}

func TestJujutsusWorkspacesAreOneProjectWithGitsClones(t *testing.T) {
	if _, err := exec.LookPath("jj"); err != nil {
		t.Skip("jj is not installed")
	}
	s := emptyStory(t)
	s.Repo("origin", map[string]string{"cart.go": storyFile})
	s.askIn(s.Home).person(`jj git init --no-colocate shop && git --git-dir shop/.jj/repo/store/git fetch -q origin HEAD:refs/remotes/origin/main &&
		cd shop && jj git import && jj new main@origin && jj workspace add ../tax`)
	s.workIn("tax").runs("tax", addRate+" && jj bookmark create tax -r @")
	s.workIn("shop").runs("new", "jj new tax")
	s.expectTax("cart.go")
	whyHolds(t, s.Run(s.Home+"/origin", "log"), "Add sales tax.")
}
