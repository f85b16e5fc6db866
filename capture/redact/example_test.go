package redact_test

import (
	"fmt"
	"log"

	"github.com/mindlog/mindlog/capture/redact"
)

func Example() {
	redactor, err := redact.New([]string{`badge (\d+)`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(redactor.Text("psql postgres://app:tiger-lily@db/shop"))
	fmt.Println(redactor.Text("password := cfg.Password"))
	fmt.Println(redactor.Text("badge 4711"))
	// Output:
	// psql postgres://app:[redacted:ff]@db/shop
	// password := cfg.Password
	// badge [redacted:de]
}
