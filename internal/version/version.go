// Package version names this build, and orders it against others.
package version

import (
	"slices"
	"strconv"
	"strings"
)

// Version is the release's number. "make dist" sets it through the linker.
var Version = "0.2.0"

// Newer reports whether other is a later release than this build. What follows
// the three numbers is ignored, so that two builds of one release share a daemon.
func Newer(other string) bool { return slices.Compare(numbers(other), numbers(Version)) > 0 }

// Older reports whether other is an earlier release than this build.
func Older(other string) bool { return slices.Compare(numbers(other), numbers(Version)) < 0 }

func numbers(version string) []int {
	release, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), "-")
	parsed := make([]int, 3)
	for i, field := range strings.SplitN(release, ".", 3) {
		parsed[i], _ = strconv.Atoi(field) // what is no number counts as 0
	}
	return parsed
}
