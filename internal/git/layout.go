package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
)

// Dir returns the git folder of the checkout whose top is root, or nothing if it
// is no checkout.
func Dir(root string) string {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	switch {
	case err != nil:
		gitDir = jujutsuStore(root)
	case info.Mode().IsRegular():
		gitDir = pointedTo(gitDir, "gitdir:")
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); gitDir == "" || err != nil {
		return ""
	}
	return gitDir
}

// jujutsuStore returns the git folder in which a workspace of Jujutsu keeps its commits.
func jujutsuStore(root string) string {
	repo := filepath.Join(root, ".jj", "repo")
	info, err := os.Stat(repo)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() { // a further workspace
		repo = pointedTo(repo, "")
	}
	return pointedTo(filepath.Join(repo, "store", "git_target"), "")
}

// CommonDir returns the folder that a git folder shares with the repository's
// other worktrees.
func CommonDir(gitDir string) string {
	if common := pointedTo(filepath.Join(gitDir, "commondir"), ""); common != "" {
		return common
	}
	return gitDir
}

// pointedTo reads a file in which git keeps a path.
func pointedTo(file, prefix string) string {
	content, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(content), prefix)
	if target = strings.TrimSpace(target); err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return paths.Real(target)
}

// AgentWorktree returns the beginning of a slash-separated path that names a worktree
// in one of the hidden folders where agents keep theirs, .worktrees/NAME or
// .TOOL/worktrees/NAME, and the part before that folder.
func AgentWorktree(path string) (top, checkout string) {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		switch {
		case part == ".worktrees" && i+1 < len(parts):
			return strings.Join(parts[:i+2], "/"), strings.Join(parts[:i], "/")
		case strings.HasPrefix(part, ".") && i+2 < len(parts) && parts[i+1] == "worktrees":
			return strings.Join(parts[:i+3], "/"), strings.Join(parts[:i], "/")
		}
	}
	return "", ""
}
