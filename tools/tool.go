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

// bind makes an MCP tool, whose schemas come from its argument and answer types.
func (s *Server) bind(t api.Tool) server.ServerTool {
	input := inputSchema(t, s.detail)
	described := mcp.NewToolWithRawSchema(t.Name, t.Description, mustEncode(input))
	described.Title = t.Title
	described.RawOutputSchema = mustEncode(schemaOf(t.Result))
	described.Annotations = mcp.ToolAnnotation{Title: t.Title, ReadOnlyHint: new(!t.Writes), IdempotentHint: new(!t.Writes),
		DestructiveHint: new(false), OpenWorldHint: new(false)}

	return server.ServerTool{Tool: described, Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments, err := checkArguments(input, request.GetArguments())
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}

		ctx, cancel := callContext(ctx)
		defer cancel()
		answer, err := t.Call(ctx, s.clientFor(ctx, request), arguments)
		if err != nil {
			return mcp.NewToolResultError(text.Head(err.Error(), budget)), nil
		}
		structured, err := render.JSON(answer)
		return mcp.NewToolResultStructured(json.RawMessage(structured), textOf(answer)), err
	}}
}

func textOf(answer render.Answer) string { return render.Text(answer, render.Style{ForAgent: true}) }
