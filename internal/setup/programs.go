package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/version"
)

const (
	serverName = "mcp-server"
	// linkedServerName is the server's name on the PATH, where the cask links it.
	linkedServerName = "mindlog-mcp-server"
)

// programs are the paths of mindlog and of its server.
type programs struct{ mindlog, server string }

func (m *Machine) programsIn(folder string) programs {
	ending := ""
	if m.OS == "windows" {
		ending = ".exe"
	}
	return programs{filepath.Join(folder, "mindlog"+ending), filepath.Join(folder, serverName+ending)}
}

// running are the programs by their real paths.
func (m *Machine) running() programs {
	return programs{m.Program, m.programsIn(filepath.Dir(m.Program)).server}
}

// lasting are the programs by paths that outlive an upgrade and a cleared cache: their
// own, Homebrew's links to them, or else those of the copy that init makes.
func (m *Machine) lasting() programs {
	running := m.running()
	if !isTransient(strings.TrimPrefix(filepath.Dir(m.Program), m.UserHome)) {
		return running
	}

	var links programs
	if prefix, _, ok := strings.Cut(m.Program, "/Caskroom/"); ok {
		links = programs{prefix + "/bin/mindlog", prefix + "/bin/" + linkedServerName}
	} else if prefix, keg, ok := strings.Cut(m.Program, "/Cellar/"); ok {
		if parts := strings.SplitN(keg, "/", 3); len(parts) == 3 { // the formula, its version and the program
			links = m.programsIn(filepath.Join(prefix, "opt", parts[0], filepath.Dir(parts[2])))
		}
	}
	if disk.Target(links.mindlog) == running.mindlog && disk.Target(links.server) == running.server {
		return links
	}
	return m.programsIn(copyFolder(m.Data))
}

// isTransient reports whether a folder, on any system, is one that an upgrade or a
// cleared cache removes.
func isTransient(folder string) bool {
	const (
		packages = `node_modules|Cellar|Caskroom|nix/store|snap|(\.asdf|mise)/installs|pkgsets`
		caches   = `\.cache|Library/Caches|go-build\d*`
		numbered = `[^/]*\d+\.\d+\.\d+[^/]*`
	)
	return regexp.MustCompile(`/(` + packages + `|` + caches + `|` + numbered + `)/`).MatchString(strings.ReplaceAll(folder, `\`, "/") + "/")
}

// copyFolder is also known to the plug-ins' launcher.
func copyFolder(data home.Home) string { return data.File("bin") }

func copyVersionFile(data home.Home) string { return filepath.Join(copyFolder(data), "version") }

// needsCopy reports whether the paths that init wires are those of a copy.
func (m *Machine) needsCopy() bool {
	return m.lasting() == m.programsIn(copyFolder(m.Data)) && disk.Target(m.lasting().mindlog) != m.Program
}

// copyPrograms puts the running programs in the data folder.
func (m *Machine) copyPrograms() error {
	if err := errors.Join(m.Data.Create(), os.MkdirAll(copyFolder(m.Data), 0o700)); err != nil {
		return fmt.Errorf("make a folder for the programs: %w", err)
	}

	from := m.running()
	to := m.programsIn(copyFolder(m.Data))
	// The server goes first, since a newer hook cannot use an older daemon.
	if err := m.copyProgram(from.server, to.server); err != nil {
		return fmt.Errorf("copy the server: %w", err)
	}
	if err := m.copyProgram(from.mindlog, to.mindlog); err != nil {
		return fmt.Errorf("copy mindlog: %w", err)
	}
	return disk.WriteFile(copyVersionFile(m.Data), []byte(version.Version))
}

func (m *Machine) copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(to)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	if !bytes.Equal(old, content) {
		if m.OS == "windows" && old != nil {
			// A program that is running can be renamed there, but not replaced.
			if err := disk.Rename(to, to+".old"); err != nil {
				return err
			}
			old = nil
		}
		if err := disk.Replace(to, old, content); err != nil {
			return err
		}
	}
	return os.Chmod(to, 0o700)
}

// UpdateCopy brings init's copy of the programs, if there is one, up to this release.
func UpdateCopy(data home.Home) error {
	copied, _ := os.ReadFile(copyVersionFile(data)) // most installs have no copy
	if len(copied) == 0 || !version.Older(string(copied)) {
		return nil
	}

	m, err := ThisMachine(data)
	if err == nil {
		err = m.copyPrograms()
	}
	if err != nil {
		return fmt.Errorf("update the programs in %s: %w", copyFolder(data), err)
	}
	return nil
}
