package eve

import (
	"os"

	"github.com/mindlog/mindlog/internal/paths"
)

// workspace is the working folder of eve's isolated sandboxes.
const workspace = "/workspace"

// isHere reports whether a sandbox works on this machine's files, as HostSandbox does.
func isHere(sandbox string) bool {
	if sandbox == workspace { // a development container may have the project there
		dir, _ := os.Getwd() // then it is not that
		return dir == workspace
	}
	return sandbox != "" && paths.IsFolder(sandbox)
}

// local gives a sandbox's path its place in the project, for which its working folder stands.
func (d *decoder) local(path string) string {
	return paths.Join(d.Dir, paths.Shorten(d.sandbox, path))
}
