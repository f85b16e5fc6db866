//go:build windows

package platform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/testbox"
)

// inGitBash spells C:\x as /c/x.
func inGitBash(path string) string {
	return "/" + strings.ToLower(path[:1]) + filepath.ToSlash(path[2:])
}

func TestEachSpellingOfAPathIsUnderstood(t *testing.T) {
	s := newShop(t)
	path := filepath.Join(s.dir, "src", "tax.go")
	s.agent.Write(path, "const levy = 8\n")
	for _, spelling := range []string{`src\tax.go`, `.\src\tax.go`, `~\My Shop\src\tax.go`, path, strings.ToLower(path), inGitBash(path), `\\?\` + path} {
		s.expectExplained(spelling + ":1")
	}

	if log := s.Run(s.Home, "log", "--project", inGitBash(s.dir)); !strings.Contains(log, request) {
		t.Errorf("the project's log is\n%s", log)
	}
}

func TestAHookMaySpellItsFolderInLowerCase(t *testing.T) {
	s := newShop(t)
	s.agent.Dir = strings.ToLower(s.dir)
	s.agent.Write("tax.go", "const levy = 8\n")
	s.expectExplained("tax.go:1")
}

func TestAChangeOfFolderIsFollowedInEachShell(t *testing.T) {
	for name, c := range map[string]struct {
		tool  string
		spell func(string) string
	}{
		"slashes":    {"Bash", filepath.ToSlash},
		"Git Bash":   {"Bash", inGitBash},
		"PowerShell": {"PowerShell", filepath.Clean},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			other := s.Folder("api", map[string]string{"go.mod": "module api\n"})
			file := filepath.Join(other, "levy.txt")
			s.runs(c.tool, "cd "+c.spell(other)+"; echo marten > levy.txt", func() { s.WriteFile(file, "marten\n") })
			s.expectExplained(file + ":1")
		})
	}
}

func TestPowerShellWritesUTF16(t *testing.T) {
	s := newShop(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("walrus\r\n")
	if err != nil {
		t.Fatal(err)
	}
	s.runs("PowerShell", `Set-Content -Path .\levy.txt -Value walrus`, func() { s.WriteFile(filepath.Join(s.dir, "levy.txt"), wide) })
	s.expectExplained("levy.txt:1")
}

func TestAFileThatAScannerHoldsIsStillReplaced(t *testing.T) {
	box := testbox.New(t)
	path := filepath.Join(box.Home, "settings.json")
	box.WriteFile(path, "old")
	box.WriteFile(path+".new", "new")
	held, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if os.Rename(path+".new", path) == nil {
		t.Fatal("an open file did not refuse a plain rename")
	}

	time.AfterFunc(10*time.Millisecond, func() { held.Close() })
	if err := disk.Rename(path+".new", path); err != nil || box.ReadFile(path) != "new" {
		t.Errorf("the file holds %q, after %v", box.ReadFile(path), err)
	}
}

func TestClaudeDesktopsPackageIsWiredToALogOutsideAppData(t *testing.T) {
	box := testbox.New(t)
	box.Env = append(box.Env, "MINDLOG_HOME=")
	settings := box.Folder("AppData/Local/Packages/Claude_a1b2c3/LocalCache/Roaming/Claude", nil)

	box.Run(box.Home, "init", "--host", "claude-desktop", "--yes")
	if wired := box.ReadFile(filepath.Join(settings, "claude_desktop_config.json")); !strings.Contains(wired, "mcp-server.exe") {
		t.Errorf("the settings are %s", wired)
	}
	if data := testbox.JSON[api.Status](box, box.Home, "status").Home; data != filepath.Join(box.Home, ".mindlog") {
		t.Errorf("the data folder is %s", data)
	}
}
