package eve_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/eve"
)

func ExampleHost_NewDecoder() {
	payload := `{"event":{"type":"delivery.consumed","data":{"parts":[{"kind":"text","text":"Round the total."}]}},"ctx":{"session":{"id":"s1"}}}`

	observations, err := eve.Host{}.NewDecoder().Decode(&capture.Delivery{Payload: []byte(payload)})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range observations {
		fmt.Println(o.Kind, o.Text)
	}
	// Output:
	// heard Round the total.
}
