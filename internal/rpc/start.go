package rpc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/disk"
)

const (
	pollInterval = 3 * time.Millisecond
	// startTimeout allows for a predecessor that is finishing a long write.
	startTimeout = 2 * time.Minute
	// coolOff keeps hooks from starting one failing daemon after another.
	coolOff = 30 * time.Second
)

// ErrSandboxed means that no daemon runs, and that this process may not start one.
var ErrSandboxed = errors.New("cannot start the daemon; if this is a sandbox, run `mindlog status` outside it")

// connect returns a connection to the daemon, which it starts if none runs.
func (c Client) connect(ctx context.Context) (net.Conn, error) {
	var exited <-chan error
	const maxStarts = 3
	for starts, began := 0, time.Now(); ; {
		conn, err := c.Home.Dial()
		if err == nil {
			return conn, nil
		}
		if time.Since(began) > startTimeout {
			return nil, fmt.Errorf("the daemon does not answer (%w); its log is %s", err, c.Home.Log())
		}
		if exited == nil {
			if exited, err = c.start(); err != nil {
				return nil, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case ended := <-exited:
			if err := c.startError(began); err != nil {
				return nil, err
			}
			if starts, exited = starts+1, nil; starts == maxStarts {
				return nil, fmt.Errorf("the daemon ends as soon as it starts (%v); its log is %s", fmt.Sprint(ended), c.Home.Log())
			}
		case <-time.After(pollInterval):
		}
	}
}

// startError is what a daemon that failed to start since the given time had to say.
func (c Client) startError(since time.Time) error {
	const clockSlack = time.Second // a file's time is coarser than the clock's
	if info, err := os.Stat(c.Home.StartError()); err != nil || info.ModTime().Before(since.Add(-clockSlack)) {
		return nil
	}
	message, _ := os.ReadFile(c.Home.StartError()) // on a full disk it may be empty
	if len(message) == 0 {
		return errors.New("the daemon cannot start, and could not write why: is the disk full?")
	}
	return errors.New("the daemon cannot start: " + strings.TrimSpace(string(message)))
}

// start launches a daemon, unless one holds the lock. The lock is taken here and
// handed to the child as its standard input, so that a crowd starts only one.
func (c Client) start() (exited <-chan error, err error) {
	if c.Impatient {
		if err := c.startError(time.Now().Add(-coolOff)); err != nil {
			return nil, err
		}
	}
	lock, err := c.lock()
	if disk.Refused(err) {
		return nil, fmt.Errorf("%w: %w", ErrSandboxed, err)
	}
	if lock == nil {
		return nil, err
	}
	defer lock.Close()

	program, err := ServerProgram()
	if err != nil {
		return nil, err
	}
	daemon := exec.Command(program, "daemon", "--locked")
	daemon.Env = append(os.Environ(), "MINDLOG_HOME="+string(c.Home))
	daemon.Dir, daemon.Stdin, daemon.SysProcAttr = string(c.Home), lock, detached()
	keepDescriptors()
	if err := daemon.Start(); err != nil {
		return nil, fmt.Errorf("start the daemon: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- daemon.Wait() }()
	return ended, nil
}

func (c Client) lock() (*os.File, error) {
	if err := c.Home.Create(); err != nil {
		return nil, err
	}
	return c.Home.TryLock()
}

// ServerProgram is the path of the mcp-server beside the running program.
func ServerProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	program := filepath.Join(filepath.Dir(self), "mcp-server")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if _, err := os.Stat(program); err != nil {
		return "", fmt.Errorf("mindlog needs the mcp-server program beside it: %w", err)
	}
	return program, nil
}

// Stop records what waits in the spool, ends the daemon and returns once it has
// gone. It reports whether there was anything to do.
func (c Client) Stop(ctx context.Context) (bool, error) {
	running, err := c.running()
	if waiting, _ := c.Home.Spool().List(); err != nil || !running && len(waiting) == 0 {
		return false, err
	}
	_, drainErr := api.Shutdown.Call(ctx, c, api.None{})
	for {
		// A daemon that answers again is a successor, started by someone else.
		if conn, err := c.Home.Dial(); err == nil {
			return true, errors.Join(drainErr, conn.Close())
		}
		if running, err := c.running(); !running {
			return true, errors.Join(drainErr, err)
		}
		select {
		case <-ctx.Done():
			return true, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

func (c Client) running() (bool, error) {
	lock, err := c.Home.TryLock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case lock == nil:
		return err == nil, err
	}
	return false, lock.Close()
}
