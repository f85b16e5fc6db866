package opencode_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/opencode"
)

func ExampleHost_NewDecoder() {
	payload := `{"hook_event_name":"UserPromptSubmit","session_id":"ses_1","prompt":"Round the total."}`

	observations, err := opencode.Host{}.NewDecoder().Decode(&capture.Delivery{Payload: []byte(payload)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(observations[0].Kind, observations[0].Text)
	// Output:
	// heard Round the total.
}
