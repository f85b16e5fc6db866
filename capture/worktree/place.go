// Package worktree finds the checkout that holds a path, quickly enough for a hook.
// Start at [Locate].
package worktree

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
)

// Place is where a file or folder was when a hook fired. It holds enough to name
// the project after the folder has been moved or removed.
type Place struct {
	// Path is the real path: absolute, with links resolved. A path from another
	// kind of system is kept, with forward slashes.
	Path string `json:"path"`
	// Root is the top of the checkout, and GitDir the git folder that all of the
	// repository's worktrees share. Both are empty outside git.
	Root   string `json:"root,omitzero"`
	GitDir string `json:"git_dir,omitzero"`
	// Stamp recognises GitDir under another path; outside git, Path if that is a folder.
	Stamp string `json:"stamp,omitzero"`
}

// Locate finds the place of a file or folder, which need not exist. It starts
// no process.
func Locate(path string) Place {
	place := Place{Path: paths.Real(path)}
	if paths.Foreign(place.Path) {
		return place
	}
	if root, gitDir := enclosingCheckout(place.Path); root != "" {
		place.Root, place.GitDir = removedWorktree(root, place.Path), git.CommonDir(gitDir)
		place.Stamp = paths.Stamp(place.GitDir)
	} else if paths.IsFolder(place.Path) {
		place.Stamp = paths.Stamp(place.Path)
	}
	return place
}

// enclosingCheckout returns the checkout that holds path, with its own git folder.
func enclosingCheckout(path string) (root, gitDir string) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if gitDir := git.Dir(dir); gitDir != "" {
			if !isDotfile(dir, path) && paths.Broad(dir) {
				return "", ""
			}
			return dir, gitDir
		}
		if dir == filepath.Dir(dir) {
			return "", ""
		}
	}
}

// isDotfile reports whether a repository in a home folder would be about path.
// The visible folders of a home are projects of their own.
func isDotfile(home, path string) bool {
	rel, _ := paths.Rel(home, path)
	return strings.HasPrefix(rel, ".") || !strings.Contains(rel, "/") && !paths.IsFolder(path)
}

// removedWorktree returns the top of the worktree that path was in, if that was
// in one of the hidden folders where agents keep theirs (.worktrees/NAME or
// .TOOL/worktrees/NAME) and is gone. Otherwise it returns root.
func removedWorktree(root, path string) string {
	rel, _ := paths.Rel(root, path)
	top, below := git.AgentWorktree(rel)
	if top == "" || below != "" {
		return root
	}
	top = filepath.Join(root, top)
	if _, err := os.Lstat(top); err == nil {
		return root
	}
	return top
}
