package qwen_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/qwen"
)

func ExampleHost_NewReader() {
	reader := qwen.Host{}.NewReader("session.jsonl")
	for _, record := range []string{
		`{"uuid":"1","type":"user","message":{"parts":[{"text":"Round the total."}]}}`,
		`{"uuid":"2","type":"assistant","message":{"parts":[{"text":"Done."}]}}`,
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
