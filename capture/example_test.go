package capture_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/generic"
)

func Example() {
	var host capture.Host = generic.Host{}
	payload := []byte(`{"session_id":"s1","kind":"heard","text":"Round the total."}`)

	// In the hook, while the agent waits.
	signal, err := host.Inspect(payload)
	if err != nil {
		log.Fatal(err)
	}
	delivery := capture.NewDelivery(host.Name(), signal, payload, time.Now())

	// Later, in the daemon.
	observations, err := host.NewDecoder().Decode(delivery)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(observations[0].Session, observations[0].Kind, observations[0].Text)
	// Output:
	// s1 heard Round the total.
}
