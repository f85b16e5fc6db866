package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture/wiring"
)

const probeLimit = 15 * time.Second

// run runs a command as a host on the desktop would: without the variables by
// which this shell finds the data folder.
func (m *Machine) run(ctx context.Context, c command, input string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()

	args := slices.Clone(c.args)
	if i := slices.Index(args, wiring.WorkspaceFolder); i > 0 {
		args[i] = m.Dir
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, homeVariable+"=") || strings.HasPrefix(variable, "XDG_DATA_HOME=")
	})
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Dir = m.Dir
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second // a wrapper's child may keep the pipes open

	out, err := cmd.Output()
	if ctx.Err() != nil {
		return string(out), fmt.Errorf("it did not answer within %v", probeLimit)
	}
	// A process's own last words say more than its exit status.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(bytes.TrimSpace(exit.Stderr)) > 0 {
		stderr := bytes.TrimSpace(exit.Stderr)
		err = fmt.Errorf("%.300s", stderr[bytes.LastIndexByte(stderr, '\n')+1:])
	}
	return string(out), err
}

// probeHook runs a hook with a payload that it does not record, and returns the
// data folder that it would have recorded in.
func (m *Machine) probeHook(ctx context.Context, c command, payload string) (string, error) {
	c.env = append(c.env, "MINDLOG_PROBE=1")
	out, err := m.run(ctx, c, payload)
	verdict, detail, _ := strings.Cut(strings.TrimSpace(out), " ")
	switch {
	case err != nil:
		return "", err
	case verdict == "ok":
		return detail, nil
	case verdict == "failed":
		return "", errors.New(detail)
	default:
		return "", errors.New("it did not answer as mindlog does")
	}
}

const serverGreeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"mindlog-doctor","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

// probeServer starts an MCP server and counts its tools.
func (m *Machine) probeServer(ctx context.Context, c command) (int, error) {
	out, err := m.run(ctx, c, serverGreeting)
	for line := range strings.Lines(out) {
		var reply struct {
			Result struct {
				Tools []struct{} `json:"tools"`
			} `json:"result"`
		}
		if json.Unmarshal([]byte(line), &reply) == nil && len(reply.Result.Tools) > 0 {
			return len(reply.Result.Tools), nil
		}
	}
	return 0, cmp.Or(err, errors.New("it listed no tools"))
}
