package setup

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
)

// checkRedirection looks for what Windows does to a packaged app and to all that it
// starts: their writes to AppData go to a folder of the package, which others do not see.
func (m *Machine) checkRedirection(r *Report) {
	if m.OS != "windows" {
		return
	}

	local := m.Folder("LOCALAPPDATA", "AppData", "Local")
	if paths.Holds(paths.Windows.Fold(filepath.Join(local, "mindlog")), paths.Windows.Fold(string(m.Data))) {
		r.Add(wiring.Warning, "data folder", "it is in AppData, where a packaged app such as Claude Desktop may write to a copy of its own",
			"Run `mindlog stop`, move it to "+filepath.Join(m.UserHome, ".mindlog")+", and run `mindlog init`.")
	}

	copies, _ := fs.Glob(os.DirFS(local), "Packages/*/LocalCache/Local/mindlog") // the pattern is a constant
	for _, name := range copies {
		r.Add(wiring.Warning, "data folder", "a packaged app has recorded in "+filepath.Join(local, name),
			"With MINDLOG_HOME set to that folder, run `mindlog export`. Without it, `mindlog import` the result. Then delete that folder.")
	}
}
