package integration

import (
	"os"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestTheDemoShowsRealAnswersAndLeavesNothing(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	temporary := box.Folder("tmp", nil)
	box.Env = []string{"TMPDIR=" + temporary}
	rest := box.Run(box.Home, "demo")
	for _, want := range []string{"heard    Add sales tax", "why_line", "round half up, once", "mindlog_search", "Floats drift",
		"follow_through", "TestDiscountBeforeTax", "[mindlog]", "report back", "[mindlog]", "Total = 1972, want 1944",
		"[mindlog] You removed lines", "+ 5000", "Integer division truncates",
		"[mindlog] This failed here before", "Integer division truncates", "+ 5000",
		"mindlog review", "Checks failed", "Add discount codes", "for a proven reason", "+ 5000", "No checks ran", "Tidy up"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("the demo does not go on to show %q", want)
		}
	}
	left, _ := os.ReadDir(temporary)
	if _, err := os.Stat(box.Data); err == nil || len(left) > 0 {
		t.Errorf("the demo touched the user's data folder, or left %v", left)
	}
}
