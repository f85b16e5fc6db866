package event_test

import (
	"fmt"

	"github.com/mindlog/mindlog/store/event"
)

func Example() {
	content, _ := event.FileText([]byte("\ufeffpackage shop"))
	created := event.Event{
		ID:   event.NewID("session-1", "call-7", "cart.go"),
		Kind: event.Edited,
		Edit: &event.Edit{Op: event.Create, Path: "cart.go", Before: &event.Blob{}, After: &event.Blob{Text: content}},
	}

	fmt.Printf("%s %s: %q\n", created.Edit.Op, created.Edit.Path, created.Edit.After.Text)
	fmt.Println("a replay has the same id:", created.ID == event.NewID("session-1", "call-7", "cart.go"))
	// Output:
	// create cart.go: "package shop"
	// a replay has the same id: true
}
