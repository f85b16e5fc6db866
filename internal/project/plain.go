package project

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
)

// plainRoot chooses the folder that stands for a path outside git. A folder in
// which a session starts is a project of its own unless it is plainly part of
// one, because a known folder above it may be a mere shelf of projects.
func (c *Catalog) plainRoot(path string, isDir bool, sessionRoot string) string {
	// Its paths are those of the checkout that it was made from, wherever that is.
	top, _ := git.AgentWorktree(path)
	if top != "" && !paths.IsFolder(top) && (isDir || top != path) {
		return top
	}
	if paths.Holds(sessionRoot, path) && !paths.Broad(sessionRoot) {
		return sessionRoot
	}
	dir := path
	if !isDir {
		dir = paths.Parent(path)
	}
	if known := c.nearestKnown(dir); known != "" && (!isDir || hasManifest(known)) {
		return known
	}
	return dir
}

// nearestKnown returns dir, or the closest folder above it, if a project without
// git was seen there. A home folder holds no other folder in this sense.
func (c *Catalog) nearestKnown(dir string) string {
	for at := dir; ; at = paths.Parent(at) {
		if len(c.plainIdentities(at)) > 0 {
			if at != dir && paths.Broad(at) {
				return ""
			}
			return at
		}
		if at == paths.Parent(at) {
			return ""
		}
	}
}

// plainIdentities lists the identities under which the folder at dir was
// recorded without git: its own wherever it was, and those of earlier folders at
// this path, which it is taken to replace unless they were only moved.
func (c *Catalog) plainIdentities(dir string) []string {
	var ids []string
	mark := folderMark(dir)
	for _, s := range c.sightings {
		if !isPlain(s.ID) || slices.Contains(ids, s.ID) {
			continue
		}
		if s.ID == mark || s.Root == dir && !c.livesElsewhere(s) {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// livesElsewhere reports whether the folder of a sighting has since been seen at
// another path, or stands beside its old one under a new name.
func (c *Catalog) livesElsewhere(former sighting) bool {
	if !isStamped(former.ID) {
		return false
	}
	for _, s := range c.sightings {
		if s.Root != former.Root && (s.ID == former.ID || s.mark(byFolder) == former.ID) && folderMark(s.Root) == former.ID {
			return true
		}
	}
	parent := paths.Parent(former.Root)
	siblings, _ := os.ReadDir(parent)
	return slices.ContainsFunc(siblings, func(sibling os.DirEntry) bool {
		return sibling.IsDir() && folderMark(filepath.Join(parent, sibling.Name())) == former.ID
	})
}

// hasManifest reports whether dir holds a file that marks the top of a project.
func hasManifest(dir string) bool {
	if paths.Foreign(dir) {
		return false
	}
	return slices.ContainsFunc([]string{
		".hg", ".jj", ".svn", ".gitignore", "go.mod", "package.json", "pyproject.toml", "setup.py", "requirements.txt",
		"Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs",
		"CMakeLists.txt", "Makefile", "Package.swift",
	}, func(file string) bool {
		_, err := os.Lstat(filepath.Join(dir, file))
		return err == nil
	})
}
