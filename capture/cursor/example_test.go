package cursor_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/cursor"
)

func ExampleHost_NewDecoder() {
	payload := `{"hook_event_name":"beforeSubmitPrompt","conversation_id":"c1","prompt":"Round the total."}`

	observations, err := cursor.Host{}.NewDecoder().Decode(&capture.Delivery{Payload: []byte(payload)})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range observations {
		fmt.Println(o.Kind, o.Text)
	}
	// Output:
	// heard Round the total.
}
