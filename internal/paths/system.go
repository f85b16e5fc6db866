package paths

import (
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// System is an operating system, by its runtime.GOOS. Its methods touch no disk, so
// the rules of each can be tested on any.
type System string

// The systems. Any other follows the rules of Linux.
const (
	Linux   System = "linux"
	MacOS   System = "darwin"
	Windows System = "windows"

	// Here is the running system.
	Here = System(runtime.GOOS)
)

// Fold gives one form to all spellings of a name that the system's usual disks take
// for the same file.
func (s System) Fold(name string) string {
	switch s {
	case MacOS:
		return strings.ToLower(norm.NFC.String(name))
	case Windows:
		return strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	default:
		return name
	}
}

// IgnoresCase reports whether the system's usual disks do.
func (s System) IgnoresCase() bool { return s == MacOS || s == Windows }

// Same reports whether two spellings name one file.
func (s System) Same(a, b string) bool { return s.Fold(s.Native(a)) == s.Fold(s.Native(b)) }

// Native reads a path as one of the system's shells may spell it, and gives it forward
// slashes. On Windows, Git Bash has /c/src for C:\src, and Cygwin /cygdrive/c/src.
func (s System) Native(name string) string {
	if s != Windows {
		return name
	}

	rest, rooted := strings.CutPrefix(strings.TrimPrefix(name, "/cygdrive"), "/")
	drive, below, _ := strings.Cut(rest, "/")
	if rooted && len(drive) == 1 && hasDrive(drive+":") {
		name = strings.ToUpper(drive) + ":/" + below
	}
	// Programs give a long path this prefix.
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		name = `\\` + share
	}
	return strings.ReplaceAll(strings.TrimPrefix(name, `\\?\`), `\`, "/")
}

// Foreign reports whether name is absolute on another kind of system only, as
// the paths in a Windows transcript are on Linux.
func (s System) Foreign(name string) bool {
	if s != Windows {
		return hasDrive(name) || strings.HasPrefix(name, `\\`)
	}

	isShare := strings.HasPrefix(name, "//")
	return strings.HasPrefix(name, "/") && !isShare && !hasDrive(s.Native(name))
}
