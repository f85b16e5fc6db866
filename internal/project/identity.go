package project

import (
	"os"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// An identity or a mark is one of these prefixes and a hash. They are part of
// the store format.
const (
	// byRootCommit is a repository, in all its worktrees and clones.
	byRootCommit = "repo-"
	// byOrigin is a shallow clone, whose root commit cannot be known.
	byOrigin = "origin-"
	// byGitDir is one git folder, wherever it is moved. It stands for a
	// repository that has no commit yet, or that git could not be asked about.
	byGitDir = "git-"
	// byFolder is one folder, wherever it is moved.
	byFolder = "dir-"
	// byPath is a folder that was missing or has no stamp.
	byPath = "path-"
	// joinedTo marks a folder from elsewhere as a part of a project. In the place of a
	// hash it has a serial number, the project's identity and a path from its root.
	joinedTo = "joined-"
)

// name derives an identity, or nothing from nothing.
func name(kind, source string) string {
	if source == "" {
		return ""
	}
	return kind + event.NewID(kind, source)
}

// localName derives the identity of a folder of this machine. Where there is
// only a path to go by, the home folder's stamp keeps others from confirming a
// guess of it, and keeps two people's /work apart.
func localName(kind, path, stamp string) string {
	if stamp != "" {
		return name(kind, stamp)
	}
	if kind == byFolder {
		kind = byPath
	}
	home, _ := os.UserHomeDir()
	return name(kind, paths.Stamp(home)+"\x00"+path)
}

// folderMark recognises the folder that is at dir now.
func folderMark(dir string) string { return name(byFolder, paths.Stamp(dir)) }

// isPlain reports whether an identity is that of a folder without git.
func isPlain(id string) bool {
	return strings.HasPrefix(id, byFolder) || strings.HasPrefix(id, byPath)
}

// isStamped reports whether an identity is that of one particular folder.
func isStamped(id string) bool { return strings.HasPrefix(id, byFolder) }
