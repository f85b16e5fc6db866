package tools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/mindlog/mindlog/tools"
)

// Listing the tools needs no daemon. Calling one starts the daemon of Options.Home.
func Example() {
	server := tools.NewServer(tools.Options{})
	request := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n")
	var output bytes.Buffer
	if err := server.ServeStdio(context.Background(), request, &output); err != nil {
		log.Fatal(err)
	}

	var response struct {
		Result struct {
			Tools []struct{ Name, Title string }
		}
	}
	if err := json.Unmarshal(output.Bytes(), &response); err != nil {
		log.Fatal(err)
	}
	for _, tool := range response.Result.Tools {
		if tool.Name == "why_line" {
			fmt.Println(tool.Title)
		}
	}
	// Output: Why does this line exist?
}
