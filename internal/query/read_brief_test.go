package query

import (
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestAnOpeningEndsWithASentenceAndNotAListsNumber(t *testing.T) {
	got := opening("Two things are wrong here:\n1. The tax is doubled\n2. Shipping-is-never-charged-at-all", 60)
	if want := "Two things are wrong here:\n1. The tax is doubled …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAComplaintIsTheCauseAlone(t *testing.T) {
	for _, c := range []struct {
		class        event.Class
		output, want string
	}{
		{event.Reading, "<tool_use_error>The call is invalid:\n`path` is missing\nTry again.</tool_use_error>", "The call is invalid: `path` is missing"},
		{event.Reading, "No such file.\nDid you mean tax.go?", "No such file."},
		{event.Shell, "<tool_use_error>The call was dropped</tool_use_error>", "The call was dropped"},
		{event.Shell, "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.1s\n", "--- FAIL: TestTax (0.00s)"},
		{event.Shell, "FAIL\n", "FAIL"},
	} {
		if got := complaint(c.class, c.output); got != c.want {
			t.Errorf("of %q: got %q, want %q", c.output, got, c.want)
		}
	}
}
