//go:build install

package install

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

// Claude Desktop gives every file that it unpacks the mode 0600.
func TestTheBundleServesWithoutItsRunBits(t *testing.T) {
	b := testbox.New(t)
	b.Run(b.Repo("shop", nil), "note", "The walrus approved it.")
	b.Run(b.Home, "stop") // so that the bundle must start the daemon too

	bundle, err := zip.OpenReader(artifact(t, "mindlog_{version}_{os}_{arch}.mcpb"))
	must(t, err)
	defer bundle.Close()
	folder := filepath.Join(b.Home, "Claude Extensions")
	must(t, os.CopyFS(folder, bundle))
	for _, file := range bundle.File {
		must(t, os.Chmod(filepath.Join(folder, file.Name), 0o600))
	}

	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
			} `json:"mcp_config"`
		}
	}
	decode(t, strings.ReplaceAll(b.ReadFile(filepath.Join(folder, "manifest.json")), "${__dirname}", folder), &manifest)

	server := exec.Command(manifest.Server.Config.Command, manifest.Server.Config.Args...)
	server.Dir = "/"
	server.Env = b.Environ()
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mindlog_search","arguments":{"query":"walrus"}}}` + "\n")
	if answer, err := server.CombinedOutput(); err != nil || !strings.Contains(string(answer), "approved it") {
		t.Errorf("the bundle gave %v: %s", err, answer)
	}
}
