// Package paths compares paths that may have been recorded on another system,
// where path/filepath does not apply, and recognises this machine's folders.
// [System] has the rules in which Linux, macOS and Windows differ.
package paths

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// IsAbs reports whether name starts from a root or a drive on any system.
func IsAbs(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || hasDrive(name)
}

// Join resolves name against dir, with the separators of dir's system.
func Join(dir, name string) string {
	switch {
	case dir == "" || IsAbs(name):
		return name
	case strings.Contains(dir, `\`) && !strings.HasPrefix(dir, "/"):
		return strings.TrimSuffix(dir, `\`) + `\` + strings.ReplaceAll(path.Clean(name), "/", `\`)
	}
	return path.Join(dir, name)
}

// ExpandHome replaces a leading ~, $HOME or ${HOME} with the user's home folder.
func ExpandHome(name string) string {
	for _, prefix := range []string{"~", "$HOME", "${HOME}"} {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok || rest != "" && rest[0] != '/' && rest[0] != '\\' {
			continue
		}
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return name
}

// Foreign reports whether name is absolute on another kind of system than this one only.
func Foreign(name string) bool { return Here.Foreign(name) }

func hasDrive(name string) bool {
	if len(name) < 2 || name[1] != ':' || name[0]|0x20 < 'a' || name[0]|0x20 > 'z' {
		return false
	}
	return len(name) == 2 || name[2] == '\\' || name[2] == '/'
}

// Real makes name absolute. As much of it as exists has its links resolved, and is
// spelled as the disk spells it. A foreign path only gets forward slashes and an
// upper-case drive letter.
func Real(name string) string {
	if Foreign(name) {
		return cleanForeign(name)
	}
	if abs, err := filepath.Abs(Here.Native(name)); err == nil {
		name = abs
	}
	for dir, rest := name, ""; ; {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			if Here != Windows { // there EvalSymlinks has done it
				resolved = spelling(localDisk{}, resolved)
			}
			return filepath.Join(resolved, rest)
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return name
		}
		dir, rest = parent, filepath.Join(filepath.Base(dir), rest)
	}
}

func cleanForeign(name string) string {
	name = strings.TrimPrefix(name, `\\?\`)
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch {
	case hasDrive(name):
		return strings.ToUpper(name[:2]) + path.Clean("/"+slashed[2:])
	case strings.HasPrefix(name, `\\`):
		return `\\` + path.Clean("/" + slashed[2:])[1:]
	default:
		return path.Clean(slashed)
	}
}

// Parent is the folder that holds a real path, or the path itself at the top.
func Parent(name string) string {
	if !Foreign(name) {
		return filepath.Dir(name)
	}
	if parent := path.Dir(name); parent != "." {
		return cleanForeign(parent)
	}
	return name
}

// Rel gives a real path from root, with forward slashes, if root holds it. Root
// itself is ".".
func Rel(root, name string) (string, bool) {
	root, name = filepath.ToSlash(root), filepath.ToSlash(name)
	if root == "" || len(name) < len(root) {
		return "", false
	}
	head, rest := name[:len(root)], name[len(root):]
	if head != root && (!hasDrive(root) || !strings.EqualFold(head, root)) {
		return "", false
	}
	switch {
	case rest == "":
		return ".", true
	case strings.HasSuffix(root, "/"):
		return rest, true
	case rest[0] == '/':
		return rest[1:], true
	}
	return "", false
}

// Shorten gives a path from dir if it is spelled as one below that, or else as it is.
func Shorten(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, dir); ok && dir != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return name
}

// Holds reports whether name is root or lies below it.
func Holds(root, name string) bool {
	_, ok := Rel(root, name)
	return ok
}

// IsFolder reports whether name is a folder of this machine.
func IsFolder(name string) bool {
	if Foreign(name) {
		return false
	}
	info, err := os.Stat(Here.Native(name))
	return err == nil && info.IsDir()
}

// Broad reports whether a real path is a place for many unrelated things: a
// home or temporary folder, or any folder above one.
func Broad(dir string) bool {
	parent := Parent(dir)
	if parent == dir || slices.Contains([]string{"/tmp", "/var/tmp", "/private/tmp", "/home", "/Users"}, dir) {
		return true
	}
	if Foreign(dir) {
		return path.Base(parent) == "Users" || path.Base(dir) == "Users"
	}
	if parent == "/home" || parent == "/Users" {
		return true
	}
	home, err := os.UserHomeDir()
	return err == nil && Holds(dir, realOnce(home)) || Holds(dir, realOnce(os.TempDir()))
}

var realPaths sync.Map

// realOnce is Real for the few folders that an import would otherwise resolve for each event.
func realOnce(dir string) string {
	resolved, known := realPaths.Load(dir)
	if !known {
		resolved = Real(dir)
		realPaths.Store(dir, resolved)
	}
	return resolved.(string)
}
