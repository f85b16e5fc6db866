package testbox

import (
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mindlog/mindlog/internal/text"
)

// NeedPOSIX skips a test that depends on POSIX paths, modes, links or signals.
func NeedPOSIX(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX system")
	}
}

// NeedShell skips a test whose script this system cannot run.
func NeedShell(t testing.TB, script string) {
	t.Helper()
	NeedPOSIX(t)
	if text.ContainsAny(script, "sed ", "touch -d") && !hasGNUTools() {
		t.Skip("needs GNU sed and coreutils on the PATH")
	}
}

var hasGNUTools = sync.OnceValue(func() bool {
	versions, _ := exec.Command("sh", "-c", "sed --version; touch --version").Output() // BSD's refuse the flag
	return strings.Contains(string(versions), "GNU sed") && strings.Contains(string(versions), "GNU coreutils")
})
