// Package testbox drives the built programs from outside, as users and hosts
// do, in a throw-away home.
package testbox

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Module is the module's import path.
const Module = "github.com/mindlog/mindlog"

var bin string

// Main is the TestMain of a package that uses boxes. It builds both programs,
// with the race detector if the tests have it. Where there is no Go to build with, as
// under Wine, MINDLOG_TEST_PROGRAMS names their folder.
func Main(m *testing.M) {
	bin = os.Getenv("MINDLOG_TEST_PROGRAMS")
	if bin != "" {
		os.Exit(m.Run())
	}

	dir, err := os.MkdirTemp("", "mindlog-bin-")
	if err == nil {
		bin = dir
		err = Build(dir)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir) // a leftover temporary folder fails no test
	os.Exit(code)
}

// Build builds both programs into dir, with their crash points, passing flags to
// the linker.
func Build(dir string, linkerFlags ...string) error {
	args := []string{"build", "-tags=crashpoints", "-o", dir + string(filepath.Separator), "-ldflags=-w " + strings.Join(linkerFlags, " ")}
	if bench := flag.Lookup("test.bench"); bench == nil || bench.Value.String() == "" {
		args = append(args, "-pgo=off") // with the profile, every package is compiled again
	}
	if raceEnabled {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", append(args, Module+"/cmd/...")...).CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
}

func program(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}
