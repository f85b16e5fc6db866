// Package lsp is a language server whose hover says why a line is there.
package lsp

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store/event"
)

// patience is how long a hover is worth waiting for. An editor that merges the hovers
// of several servers shows none until all have answered.
const patience = 3 * time.Second

// server handles messages one at a time, in order. Only a hover's question to the
// daemon runs beside them, so it never holds up typing.
type server struct {
	protocol.UnimplementedServer
	client  rpc.Client
	buffers map[uri.URI]string
	exit    context.CancelFunc
}

// Serve speaks to one editor until it says exit, its input ends, or ctx does.
func Serve(ctx context.Context, client rpc.Client, in io.ReadCloser, out io.Writer) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	s := &server{client: client, buffers: map[uri.URI]string{}, exit: exit}

	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.ReadCloser
		io.Writer
	}{in, out}))
	conn.Go(ctx, protocol.ServerHandler(s, unknownMethod))
	select {
	case <-ctx.Done():
		return nil
	case <-conn.Done():
	}
	if err := conn.Err(); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// unknownMethod ignores a notification, $/cancelRequest too: a hover soon ends by itself.
func unknownMethod(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	if !request.IsCall() {
		return nil, nil
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, request)
}

func (s *server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	_ = s.client.Wake() // spares the first hover the daemon's start; a failure shows then
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "mindlog", Version: protocol.NewOptional(version.Version)},
		Capabilities: protocol.ServerCapabilities{
			HoverProvider:    protocol.Boolean(true),
			TextDocumentSync: &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental)},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error { return nil }

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.buffers[params.TextDocument.URI] = params.TextDocument.Text
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		s.buffers[params.TextDocument.URI] = apply(s.buffers[params.TextDocument.URI], change)
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	delete(s.buffers, params.TextDocument.URI)
	return nil
}

// Hover says nothing unless an agent wrote the line.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	buffer, open := s.buffers[params.TextDocument.URI]
	if !open || !params.TextDocument.URI.IsFile() {
		return nil, nil
	}
	path := params.TextDocument.URI.FsPath()
	jsonrpc2.Async(ctx)

	line := savedLine(readSaved(path), buffer, int(params.Position.Line)+1)
	if line == 0 {
		return nil, nil
	}

	// The library reuses a request's context, so none may be derived from it.
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	client := s.client
	client.Caller.Dir = filepath.Dir(path)
	why, err := api.WhyLine.Call(ctx, client, api.WhyArgs{Path: path, Line: line})
	if err != nil && api.AsError(err).Code == api.Failed {
		return nil, err
	}
	for _, edit := range why.Edits {
		if why.Spans[0].Origin == api.OriginAgent && edit.ID == why.Spans[0].Edit {
			return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown(edit)}}, nil
		}
	}
	return nil, nil
}

// readSaved is empty for a file that is not saved, or is too large to be traced.
func readSaved(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > event.MaxFileSize {
		return ""
	}
	content, _ := os.ReadFile(path)
	return string(text.Decode(content))
}
