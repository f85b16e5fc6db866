package demo

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/version"
)

// call returns the text form of a tool's answer, from a real mcp-server on stdio.
// The demo speaks the stateless protocol by hand, since an MCP library would slow
// the start of every hook.
func (t *tour) call(tool string, arguments object) string {
	request, err := render.JSON(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": tool, "arguments": arguments,
		"_meta": object{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientInfo":         object{"name": "mindlog-demo", "version": version.Version},
			"io.modelcontextprotocol/clientCapabilities": object{},
		}}})
	output := t.run(rpc.ServerProgram, string(request)+"\n", "--brief") // as init wires it
	var response struct {
		Result struct {
			IsError bool `json:"isError"`
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		} `json:"result"`
		Error jsontext.Value `json:"error"`
	}
	if t.err = cmp.Or(t.err, err, json.Unmarshal([]byte(output), &response)); t.err != nil {
		return ""
	}
	if response.Result.IsError || len(response.Result.Content) == 0 {
		t.err = fmt.Errorf("%s failed: %v %s", tool, response.Result.Content, response.Error)
		return ""
	}
	return response.Result.Content[0].Text
}
