package wiring

import (
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/conf"
)

// Machine is the surroundings that a host is wired in.
type Machine struct {
	// OS is a runtime.GOOS.
	OS string
	// UserHome is the user's home folder, and Dir the working directory.
	UserHome, Dir string
	Getenv        func(string) string
}

// Folder is the one that a variable names, or else the given one in the user's home.
func (m Machine) Folder(variable string, fallback ...string) string {
	dir := m.Getenv(variable)
	switch {
	case dir == "":
		return filepath.Join(m.UserHome, filepath.Join(fallback...))
	case filepath.IsAbs(dir):
		return filepath.Clean(dir)
	default:
		return filepath.Join(m.Dir, dir)
	}
}

// AppFolder is where a desktop application keeps its settings.
func (m Machine) AppFolder(app string) string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.UserHome, "Library", "Application Support", app)
	case "windows":
		return filepath.Join(m.Folder("APPDATA", "AppData", "Roaming"), app)
	default:
		return filepath.Join(m.Folder("XDG_CONFIG_HOME", ".config"), app)
	}
}

// Short spells a path with "~" for the user's home.
func (m Machine) Short(path string) string {
	if rest, err := filepath.Rel(m.UserHome, path); err == nil && filepath.IsLocal(rest) && m.OS != "windows" {
		return filepath.Join("~", rest)
	}
	return path
}

// OnPath reports whether a program is in one of the folders of PATH.
func (m Machine) OnPath(program string) bool {
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		for _, ending := range []string{"", ".exe", ".cmd"} {
			if info, err := os.Stat(filepath.Join(dir, program+ending)); err == nil && !info.IsDir() {
				return true
			}
		}
	}
	return false
}

// Exists reports whether there is a file or folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Settings is a parsed settings file.
type Settings interface {
	// Get decodes the value at a path of names and indexes. It is nil if absent.
	Get(path ...string) any
}

// Read parses a settings file. One that cannot be read holds nothing.
func Read(path string) Settings { return conf.Read(path) }
