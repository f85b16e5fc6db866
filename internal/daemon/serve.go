package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store"
)

const (
	maxRequestSize = 128 << 20
	// clientTimeout is how long a client may take to send its request.
	clientTimeout = 10 * time.Second
)

// handler answers a request, sending parts first if its method is a stream. Its
// context ends when the client goes away.
type handler func(ctx context.Context, request rpc.Request, send func(part any) error) (any, error)

// stream registers the handler of a stream.
func stream[A, P, R any](d *daemon, method api.Stream[A, P, R], answer func(context.Context, api.Caller, A, func(P) error) (R, error)) {
	d.handlers[string(method)] = func(ctx context.Context, request rpc.Request, send func(any) error) (any, error) {
		arguments, err := api.Decode[A](request.Arguments)
		if err != nil {
			return nil, err
		}
		return answer(ctx, request.Caller, arguments, func(part P) error { return send(part) })
	}
}

// handle registers the handler of a method.
func handle[A, R any](d *daemon, method api.Method[A, R], answer func(context.Context, api.Caller, A) (R, error)) {
	stream(d, api.Stream[A, api.None, R](method), func(ctx context.Context, caller api.Caller, arguments A, _ func(api.None) error) (R, error) {
		return answer(ctx, caller, arguments)
	})
}

// route registers a row of the table of questions.
func (d *daemon) route(question api.Question) {
	d.handlers[question.Method] = func(ctx context.Context, request rpc.Request, send func(any) error) (answer any, err error) {
		d.joinWhereAsked(ctx, request.Caller.Dir)
		err = d.ask(ctx, request.Caller, func(q *query.Query) (err error) {
			q.Send = send
			answer, err = question.Answer(ctx, q.Enter, request.Arguments)
			return err
		})
		return answer, err
	}
}

// ask runs a query on a log that reflects every hook that has returned, and then
// records what the query has written.
func (d *daemon) ask(ctx context.Context, caller api.Caller, run func(*query.Query) error) error {
	if err := d.record(ctx); errors.Is(err, store.ErrDamaged) {
		return err
	} else if err != nil {
		return fmt.Errorf("record what hooks have delivered: %w", err)
	}

	caller.Dir = d.workingDir(caller)
	q := d.newQuery(caller)
	err := d.store.ReadContext(ctx, func(v *store.View) error {
		q.View = v
		return run(q)
	})
	if err != nil || len(q.Written) == 0 {
		return err
	}
	return d.ingest.Record(q.Written...)
}

func (d *daemon) newQuery(caller api.Caller) *query.Query {
	policy := d.ingest.Policy()
	q := &query.Query{Service: d.queries, Caller: caller, Settings: policy.Settings, Redactor: policy.Redactor, Now: time.Now()}
	q.Enter(nil)
	return q
}

// accept serves connections until the listener is closed. The end of ctx hangs
// up on those that are still open.
func (d *daemon) accept(ctx context.Context) {
	for {
		conn, err := d.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			d.log.Warn().Err(err).Msg("accept")
			time.Sleep(100 * time.Millisecond)
			continue
		}
		d.connections.Go(func() { d.serve(ctx, conn) })
	}
}

func (d *daemon) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var request rpc.Request
	_ = conn.SetReadDeadline(time.Now().Add(clientTimeout)) // fails only if the read would too
	if err := json.UnmarshalDecode(jsontext.NewDecoder(io.LimitReader(conn, maxRequestSize)), &request); err != nil {
		return
	}
	d.busy.Add(1)
	defer d.busy.Add(-1)
	defer d.touch()

	respond := func(response rpc.Response) error {
		line, err := render.JSON(response)
		if err == nil {
			_, err = conn.Write(append(line, '\n'))
		}
		return err
	}
	if version.Newer(request.Version) {
		d.log.Info().Str("for", request.Version).Msg("making way for a newer version")
		d.stopListening()
		_ = respond(rpc.Response{Retiring: true}) // a client that has gone needs no answer
		return
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = conn.SetReadDeadline(time.Time{})
		_, _ = io.Copy(io.Discard, conn) // returns when either side closes
		cancel()
	}()
	var response rpc.Response
	answer, err := d.answer(ctx, request, func(part any) error {
		encoded, err := render.JSON(part)
		if err != nil {
			return err
		}
		return respond(rpc.Response{Part: encoded})
	})
	if err == nil {
		response.Answer, err = render.JSON(answer)
	}
	if err != nil {
		response = rpc.Failure(err)
	}
	if err != nil && d.outlived() {
		d.log.Warn().Err(err).Msg("making way for a daemon that opens the store again")
		d.stopListening()
		response = rpc.Response{Retiring: true}
	}
	_ = respond(response)
}

func (d *daemon) answer(ctx context.Context, request rpc.Request, send func(any) error) (answer any, err error) {
	defer d.recoverInto(&err, request.Method)
	handle, known := d.handlers[request.Method]
	if !known {
		return nil, fmt.Errorf("the running daemon (version %s) does not know %q; run \"mindlog stop\" and try again", version.Version, request.Method)
	}
	return handle(ctx, request, send)
}

// recoverInto, when deferred, logs a panic and turns it into an error.
func (d *daemon) recoverInto(err *error, method string) {
	cause := recover()
	if cause != nil {
		d.log.Error().Str("method", method).Bytes("stack", debug.Stack()).Msg(d.ingest.Policy().Redactor.Text(fmt.Sprint(cause)))
		*err = fmt.Errorf("internal error in %s; the details are in %s", method, d.home.Log())
	}
}

// stopListening closes the socket at once, so that a client who is told that
// this daemon is going never reaches it again.
func (d *daemon) stopListening() {
	_ = d.listener.Close() // two clients may both ask
	d.retire()
}
