package daemon

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
)

// listen opens the daemon's socket. The caller has the lock, so any socket that
// is there already is stale.
func listen(h home.Home) (net.Listener, error) {
	path, direct := h.Socket()
	if direct {
		if err := os.RemoveAll(path); err != nil {
			return nil, err
		}
		return listenAt(path)
	}

	if stale, err := os.ReadFile(path); err == nil && filepath.Base(string(stale)) == socketName {
		_ = os.Remove(string(stale)) // both may be gone
		_ = os.Remove(filepath.Dir(string(stale)))
	}
	parent := "/tmp" // TMPDIR may be long too
	if runtime.GOOS == "windows" || !writable(parent) {
		parent = os.TempDir()
	}
	dir, err := os.MkdirTemp(parent, "mindlog-")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", filepath.Join(dir, socketName))
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	elsewhere := closerListener{listener, sync.OnceValue(func() error {
		return errors.Join(listener.Close(), os.Remove(dir), os.Remove(path))
	})}
	if err := disk.WriteFile(path, []byte(listener.Addr().String())); err != nil {
		return nil, errors.Join(err, elsewhere.Close())
	}
	return elsewhere, nil
}

// listenAt leaves the path alone at the end if it has become a successor's socket,
// as when the data folder was deleted.
func listenAt(path string) (net.Listener, error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	own, statErr := os.Lstat(path)
	return closerListener{listener, sync.OnceValue(func() error {
		if now, err := os.Lstat(path); statErr == nil && err == nil && !os.SameFile(own, now) {
			listener.SetUnlinkOnClose(false)
		}
		return listener.Close()
	})}, nil
}

const socketName = "mindlog.sock"

func writable(dir string) bool {
	probe, err := os.MkdirTemp(dir, "mindlog-")
	return err == nil && os.Remove(probe) == nil
}

type closerListener struct {
	net.Listener
	close func() error
}

func (l closerListener) Close() error { return l.close() }

// reachable reports whether clients can still find the daemon. They cannot once
// its folder, or a temporary socket, has been deleted.
func reachable(h home.Home) bool {
	conn, err := h.Dial()
	return err == nil && conn.Close() == nil
}
