package tools

import (
	"context"
	"errors"
	"io"
	"log"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/server"
)

// ServeStdio serves one client until its input ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(log.New(s.log, "", 0))
	watched := &input{Reader: in}
	if err := stdio.Listen(context.WithValue(ctx, inputKey{}, watched), watched, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

type inputKey struct{}

// input notes when it has been read to its end.
type input struct {
	io.Reader
	ended atomic.Bool
}

func (i *input) Read(p []byte) (int, error) {
	n, err := i.Reader.Read(p)
	i.ended.Store(errors.Is(err, io.EOF))
	return n, err
}

// callContext ends when the client cancels its request. The end of a piped input
// cancels requests too, but those still deserve their answers.
func callContext(request context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request), callTimeout)
	context.AfterFunc(request, func() {
		if in, piped := request.Value(inputKey{}).(*input); !piped || !in.ended.Load() {
			cancel()
		}
	})
	return ctx, cancel
}
