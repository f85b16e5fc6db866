//go:build hosts

package hosts

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

// In a terminal no flag asks for reasoning: only the setting that init makes.
func TestClaudeCodeInATerminalSendsItsReasoning(t *testing.T) {
	a := newUser(t).claudeCode()
	if _, err := exec.LookPath("script"); err != nil {
		t.Skip("it needs script, from util-linux, for a terminal")
	}
	a.converse = func(prompt string, _ bool) error {
		screen := a.home + "/screen"
		terminal := a.command("script", "--quiet", "--flush", "--command", `stty cols 120 rows 40; exec "$CLAUDE" "$PROMPT"`, screen)
		terminal.Env = append(terminal.Env, "TERM=xterm-256color", "CLAUDE="+a.claudeProgram(), "PROMPT="+prompt)
		if _, err := terminal.StdinPipe(); err != nil { // a keyboard that stays silent
			return err
		}
		a.start(terminal)
		for deadline := time.Now().Add(time.Minute); !strings.Contains(a.mindlog("log"), "The discount is in."); time.Sleep(500 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the turn did not end; see %s", screen)
			}
		}
		return nil
	}
	a.addDiscount()
	a.expectDiscountLog()
	a.expectIn("why", a.mindlog("why", "discount.py:1", "--json"), request, reasoning)
}
