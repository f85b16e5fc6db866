package home

import (
	"net"
	"os"
)

// Socket is a file that holds the daemon's address on loopback, since Wine has no AF_UNIX.
func (h Home) Socket() (path string, direct bool) { return h.File("daemon.addr"), false }

// Dial connects to the daemon, if one is listening.
func (h Home) Dial() (net.Conn, error) {
	path, _ := h.Socket()
	address, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return net.Dial("tcp", string(address))
}
