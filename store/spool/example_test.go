package spool_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/mindlog/mindlog/store/spool"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "spool")
	check(err)
	defer os.RemoveAll(dir)
	inbox := spool.Spool(dir)

	check(inbox.Put(spool.NewName(time.Now()), []byte("claude-code"), []byte(`{"prompt":"Add sales tax."}`)))

	names, err := inbox.List()
	check(err)
	for _, name := range names {
		head, body, err := inbox.Get(name)
		check(err)
		fmt.Printf("%s sent %s\n", head, body)
		check(inbox.Remove(name))
	}
	// Output: claude-code sent {"prompt":"Add sales tax."}
}
