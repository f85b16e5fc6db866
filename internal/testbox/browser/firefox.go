package browser

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type object = map[string]any

// firefox speaks WebDriver BiDi, which Firefox serves itself. Debian has no geckodriver.
type firefox struct {
	ctx        context.Context
	connection *websocket.Conn
	tab        string
	calls      int
}

// result has the fields that are read of any command's result.
type result struct {
	Context          string
	Result           struct{ Value any }
	ExceptionDetails struct{ Text string }
}

// offline keeps Firefox from looking for its maker's services.
const offline = `user_pref("network.dns.disabled", true);`

func startFirefox(ctx context.Context, t *testing.T, program, home string) (driver, error) {
	if err := os.WriteFile(filepath.Join(home, "user.js"), []byte(offline), 0o600); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", "0")
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	command.WaitDelay = time.Second
	messages, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		_ = command.Process.Kill() // it may have ended already
		_ = command.Wait()
	})

	address, err := listeningAt(messages)
	if err != nil {
		return nil, err
	}
	connection, _, err := websocket.Dial(ctx, address+"/session", nil)
	if err != nil {
		return nil, fmt.Errorf("connect: %w", err)
	}
	t.Cleanup(func() { _ = connection.CloseNow() })
	connection.SetReadLimit(-1)

	f := &firefox{ctx: ctx, connection: connection}
	if _, err := f.call("session.new", object{"capabilities": object{}}); err != nil {
		return nil, err
	}
	created, err := f.call("browsingContext.create", object{"type": "tab"})
	f.tab = created.Context
	return f, err
}

// listeningAt reads Firefox's messages until it names its address, and drops the rest.
func listeningAt(messages io.Reader) (string, error) {
	var said []string
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, messages) }()
			return address, nil
		}
		said = append(said, lines.Text())
	}
	return "", fmt.Errorf("it ended with %q", said)
}

// call sends a command. No event is subscribed to, so the next message is its reply.
func (f *firefox) call(method string, parameters object) (result, error) {
	f.calls++
	var reply struct {
		Result         result
		Error, Message string
	}
	err := wsjson.Write(f.ctx, f.connection, object{"id": f.calls, "method": method, "params": parameters})
	if err == nil {
		err = wsjson.Read(f.ctx, f.connection, &reply)
	}

	refusal := cmp.Or(reply.Message, reply.Error, reply.Result.ExceptionDetails.Text)
	if refusal != "" {
		err = errors.New(refusal)
	}
	if err != nil {
		return result{}, fmt.Errorf("%s: %w", method, err)
	}
	return reply.Result, nil
}

func (f *firefox) navigate(url string) error {
	_, err := f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"})
	return err
}

func (f *firefox) evaluate(expression string) (string, error) {
	evaluated, err := f.call("script.evaluate", object{"target": object{"context": f.tab}, "expression": expression, "awaitPromise": false})
	return fmt.Sprint(evaluated.Result.Value), err
}

func (f *firefox) perform(device string, actions ...object) error {
	_, err := f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}})
	return err
}

func (f *firefox) click(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(Enter, "\uE006", Escape, "\uE00C").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func (f *firefox) resize(width, height int) error {
	_, err := f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}})
	return err
}
