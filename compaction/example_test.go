package compaction_test

import (
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// A cap that keeps both ends hides a failure in the middle. The salient one keeps it.
func Example() {
	passing := strings.Repeat("--- PASS: TestCart (0.00s)\n", 100)
	output := passing + "--- FAIL: TestTax (0.00s)\n" + passing

	for _, strategy := range []compaction.Strategy{compaction.HeadTail, compaction.Salient} {
		kept := compaction.Cap(output, strategy, 500)
		fmt.Println(strategy, compaction.Verdict("go test -v", kept), compaction.FailingTests(kept))
	}
	// Output:
	// head_tail pass []
	// salient fail [TestTax]
}

func ExampleSession_Brief() {
	session := compaction.Session{Root: "/shop", Events: []event.Event{
		{ID: "e1", Session: "s1", Kind: event.Heard, Text: "Make the cart add sales tax."},
		{ID: "e2", Session: "s1", Kind: event.Edited, Edit: &event.Edit{Op: event.Modify, Path: "cart.go"}},
	}}

	for _, part := range strings.Split(session.Brief(compaction.BriefOptions{}), "\n\n") {
		if strings.HasPrefix(part, "## ") {
			fmt.Println(part)
		}
	}
	// Output:
	// ## Last request
	// [e1] Make the cart add sales tax.
	// ## Files edited
	// cart.go
}
