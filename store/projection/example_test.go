package projection_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	lastWords := projection.New("last words", 1, func(keys projection.Keys, _ projection.Log, r *projection.Record) error {
		if r.Kind == event.Said {
			keys.Set([]byte(r.Session), []byte(r.Text))
		}
		return nil
	})

	dir, err := os.MkdirTemp("", "store")
	check(err)
	defer os.RemoveAll(dir)
	s, err := store.OpenWith(dir, zerolog.Nop(), lastWords)
	check(err)
	defer s.Close()

	check(s.Append([]event.Event{
		{ID: "1", Kind: event.Said, Session: "monday", Text: "Looking."},
		{ID: "2", Kind: event.Said, Session: "monday", Text: "Fixed."},
	}, nil))

	check(s.Read(func(v *store.View) error {
		keys, err := v.Await(context.Background(), lastWords)
		if err == nil {
			fmt.Printf("%s\n", keys.Get([]byte("monday")))
		}
		return err
	}))
	// Output: Fixed.
}
