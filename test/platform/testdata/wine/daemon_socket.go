package daemon

import (
	"net"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
)

// listen takes a port on loopback, since Wine has no AF_UNIX.
func listen(h home.Home) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	path, _ := h.Socket()
	return listener, disk.WriteFile(path, []byte(listener.Addr().String()))
}

func reachable(h home.Home) bool {
	conn, err := h.Dial()
	return err == nil && conn.Close() == nil
}
