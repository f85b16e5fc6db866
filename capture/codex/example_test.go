package codex_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/codex"
)

func ExampleHost_NewReader() {
	reader := codex.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"type":"event_msg","payload":{"type":"user_message","message":"Round the total."}}`,
		`{"type":"event_msg","payload":{"type":"agent_message","message":"Done."}}`,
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
