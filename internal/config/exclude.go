package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Excludes reports whether an event must not be recorded at all: any event of an
// excluded project, and an edit of an excluded path.
func (s Settings) Excludes(e *event.Event, projectRoot string) bool {
	if s.ExcludesProject(projectRoot) {
		return true
	}
	excluded := func(file string) bool { return s.ExcludesPath(file, projectRoot) }
	return e.Edit != nil && (excluded(e.Edit.Path) || excluded(e.Edit.From) || excluded(e.Edit.RealPath))
}

// Empty reports whether nothing is excluded.
func (x Exclude) Empty() bool { return len(x.Projects)+len(x.Paths) == 0 }

// ExcludesProject reports whether a folder is, or lies in, an excluded project.
func (s Settings) ExcludesProject(dir string) bool {
	return dir != "" && matchesAny(s.Exclude.Projects, slashed(dir), "")
}

// ExcludesPath reports whether the content of a file, absolute or relative to
// the project's root, stays out of the log.
func (s Settings) ExcludesPath(file, projectRoot string) bool {
	if file == "" || s.Exclude.Empty() {
		return false
	}
	file, root := slashed(paths.ExpandHome(file)), slashed(projectRoot)
	if !paths.IsAbs(file) {
		file = path.Join(root, file)
	}
	// Names such as "client-*" are for project folders, not for each file.
	inProject := func(pattern string) bool { return paths.IsAbs(pattern) && matches(pattern, file, "") }
	return matchesAny(s.Exclude.Paths, file, root) || slices.ContainsFunc(s.Exclude.Projects, inProject)
}

func matchesAny(patterns []string, file, root string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, file, root) })
}

// matches reports whether a pattern covers a file or a folder above it. A
// relative pattern applies at any depth below the root. One that begins with a
// slash is tried both as an absolute path and, as in .gitignore, from the root.
func matches(pattern, file, root string) bool {
	return matchesOn(paths.Here, pattern, file, root)
}

func matchesOn(system paths.System, pattern, file, root string) bool {
	// A name that came from a Mac looks the same as the one that a person types, on any system.
	fold := func(name string) string { return system.Fold(norm.NFC.String(name)) }
	pattern = fold(pattern)
	file = fold(system.Native(file))
	root = fold(system.Native(root))

	below := file
	if root != "" && strings.HasPrefix(file, root+"/") {
		below = file[len(root):]
	}
	if !paths.IsAbs(pattern) {
		return doublestar.MatchUnvalidated("**/"+pattern+"/**", strings.TrimPrefix(below, "/"))
	}
	if doublestar.MatchUnvalidated(pattern+"/**", file) || doublestar.MatchUnvalidated(pattern+"/**", below) {
		return true
	}
	// A folder may really have brackets or braces in its name.
	return strings.HasPrefix(file+"/", pattern+"/")
}

// cleanGlob brings a pattern into the form of the real paths that it will meet.
func cleanGlob(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", errors.New("a pattern is empty")
	}
	if strings.HasPrefix(typed, "!") {
		return "", fmt.Errorf("%q: a pattern cannot be negated", typed)
	}
	pattern := slashed(paths.ExpandHome(strings.TrimSpace(typed)))
	if !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%q has a bracket or a brace that is not closed", typed)
	}
	if paths.IsAbs(pattern) {
		pattern = slashed(paths.Real(pattern))
	}
	return strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/"), nil
}

func slashed(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}
