package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/rpc"
)

// serving opens a daemon in this process, with extra handlers, and returns its client.
func serving(t *testing.T, extra map[string]handler) rpc.Client {
	t.Helper()
	_, client := start(t, extra)
	return client
}

func start(t *testing.T, extra map[string]handler) (*daemon, rpc.Client) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	h := home.Home(t.TempDir())
	d := &daemon{home: h, log: openLog(h), woken: make(chan struct{}, 1), handlers: extra, retire: func() {}}
	if err := d.open(t.Context()); err != nil {
		t.Fatal(err)
	}

	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		d.accept(t.Context())
	}()
	t.Cleanup(func() {
		d.stopListening()
		<-accepting
		d.connections.Wait()
		if err := d.closeStore(); err != nil {
			t.Error(err)
		}
	})
	return d, rpc.Client{Home: h, Caller: api.Caller{Dir: t.TempDir()}}
}

func TestErrorsCrossTheWireWithTheirCode(t *testing.T) {
	client := serving(t, map[string]handler{})
	for _, c := range []struct {
		method    string
		arguments any
		code      api.Code
		argument  string
	}{
		{"read", api.ReadArgs{Limit: -1}, api.Invalid, "limit"},
		{"read", api.ReadArgs{Filter: api.Filter{Project: "nowhere"}}, api.NotFound, "project"},
		{"read", map[string]any{"limit": "many"}, api.Invalid, ""},
		{"view.entry", "nosuchentry", api.NotFound, ""},
		{"invented", api.None{}, api.Failed, ""},
	} {
		err := client.Ask(t.Context(), c.method, c.arguments, nil, new(any))
		coded, ok := errors.AsType[*api.Error](err)
		if !ok || coded.Code != c.code || coded.Argument != c.argument || !strings.HasPrefix(err.Error(), c.argument) {
			t.Errorf("%s %+v: got %#v, want the code %s and the argument %q", c.method, c.arguments, err, c.code, c.argument)
		}
	}
}

func TestAClientThatLeavesEndsItsWork(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	ended := make(chan struct{})
	client := serving(t, map[string]handler{"wait": func(ctx context.Context, _ rpc.Request, _ func(any) error) (any, error) {
		leave()
		<-ctx.Done()
		close(ended)
		return nil, ctx.Err()
	}})

	if err := client.Ask(ctx, "wait", api.None{}, nil, new(any)); api.AsError(err).Code != api.Cancelled {
		t.Errorf("the client got %v", err)
	}
	<-ended
}

func TestAPanicFailsOneRequestAndIsLogged(t *testing.T) {
	client := serving(t, map[string]handler{"crash": func(context.Context, rpc.Request, func(any) error) (any, error) { panic("out of range") }})

	err := client.Ask(t.Context(), "crash", api.None{}, nil, new(any))
	logged, _ := os.ReadFile(client.Home.Log())
	if err == nil || !strings.Contains(err.Error(), "internal error in crash") || !strings.Contains(string(logged), "out of range") {
		t.Errorf("the client got %v, and the log has %s", err, logged)
	}
	if _, err := api.GetStatus.Call(t.Context(), client, api.None{}); err != nil {
		t.Errorf("the next request got %v", err)
	}
}

func TestARepeatedWriteIsRecordedOnce(t *testing.T) {
	client := serving(t, map[string]handler{})
	for range 2 {
		if err := client.Ask(t.Context(), string(api.Append), api.NoteArgs{Text: "Deploy on Tuesdays.", Token: "t1"}, nil, new(any)); err != nil {
			t.Fatal(err)
		}
	}
	if read, err := api.Read.Call(t.Context(), client, api.ReadArgs{}); err != nil || len(read.Entries) != 1 {
		t.Errorf("the log has %+v, %v", read, err)
	}
}

func TestOnlyANewerReleaseMakesTheDaemonGiveWay(t *testing.T) {
	client := serving(t, map[string]handler{})
	askAs := func(version string) string {
		conn, err := client.Home.Dial()
		if err != nil {
			return "gone"
		}
		defer conn.Close()
		fmt.Fprintf(conn, `{"version":%q,"method":"view.head","arguments":{}}`+"\n", version)
		response, err := io.ReadAll(conn)
		if _, reset := errors.AsType[*net.OpError](err); err != nil && !reset {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(response))
	}

	for _, c := range [][2]string{{"0.0.1", `{"answer":0}`}, {"999.0.0", `{"retiring":true}`}, {"0.0.1", "gone"}} {
		if got := askAs(c[0]); got != c[1] {
			t.Errorf("version %s got %s, want %s", c[0], got, c[1])
		}
	}
}
