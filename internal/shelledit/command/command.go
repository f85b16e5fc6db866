// Package command reads from a shell command which files it can change.
//
// Snapshots show what changed while a command ran, but not who changed it. The
// command's text narrows that down: `sleep 5` wrote nothing, whatever a person
// saved meanwhile. Whatever is not understood here may write anything.
package command

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
)

// Reach is what a command may write besides its targets.
type Reach int

const (
	// TargetsOnly is a command whose programs are all understood.
	TargetsOnly Reach = iota
	// Incidental is a test or build, which seldom changes a source file.
	Incidental
	// Anything is a script, a generator or an unknown program.
	Anything
)

// Effects is what the text of a command tells.
type Effects struct {
	Reach Reach
	// Targets are the files and folders that it writes, moves or removes.
	Targets []Target
	// Moves are those of mv and git mv, and Copies those of cp.
	Moves, Copies Transfers
	// Dirs are the folders in which it works, besides the one where it starts.
	Dirs []string
	Git  Git
	// Elsewhere are the paths among its words that may lie in another checkout.
	Elsewhere []string
	// Carries means that it brings in work from a patch, or through Jujutsu, and
	// leaves no trace of which lines those were.
	Carries bool
	// Detached are the targets of what it leaves running with &.
	Detached []Target

	typed   []string // the files that it fills with text of its own
	unread  []string // the words of the programs that are not understood
	scripts int      // how many script files have been read
}

// Target is a path, or a glob, that a command writes.
type Target struct {
	// Path is real, as far as it exists.
	Path string
	// Tail is the relative path as written. A host may run a command in another
	// folder than it reports, so this counts wherever it is found.
	Tail string
}

// Transfer is one operand of mv or cp with the last, both as real paths.
type Transfer struct{ From, To string }

// Transfers are in the order of the command.
type Transfers []Transfer

// Destinations lists where a file may have gone. That depends on whether the
// last operand was a folder already.
func (ts Transfers) Destinations(file string) []string {
	var found []string
	for _, t := range ts {
		if below, ok := paths.Rel(t.From, file); ok {
			found = append(found, filepath.Join(t.To, filepath.Base(t.From), below), filepath.Join(t.To, below))
		}
	}
	return found
}

// Sources lists where a file may have come from.
func (ts Transfers) Sources(file string) []string {
	var found []string
	for _, t := range ts {
		if matches, _ := filepath.Match(filepath.Base(t.From), filepath.Base(file)); matches && filepath.Dir(file) == t.To {
			found = append(found, filepath.Join(filepath.Dir(t.From), filepath.Base(file)))
			continue
		}
		for _, to := range []string{filepath.Join(t.To, filepath.Base(t.From)), t.To} {
			if below, ok := paths.Rel(to, file); ok {
				found = append(found, filepath.Join(t.From, below))
			}
		}
	}
	return found
}

// Writes reports whether the command can change any file.
func (e *Effects) Writes() bool {
	return e.Reach != TargetsOnly || len(e.Targets) > 0 || e.Git.Brings
}

// Names reports whether a file, or a folder that holds it, is among the targets.
func (e *Effects) Names(file string) bool {
	return slices.ContainsFunc(e.Targets, func(t Target) bool { return t.Covers(file) })
}

// Spells reports whether a target has the file's own name, as opposed to a glob
// or the name of a folder above it.
func (e *Effects) Spells(file string) bool {
	return slices.ContainsFunc(e.Targets, func(t Target) bool { return filepath.Base(t.Path) == filepath.Base(file) })
}

// Mentions reports whether a program that is not understood was given the
// file's name.
func (e *Effects) Mentions(file string) bool {
	name := filepath.Base(file)
	return slices.ContainsFunc(e.unread, func(words string) bool { return hasName(words, name) })
}

func hasName(text, name string) bool {
	for {
		before, after, found := strings.Cut(text, name)
		if !found {
			return false
		}
		if (before == "" || !isInName(before[len(before)-1])) && (after == "" || !isInName(after[0])) {
			return true
		}
		text = text[len(before)+1:]
	}
}

func isInName(c byte) bool {
	return c == '_' || c == '-' || c == '.' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// Covers reports whether the target is the file or a folder that holds it.
func (t Target) Covers(file string) bool {
	if paths.Holds(t.Path, file) {
		return true
	}
	parts := strings.Split(filepath.ToSlash(file), "/")
	if t.Tail == "" {
		return leads(strings.Split(filepath.ToSlash(t.Path), "/"), parts)
	}
	tail := strings.Split(t.Tail, "/")
	for i := range parts {
		if leads(tail, parts[i:]) {
			return true
		}
	}
	return false
}

// leads reports whether a path starts with segments that match the globs.
func leads(globs, parts []string) bool {
	return len(globs) <= len(parts) && slices.EqualFunc(globs, parts[:len(globs)], func(glob, part string) bool {
		matched, _ := path.Match(glob, part)
		// Case is ignored because many file systems ignore it.
		return matched || strings.EqualFold(glob, part)
	})
}
