// Package setup wires mindlog into agent hosts, takes it out again, and checks
// that what is wired works. It knows no host: each describes itself as a wiring.Setup.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/home"
)

// Machine is the surroundings that set-up works in.
type Machine struct {
	wiring.Machine
	// Program is the real path of the running mindlog. Hosts may be given another: see lasting.
	Program string
	Data    home.Home
}

// ThisMachine describes the running process.
func ThisMachine(data home.Home) (*Machine, error) {
	m := &Machine{Machine: wiring.Machine{OS: runtime.GOOS, Getenv: os.Getenv}, Data: data}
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

// carriedHome is the data folder if the environment chose it, and otherwise "".
// A host need not have that environment, nor pass it on.
func (m *Machine) carriedHome() string {
	if m.Getenv("MINDLOG_HOME") != "" || m.OS != "windows" && m.OS != "darwin" && m.Getenv("XDG_DATA_HOME") != "" {
		return string(m.Data)
	}
	return ""
}
