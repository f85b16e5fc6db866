// Package tools is mindlog's face to MCP clients: its tools, resources and
// prompts, and the two transports that serve them. Start at [NewServer], and
// then call [Server.ServeStdio] or [Server.ListenAndServe].
package tools

import (
	_ "embed"

	"github.com/mark3labs/mcp-go/server"
	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/version"
)

// budget is the most characters that a result takes, in either of its forms.
const budget = 24_000

// Codex shows its model only the first line, so that line must stand alone.
//
//go:embed instructions.md
var instructions string

// Options configure a Server.
type Options struct {
	// Home is the data folder.
	Home string
	// Dir is the folder whose project is the default, unless AllProjects is set.
	Dir         string
	AllProjects bool
	// Brief makes brief answers the default.
	Brief bool
	Log   zerolog.Logger
}

// Server answers MCP requests by asking the daemon, which it starts when it must.
type Server struct {
	mcp    *server.MCPServer
	client rpc.Client
	log    zerolog.Logger
	// detail is that of an answer whose question does not say.
	detail api.Detail
}

// NewServer returns a server with every tool, resource and prompt.
func NewServer(options Options) *Server {
	s := &Server{
		log:    options.Log,
		client: rpc.Client{Home: home.Home(options.Home), Caller: api.Caller{Dir: options.Dir, AllProjects: options.AllProjects, Budget: budget}},
		mcp: server.NewMCPServer("mindlog", version.Version,
			server.WithInstructions(instructions),
			server.WithToolCapabilities(false),
			server.WithResourceCapabilities(false, false),
			server.WithPromptCapabilities(false),
			server.WithPromptHandlerMiddleware(codePromptErrors), server.WithResourceHandlerMiddleware(codeResourceErrors),
			server.WithLogging(),
			server.WithCompletions(),
			server.WithRecovery(),
			server.WithResourceRecovery()),
	}
	s.detail = api.Full
	if options.Brief {
		s.detail = api.Brief
	}
	for _, question := range api.Questions() {
		if question.Tool.Name != "" {
			s.mcp.AddTools(s.bind(question.Tool))
		}
	}
	s.addResources()
	s.addPrompts()
	return s
}
