package claudecode_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/claudecode"
)

func ExampleHost_NewReader() {
	reader := claudecode.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"type":"user","uuid":"1","message":{"content":"Round the total."}}`,
		`{"type":"assistant","uuid":"2","message":{"content":[{"type":"text","text":"Done."}]}}`,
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
