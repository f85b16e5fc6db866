package eve

import (
	"github.com/mindlog/mindlog/internal/paths"
)

// workspace is the working folder of eve's isolated sandboxes.
const workspace = "/workspace"

// folderHere is the sandbox's working folder if that is on this machine.
func (p *payload) folderHere() string {
	for _, dir := range []string{p.Host, p.Sandbox} {
		if dir != "" && (dir != workspace || dir == p.Host) && paths.IsFolder(dir) {
			return dir
		}
	}
	return ""
}

// local gives a sandbox's path its place in the project, for which its working folder stands.
func (d *decoder) local(path string) string {
	return paths.Join(d.Dir, paths.Shorten(d.sandbox, path))
}
