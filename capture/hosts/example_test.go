package hosts_test

import (
	"fmt"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
)

func ExampleWith() {
	for _, archive := range hosts.With[capture.Archive]() {
		if archive.Recognize([]byte(`{"type":"session_meta","payload":{"id":"t1"}}`)) {
			fmt.Println(archive.Name())
		}
	}
	// Output:
	// codex
}
