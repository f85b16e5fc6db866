// Package home knows the data folder and what is where in it.
package home

import (
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/store/spool"
)

// Home is the absolute path of the folder that holds all data and settings.
type Home string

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
