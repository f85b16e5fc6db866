package copilot_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/copilot"
)

func ExampleHost_NewReader() {
	reader := copilot.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"type":"user.message","id":"1","data":{"content":"Round the total."}}`,
		`{"type":"assistant.message","id":"2","data":{"content":"Done."}}`,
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
