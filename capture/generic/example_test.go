package generic_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/generic"
)

func ExampleHost_NewDecoder() {
	payload := `{"session_id":"s1","kind":"did","tool":"shell","command":"go test ./...","output":"ok"}`

	observations, err := generic.Host{}.NewDecoder().Decode(&capture.Delivery{Payload: []byte(payload)})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range observations {
		fmt.Println(o.Kind, o.Text)
	}
	// Output:
	// did go test ./...
}
