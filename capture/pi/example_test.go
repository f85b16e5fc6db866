package pi_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/pi"
)

func ExampleHost_NewReader() {
	reader := pi.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"type":"message","id":"1","message":{"role":"user","content":"Round the total."}}`,
		`{"type":"message","id":"2","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}}`,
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
