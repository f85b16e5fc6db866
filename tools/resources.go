package tools

import (
	"context"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
)

const (
	recentURI  = "mindlog://recent"
	sessionURI = "mindlog://session/"
	historyURI = "mindlog://history/"
	plainText  = "text/plain"
)

// addResources offers the text of some answers to clients whose users attach
// context by hand.
func (s *Server) addResources() {
	s.mcp.AddResource(mcp.NewResource(recentURI, "Recent log", mcp.WithMIMEType(plainText),
		mcp.WithResourceDescription("What agents lately heard, thought, said and did.")),
		textResource(recentURI, func(ctx context.Context, _ string) (render.Answer, error) {
			return api.Read.Call(ctx, s.client, api.ReadArgs{Limit: 60})
		}))
	s.mcp.AddResourceTemplate(mcp.NewResourceTemplate(sessionURI+"{id}", "Session", mcp.WithTemplateMIMEType(plainText),
		mcp.WithTemplateDescription("The newest entries of one session, or of the current one.")),
		textResource(sessionURI, func(ctx context.Context, id string) (render.Answer, error) {
			read, err := api.Read.Call(ctx, s.client, api.ReadArgs{Limit: 200, Filter: api.Filter{SessionID: id}})
			if err == nil && len(read.Entries) == 0 && id != "current" {
				err = api.Errorf(api.NotFound, "the log has no session %q", id)
			}
			return read, err
		}))
	s.mcp.AddResourceTemplate(mcp.NewResourceTemplate(historyURI+"{+path}", "File history", mcp.WithTemplateMIMEType(plainText),
		mcp.WithTemplateDescription("The agent edits of a file, from the project's root or absolute, with their requests and reasoning.")),
		textResource(historyURI, func(ctx context.Context, path string) (render.Answer, error) {
			return api.FileHistory.Call(ctx, s.client, api.HistoryArgs{Path: path, Limit: 20})
		}))
}

// textResource asks about whatever follows prefix in a resource's URI.
func textResource(prefix string, ask func(context.Context, string) (render.Answer, error)) func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	return func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		subject, err := url.PathUnescape(strings.TrimPrefix(request.Params.URI, prefix))
		if err != nil {
			return nil, api.WrongArgument("uri", "%v", err)
		}
		answer, err := ask(ctx, subject)
		if err != nil {
			return nil, err
		}
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: plainText, Text: textOf(answer)}}, nil
	}
}
