package demo

import (
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/version"
)

// server is a real mcp-server on stdio. The demo speaks the stateless protocol
// by hand, since an MCP library would slow the start of every hook.
type server struct {
	*tour
	process *exec.Cmd
	in      io.WriteCloser
	answers *jsontext.Decoder
	lastID  int
}

func (t *tour) startServer() *server {
	s := &server{tour: t}
	program, err := rpc.ServerProgram()
	if t.err = errors.Join(t.err, err); t.err != nil {
		return s
	}
	process := t.program(program)
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if t.err = errors.Join(inErr, outErr, process.Start()); t.err == nil {
		s.process, s.in, s.answers = process, in, jsontext.NewDecoder(out)
	}
	return s
}

func (s *server) stop() {
	if s.process != nil {
		s.err = errors.Join(s.err, s.in.Close(), s.process.Wait())
	}
}

// call returns the text form of a tool's answer.
func (s *server) call(tool string, arguments object) string {
	if s.err != nil {
		return ""
	}
	s.lastID++
	request, err := render.JSON(object{"jsonrpc": "2.0", "id": s.lastID, "method": "tools/call", "params": object{"name": tool, "arguments": arguments,
		"_meta": object{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientInfo":         object{"name": "mindlog-demo", "version": version.Version},
			"io.modelcontextprotocol/clientCapabilities": object{},
		}}})
	_, writeErr := s.in.Write(append(request, '\n'))
	var response struct {
		Result struct {
			IsError bool `json:"isError"`
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		} `json:"result"`
		Error jsontext.Value `json:"error"`
	}
	if s.err = errors.Join(err, writeErr, json.UnmarshalDecode(s.answers, &response)); s.err != nil {
		return ""
	}
	if response.Result.IsError || len(response.Result.Content) == 0 {
		s.err = fmt.Errorf("%s failed: %v %s", tool, response.Result.Content, response.Error)
		return ""
	}
	return response.Result.Content[0].Text
}
