package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mindlog/mindlog/internal/api"
)

// protocolError is an error with one of the specification's codes.
type protocolError struct {
	error
	code int
}

func (e protocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), e.code, e.Error(), nil)
}

// coded gives a caller's mistake its code. Any other error stays an internal one.
func coded(err error, notFound int) error {
	if err == nil {
		return nil
	}
	switch api.AsError(err).Code {
	case api.NotFound:
		return server.NewHandlerError(protocolError{err, notFound})
	case api.Invalid:
		return server.NewHandlerError(protocolError{err, mcp.INVALID_PARAMS})
	default:
		return err
	}
}

func codePromptErrors(next server.PromptHandlerFunc) server.PromptHandlerFunc {
	return func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		result, err := next(ctx, request)
		return result, coded(err, mcp.INVALID_PARAMS)
	}
}

func codeResourceErrors(next server.ResourceHandlerFunc) server.ResourceHandlerFunc {
	return func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		contents, err := next(ctx, request)
		if mcp.IsModernProtocol(server.RequestProtocolVersion(ctx)) { // it has no code of its own for a resource
			return contents, coded(err, mcp.INVALID_PARAMS)
		}
		return contents, coded(err, mcp.RESOURCE_NOT_FOUND)
	}
}
