package testbox

import (
	"bufio"
	"io"
	"maps"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The two generations of the protocol.
const (
	Handshake = "2025-06-18"
	Stateless = "2026-07-28"
)

// Client speaks raw JSON-RPC to an mcp-server on stdio, so that tests see what
// is on the wire.
type Client struct {
	box *Box
	// Hello is the result of the handshake, or of discovery.
	Hello jsontext.Value
	// Meta is sent with every request.
	Meta Object

	in     io.Writer
	out    *bufio.Reader
	lastID int
}

// MCP starts a server in dir, and shakes hands.
func (b *Box) MCP(dir string, args ...string) *Client {
	b.T.Helper()
	return b.MCPSpeaking(Handshake, dir, args...)
}

// MCPSpeaking starts a server in dir, and speaks a version of the protocol to it.
func (b *Box) MCPSpeaking(version, dir string, args ...string) *Client {
	b.T.Helper()
	server := b.Command(dir, "mcp-server", args...)
	in, _ := server.StdinPipe() // Start reports what these could
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		b.T.Fatal(err)
	}
	b.T.Cleanup(func() {
		_ = in.Close()
		hung := time.AfterFunc(30*time.Second, func() { _ = server.Process.Kill() })
		defer hung.Stop()
		if err := server.Wait(); err != nil {
			b.T.Errorf("at the end of its input the server gave: %v", err)
		}
	})
	c := &Client{box: b, in: in, out: bufio.NewReader(out), Meta: Object{}}
	info := Object{"name": "testbox", "version": "1"}
	if version == Stateless {
		c.Meta = Object{"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientInfo": info,
			"io.modelcontextprotocol/clientCapabilities": Object{}}
		c.Hello = c.Request("server/discover", nil)
		return c
	}
	c.Hello = c.Request("initialize", Object{"protocolVersion": version, "capabilities": Object{}, "clientInfo": info})
	c.send(Object{"jsonrpc": "2.0", "method": "notifications/initialized"})
	return c
}

func (c *Client) send(message Object) {
	c.box.T.Helper()
	if _, err := io.WriteString(c.in, c.box.encode(message)+"\n"); err != nil {
		c.box.T.Fatal(err)
	}
}

// Request returns the result of a request, which must not be a protocol error.
func (c *Client) Request(method string, params Object) jsontext.Value {
	c.box.T.Helper()
	all := Object{"_meta": c.Meta}
	maps.Copy(all, params)
	c.lastID++
	c.send(Object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": all})
	for {
		line, err := c.out.ReadBytes('\n')
		var response struct {
			ID     int            `json:"id"`
			Result jsontext.Value `json:"result"`
			Error  jsontext.Value `json:"error"`
		}
		if err == nil {
			err = json.Unmarshal(line, &response)
		}
		if err != nil || response.Error != nil {
			c.box.T.Fatalf("%s: %v: %s", method, err, line)
		}
		if response.ID == c.lastID {
			return response.Result
		}
	}
}

// ToolResult is a tool's result in both its forms.
type ToolResult struct {
	Structured jsontext.Value
	Text       string
	IsError    bool
}

// Raw calls a tool, and lets it fail.
func (c *Client) Raw(tool string, arguments Object) ToolResult {
	c.box.T.Helper()
	var result struct {
		Structured jsontext.Value `json:"structuredContent"`
		IsError    bool           `json:"isError"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	if err := json.Unmarshal(c.Request("tools/call", Object{"name": tool, "arguments": arguments}), &result); err != nil || len(result.Content) != 1 {
		c.box.T.Fatalf("%s: %v: %+v", tool, err, result)
	}
	return ToolResult{result.Structured, result.Content[0].Text, result.IsError}
}

// Call calls a tool that must succeed, and decodes its structured result.
func Call[T any](c *Client, tool string, arguments Object) (answer T) {
	c.box.T.Helper()
	result := c.Raw(tool, arguments)
	if result.IsError {
		c.box.T.Fatalf("%s: %s", tool, result.Text)
	}
	if err := json.Unmarshal(result.Structured, &answer); err != nil {
		c.box.T.Fatal(err)
	}
	return answer
}
