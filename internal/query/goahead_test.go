package query

import "testing"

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
		{"/review", question, false},
	} {
		if got := isShort(test.prompt) && isGoAhead(test.prompt, test.answer); got != test.want {
			t.Errorf("%q after %q: got %v", test.prompt, test.answer, got)
		}
	}
}
