package adapt

import (
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// ReadPart reads at most size bytes of a regular file, from its start or, if size
// is negative, up to its end. A file that cannot be read holds nothing.
func ReadPart(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()

	section := io.NewSectionReader(file, 0, size)
	if size < 0 {
		section = io.NewSectionReader(file, max(info.Size()+size, 0), -size)
	}
	content, _ := io.ReadAll(section) // a part serves too
	return content
}

// SavedOutput reads the file in which a host has put an output that was too long for
// its model: all of it, or of a very long one its two ends. A link holds nothing.
func SavedOutput(path string) string {
	const limit = 16 << 20
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() > limit {
		return event.ValidText(string(ReadPart(path, limit/2)) + "\n…\n" + string(ReadPart(path, -limit/2)))
	}
	return event.ValidText(string(ReadPart(path, limit)))
}

// LocalPath reads a path that may be written as in a URL: file:///c%3A/src, or /c:/src.
func LocalPath(location string) string {
	if parsed, err := url.Parse(location); err == nil && parsed.Scheme == "file" {
		location = parsed.Path
	}
	if len(location) > 2 && location[0] == '/' && location[2] == ':' {
		return location[1:]
	}
	return location
}

// WorkspaceRoots are the folders that an editor's workspace storage belongs to.
func WorkspaceRoots(storage string) []string {
	workspace := wiring.Read(filepath.Join(storage, "workspace.json"))
	if folder, ok := workspace.Get("folder").(string); ok {
		return []string{LocalPath(folder)}
	}
	file, _ := workspace.Get("workspace").(string)
	return RootsIn(LocalPath(file))
}

// RootsIn are the folders that a .code-workspace file lists. For one that is gone, its own folder must do.
func RootsIn(file string) (roots []string) {
	folders, _ := wiring.Read(file).Get("folders").([]any)
	if folders == nil && paths.IsAbs(file) {
		return []string{filepath.Dir(file)}
	}
	for _, item := range folders {
		folder, _ := item.(map[string]any)
		for _, key := range []string{"path", "uri"} {
			if location, ok := folder[key].(string); ok {
				roots = append(roots, paths.Join(filepath.Dir(file), LocalPath(location)))
			}
		}
	}
	return roots
}

// Below lists the files or folders that match a pattern inside dir, whose own name
// may hold any character.
func Below(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are constants
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// Here is this machine, for a user's home folder and environment.
func Here(home string, getenv func(string) string) wiring.Machine {
	return wiring.Machine{OS: runtime.GOOS, UserHome: home, Getenv: getenv}
}

// Hooking is the machine of the running hook, which has its host's environment.
func Hooking() wiring.Machine {
	home, _ := os.UserHomeDir() // without one, no transcript is found
	return Here(home, os.Getenv)
}
