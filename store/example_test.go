package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "store")
	check(err)
	defer os.RemoveAll(dir)
	s, err := store.Open(dir, zerolog.Nop())
	check(err)
	defer s.Close()

	check(s.Append([]event.Event{
		{ID: "1", Kind: event.Heard, At: time.Now(), Session: "monday", Text: "Add sales tax."},
		{ID: "2", Kind: event.Said, At: time.Now(), Session: "monday", Text: "Totals are rounded half up."},
	}, nil))

	check(s.Read(func(v *store.View) error {
		fmt.Println("title:", v.Sessions()[0].Title)
		found, err := v.Search(context.Background(), store.Query{Query: "rounding"})
		for _, hit := range found.Hits {
			fmt.Println("found:", hit.Snippet)
		}
		return err
	}))
	// Output:
	// title: Add sales tax.
	// found: Totals are rounded half up.
}
