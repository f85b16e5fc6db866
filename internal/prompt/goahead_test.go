package prompt

import (
	"strings"
	"testing"
)

func TestGoAheads(t *testing.T) {
	const statement, question = "I would add a Tax function.", "Which database shall I use?"
	for _, test := range []struct {
		prompt, answer string
		want           bool
	}{
		{"yes", statement, true},
		{"Yep, let's do it!", statement, true},
		{"ok, go ahead with the second option please", statement, true},
		{"Implement 1,2 and 3.", statement, true},
		{"refactor it", statement, true},
		{"sì, procedi", statement, true},
		{"好的，继续", statement, true},
		{"👍", statement, true},
		{"postgres with pgx", question, true},
		{"postgres with pgx", statement, false},
		{"Rename Count.", statement, false},
		{"Add sales tax to the cart.", question, false},
		{"ok now add a login page", statement, false},
		{"修复数据库连接池的问题", statement, false},
		{"yes, but we don't need to push", statement, true},
		{"Let's write those first 3 :)", statement, true},
		{"let's not leave the docs until everything else is done", statement, true},
		{"no, put the rate in the config", statement, true},
		{"put it in the checkout handler", statement, true},
		{"ok cool let's go - write the design", statement, true},
		{"No tests pass on Windows.", statement, false},
		{"Count in cents.", statement, false},
		{"Add tax and test it.", statement, false},
		{"Let's add a login page.", statement, false},
		{"Document this function for new readers.", statement, false},
		{"Wait for the lock before writing.", statement, false},
		{"yes. " + strings.Repeat("Then build another page. ", 8), statement, false},
		{"/review", question, false},
	} {
		if got := Leans(test.prompt, test.answer); got != test.want {
			t.Errorf("%q after %q: got %v", test.prompt, test.answer, got)
		}
	}
}

func TestCommands(t *testing.T) {
	for text, want := range map[string]bool{"/theme": true, "/shop:review the cart": true, "!ls": true, "/src/cart.go is broken": false, "/ 2": false, "theme": false} {
		if IsCommand(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
