package gemini_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/gemini"
)

func ExampleHost_NewReader() {
	reader := gemini.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"id":"1","type":"user","content":"Round the total."}`,
		`{"id":"2","type":"gemini","content":"Done."}`,
	} {
		observations, err := reader.Read([]byte(record))
		if err != nil {
			log.Fatal(err)
		}
		for _, o := range observations {
			fmt.Println(o.Kind, o.Text)
		}
	}
	// Output:
	// heard Round the total.
	// said Done.
}
