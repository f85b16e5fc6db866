// Package home knows the data folder and what is where in it.
package home

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/store/spool"
)

// Home is the absolute path of the folder that holds all data and settings.
type Home string

// Find returns MINDLOG_HOME, or else "mindlog" in the platform's user data folder.
func Find() (Home, error) {
	if dir := os.Getenv("MINDLOG_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home(dir), err
	}
	dir, err := userDataFolder()
	if err != nil {
		return "", fmt.Errorf("find the data folder: %w; set MINDLOG_HOME", err)
	}
	return Home(filepath.Join(dir, "mindlog")), nil
}

func userDataFolder() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	dir, err := os.UserHomeDir()
	return filepath.Join(dir, ".local", "share"), err
}

// Create makes the folder if need be, and private to the user in any case.
func (h Home) Create() error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	return os.Chmod(string(h), 0o700)
}

// File is the path of a file in the folder.
func (h Home) File(name string) string { return filepath.Join(string(h), name) }

// Store is the folder of the log.
func (h Home) Store() string { return h.File("store") }

// Spool is the inbox that hooks write to.
func (h Home) Spool() spool.Spool { return spool.Spool(h.File("spool")) }

// Commands is the folder in which what is known of running shell commands outlives a daemon.
func (h Home) Commands() string { return h.File("commands") }

// Blames is the folder of files' saved blames, which may be deleted at any time.
func (h Home) Blames() string { return h.File("blames") }

// lockFile is the file whose kernel lock elects the daemon.
const lockFile = "daemon.lock"

// Log is the daemon's log file.
func (h Home) Log() string { return h.File("daemon.log") }

// StartError is the file in which a daemon that cannot start says why.
func (h Home) StartError() string { return h.File("daemon.error") }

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
