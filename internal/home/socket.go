package home

import (
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/disk"
)

// maxSocketPath is the longest socket name that every platform takes.
const maxSocketPath = 100

// Socket is where the daemon listens. If that path is too long for a socket,
// direct is false: the daemon listens in a private temporary folder instead,
// and the file at path holds the socket's name.
func (h Home) Socket() (path string, direct bool) {
	if path = h.File("daemon.sock"); len(path) <= maxSocketPath {
		return path, true
	}
	return h.File("daemon.addr"), false
}

// Dial connects to the daemon, if one is listening.
func (h Home) Dial() (net.Conn, error) {
	path, direct := h.Socket()
	if !direct {
		name, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		// After a restart of the machine, anyone could make a folder of that name.
		if path = string(name); !disk.Private(filepath.Dir(path)) {
			return nil, fmt.Errorf("the socket %s is not this user's", path)
		}
	}
	return net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
}
