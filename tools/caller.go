package tools

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mindlog/mindlog/internal/rpc"
)

// sessionHeader lets a client over HTTP name its session.
const sessionHeader = "Mindlog-Session"

// clientFor adds what a call lets on about its session to the server's client.
func (s *Server) clientFor(ctx context.Context, request mcp.CallToolRequest) rpc.Client {
	var meta map[string]any
	if request.Params.Meta != nil {
		meta = request.Params.Meta.AdditionalFields
	}
	getenv := os.Getenv
	if len(request.Header) > 0 { // over HTTP the server's environment is not the caller's
		getenv = func(string) string { return "" }
	}
	client := s.client
	client.Identify(clientName(ctx, meta), meta, getenv)
	if session := request.Header.Get(sessionHeader); session != "" {
		client.Caller.Session = session
	}
	return client
}

// clientName comes with each request in the stateless protocol, and from the
// handshake before it.
func clientName(ctx context.Context, meta map[string]any) string {
	if info, ok := meta[mcp.MetaKeyClientInfo].(map[string]any); ok {
		name, _ := info["name"].(string)
		return name
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientInfo().Name
	}
	return ""
}
