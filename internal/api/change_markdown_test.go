package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/checks"
)

func TestAHugeChangeStillFitsAPullRequest(t *testing.T) {
	var c Explained
	for n := range 500 {
		turn := ChangeTurn{Request: fmt.Sprint("Task ", n), Check: Check{State: checks.Passed}}
		for file := range 100 {
			turn.Ranges = append(turn.Ranges, LineRange{fmt.Sprintf("regions/%d/%d.go", n, file), 1, 9})
		}
		c.Turns = append(c.Turns, turn)
	}
	c.Turns[499].Check.State = checks.Failed

	markdown := c.Markdown()
	if len(markdown) > 65_536 {
		t.Errorf("it has %d bytes", len(markdown))
	}
	for _, want := range []string{"Task 499", "and 70 more files", "more items did not fit", "prompts"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("it lacks %q", want)
		}
	}
}
