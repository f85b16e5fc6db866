package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/version"
)

// Client asks the daemon of one data folder, and starts it when it must. Each
// question has its own connection, so a client outlives any number of daemons.
type Client struct {
	Home   home.Home
	Caller api.Caller
	// Impatient is for hooks: after a daemon has failed to start, they do not try
	// again for a while.
	Impatient bool
}

var errLost = errors.New("the daemon went away before it answered")

func (c Client) request(method string, arguments any) ([]byte, error) {
	encoded, err := render.JSON(arguments)
	if err != nil {
		return nil, err
	}
	line, err := render.JSON(Request{Version: version.Version, Method: method, Caller: c.Caller, Arguments: encoded})
	return append(line, '\n'), err
}

// Ask sends a request. If the daemon dies under it, it asks the next one, so every
// method must be safe to repeat.
func (c Client) Ask(ctx context.Context, method string, arguments any, each func(jsontext.Value) error, answer any) error {
	request, err := c.request(method, arguments)
	if err != nil {
		return err
	}
	const maxTries = 5
	for range maxTries {
		conn, err := c.connect(ctx)
		if err != nil {
			return err
		}
		repeatable, err := exchange(ctx, conn, request, each, answer)
		if ctx.Err() != nil && err != nil {
			return ctx.Err()
		}
		if !errors.Is(err, errLost) {
			return err
		}
		if !repeatable {
			break
		}
	}
	return fmt.Errorf("%w; its log is %s", errLost, c.Home.Log())
}

// exchange sends one request and reads its responses. It can be repeated unless
// it has passed a part on.
func exchange(ctx context.Context, conn net.Conn, request []byte, each func(jsontext.Value) error, answer any) (repeatable bool, err error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := conn.Write(request); err != nil {
		return true, errLost
	}
	decoder := jsontext.NewDecoder(conn)
	for repeatable = true; ; repeatable = false {
		var response Response
		switch err := json.UnmarshalDecode(decoder, &response); {
		case err != nil || response.Retiring:
			return repeatable, errLost
		case response.Error != "":
			return false, response.err()
		case response.Part == nil || each == nil:
			return false, json.Unmarshal(response.Answer, answer)
		}
		if err := each(response.Part); err != nil {
			return false, err
		}
	}
}

// Wake tells the daemon that the spool has something new, starting it if need
// be, and waits for nothing.
func (c Client) Wake() error {
	conn, err := c.Home.Dial()
	if err != nil {
		_, err = c.start()
		return err
	}
	defer conn.Close()
	request, err := c.request(string(api.Wake), api.None{})
	if err == nil {
		_, _ = conn.Write(request) // if this daemon is gone, the next drains the spool
	}
	return err
}
