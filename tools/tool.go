package tools

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// callTimeout keeps a client from waiting for ever on a daemon that hangs.
const callTimeout = 2 * time.Minute

type definition interface {
	bind(*Server) server.ServerTool
}

// tool is an MCP tool whose schemas come from its argument and answer types.
type tool[A any, R render.Answer] struct {
	name, title, description string
	// writes is set for the one tool that changes the log.
	writes bool
	// rules say of an argument what its Go type cannot.
	rules rules
	call  func(context.Context, api.Asker, A) (R, error)
}

func (t tool[A, R]) bind(s *Server) server.ServerTool {
	input := schemaOf[A](t.rules)
	described := mcp.NewToolWithRawSchema(t.name, t.description, mustEncode(input))
	described.Title, described.RawOutputSchema = t.title, mustEncode(schemaOf[R](nil))
	described.Annotations = mcp.ToolAnnotation{Title: t.title, ReadOnlyHint: new(!t.writes), IdempotentHint: new(!t.writes),
		DestructiveHint: new(false), OpenWorldHint: new(false)}

	return server.ServerTool{Tool: described, Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var arguments A
		if err := decodeArguments(input, request.GetArguments(), &arguments); err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		client := s.clientFor(ctx, request)
		// The end of a piped input cancels calls in flight, which still deserve answers.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		defer cancel()
		answer, err := t.call(ctx, client, arguments)
		if err != nil {
			return mcp.NewToolResultError(text.Head(err.Error(), budget)), nil
		}
		structured, err := render.JSON(answer)
		return mcp.NewToolResultStructured(json.RawMessage(structured), textOf(answer)), err
	}}
}

func textOf(answer render.Answer) string { return render.Text(answer, render.Style{ForAgent: true}) }
