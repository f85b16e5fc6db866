package followthrough_test

import (
	"fmt"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/store/event"
)

func Example() {
	reading := followthrough.Read("All tests pass. I'll rerun the benchmark and send you the table.")
	fmt.Println("promise:", reading.Promise)
	fmt.Println("claim:", reading.Claims[0].Subject)

	offer := followthrough.Read("If you want, I'll rerun the benchmark.")
	fmt.Printf("offer: %q\n", offer.Promise)
	// Output:
	// promise: I'll rerun the benchmark and send you the table.
	// claim: tests
	// offer: ""
}

func ExampleLedger() {
	var ledger followthrough.Ledger
	ledger.Add(&event.Event{Kind: event.Did, Work: &event.Work{Started: []event.Task{{ID: "b1", Type: "shell"}}}})
	ledger.Add(&event.Event{Kind: event.Marked, Cause: event.Promised, Text: "I'll report when the build ends."})
	fmt.Println(len(ledger.Running()), "running,", len(ledger.Open()), "open")

	ledger.Add(&event.Event{Kind: event.Marked, Cause: event.SessionEnded})
	for _, promise := range ledger.Open() {
		fmt.Println(promise.Reason, "-", promise.Sentence)
	}
	// Output:
	// 1 running, 0 open
	// session_ended - I'll report when the build ends.
}
