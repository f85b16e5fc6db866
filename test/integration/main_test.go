// Package integration tests the built programs through their commands, their
// hooks and the MCP protocol.
package integration

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestMain(m *testing.M) {
	if runtime.GOOS == "windows" {
		fmt.Println("SKIPPING: these sessions are scripted for a POSIX shell and its paths. Windows has test/platform.")
		return
	}
	testbox.Main(m)
}
