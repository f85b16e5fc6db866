package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// folders is the part of a disk that tells how its names are spelled.
type folders interface {
	has(path string) bool
	list(dir string) []string
}

// spelling returns the path of an existing file as its disk spells it. A disk that
// ignores case opens cart.go for Cart.go, and the log must know one name.
//
// Such a disk may be mounted on any system, so each folder is asked, from the file
// upwards, until one tells names apart. On most of Linux that costs one failed stat.
func spelling(disk folders, path string) string {
	dir := filepath.Dir(path)
	name := filepath.Base(path)
	if dir == path {
		return path
	}

	if strings.ContainsFunc(name, hasOtherSpellings) {
		if !disk.has(filepath.Join(dir, strings.Map(swapCase, name))) {
			return path
		}
		name = listedAs(name, disk.list(dir))
	}
	return filepath.Join(spelling(disk, dir), name)
}

// listedAs finds a name among those of its folder.
func listedAs(name string, listed []string) string {
	if slices.Contains(listed, name) {
		return name
	}

	folded := MacOS.Fold(name) // no disk takes more spellings for one
	for _, other := range listed {
		if MacOS.Fold(other) == folded {
			return other
		}
	}
	return name
}

func hasOtherSpellings(r rune) bool { return r > unicode.MaxASCII || unicode.IsLetter(r) }

// swapCase leaves letters outside ASCII alone, since disks disagree about some.
func swapCase(r rune) rune {
	const caseBit = 'a' ^ 'A'
	if r <= unicode.MaxASCII && unicode.IsLetter(r) {
		return r ^ caseBit
	}
	return r
}

type localDisk struct{}

func (localDisk) has(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// list gives nothing for a folder that cannot be read, whose names then stay as they were given.
func (localDisk) list(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()

	names, _ := folder.Readdirnames(0)
	return names
}
