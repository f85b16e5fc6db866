package setup

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture/wiring"
)

const probeLimit = 15 * time.Second

// start prepares a command as a host on the desktop would run it: without the
// variables by which this shell finds the data folder.
func (m *Machine) start(ctx context.Context, c command, stderr io.Writer) *exec.Cmd {
	args := slices.Clone(c.args)
	if i := slices.Index(args, wiring.WorkspaceFolder); i > 0 {
		args[i] = m.Dir
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, homeVariable+"=") || strings.HasPrefix(variable, "XDG_DATA_HOME=")
	})
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = m.Dir, stderr, time.Second
	return cmd
}

// probeHook runs a hook with a payload that it does not record, and returns the
// data folder that it would have recorded in.
func (m *Machine) probeHook(ctx context.Context, c command, payload string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := m.start(ctx, c, &stderr)
	cmd.Env, cmd.Stdin = append(cmd.Env, "MINDLOG_PROBE=1"), strings.NewReader(payload)
	out, err := cmd.Output()
	if err != nil {
		return "", explain(ctx, err, stderr.String())
	}
	verdict, detail, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	switch verdict {
	case "ok":
		return detail, nil
	case "failed":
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
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := m.start(ctx, c, &stderr)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return 0, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	// A wrapper's child may keep the pipe open after the wrapper is killed.
	defer context.AfterFunc(ctx, func() { stdout.Close() })()
	_, _ = io.WriteString(stdin, serverGreeting) // a server that has died says why below
	tools := awaitTools(stdout)
	stdin.Close()
	if err := cmd.Wait(); tools == 0 {
		return 0, explain(ctx, errors.Join(err, errors.New("it listed no tools")), stderr.String())
	}
	return tools, nil
}

func awaitTools(replies io.Reader) int {
	lines := bufio.NewScanner(replies)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		var reply struct {
			ID     int `json:"id"`
			Result struct {
				Tools []struct{} `json:"tools"`
			} `json:"result"`
		}
		if json.Unmarshal(lines.Bytes(), &reply) == nil && reply.ID == 2 {
			return len(reply.Result.Tools)
		}
	}
	return 0
}

// explain prefers a process's own last words to its exit status.
func explain(ctx context.Context, err error, stderr string) error {
	if ctx.Err() != nil {
		return fmt.Errorf("it did not answer within %v", probeLimit)
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		return fmt.Errorf("%.300s", stderr[strings.LastIndexByte(stderr, '\n')+1:])
	}
	return errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
}
