// Package setup wires mindlog into agent hosts, takes it out again, and checks
// that what is wired works.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mindlog/mindlog/internal/home"
)

// Machine is the surroundings that set-up works in.
type Machine struct {
	// OS is a runtime.GOOS.
	OS string
	// UserHome is the user's home folder, and Dir the working directory.
	UserHome, Dir string
	// Program is the real path of mindlog.
	Program string
	Data    home.Home
	Getenv  func(string) string
}

// ThisMachine describes the running process.
func ThisMachine(data home.Home) (*Machine, error) {
	m := &Machine{OS: runtime.GOOS, Data: data, Getenv: os.Getenv}
	var err error
	if m.UserHome, err = os.UserHomeDir(); err != nil {
		return nil, fmt.Errorf("find the hosts' settings: %w", err)
	}
	if m.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	if m.Program, err = os.Executable(); err == nil {
		m.Program, err = filepath.EvalSymlinks(m.Program)
	}
	return m, err
}

// server is the path of the mcp-server beside mindlog.
func (m *Machine) server() string {
	name := "mcp-server"
	if m.OS == "windows" {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(m.Program), name)
}

// carriedHome is the data folder if the environment chose it, and otherwise "".
// A host need not have that environment, nor pass it on.
func (m *Machine) carriedHome() string {
	if m.Getenv("MINDLOG_HOME") != "" || m.OS != "windows" && m.OS != "darwin" && m.Getenv("XDG_DATA_HOME") != "" {
		return string(m.Data)
	}
	return ""
}

// folder is the one that a variable names, or else the given one in the user's home.
func (m *Machine) folder(variable string, fallback ...string) string {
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

// Short spells a path with "~" for the user's home.
func (m *Machine) Short(path string) string {
	if rest, err := filepath.Rel(m.UserHome, path); err == nil && filepath.IsLocal(rest) && m.OS != "windows" {
		return filepath.Join("~", rest)
	}
	return path
}

func (m *Machine) onPath(program string) bool {
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		for _, ending := range []string{"", ".exe", ".cmd"} {
			if info, err := os.Stat(filepath.Join(dir, program+ending)); err == nil && !info.IsDir() {
				return true
			}
		}
	}
	return false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
