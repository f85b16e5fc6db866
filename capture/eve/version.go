package eve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

// usesFormerEvents reports whether a project's eve is older than 0.84. One whose
// version is not known is taken for a current one.
func usesFormerEvents(project string) bool {
	var major, minor int
	_, err := fmt.Sscanf(strings.TrimLeft(versionIn(project), "^~>= v"), "%d.%d", &major, &minor)
	return err == nil && major == 0 && minor < 84
}

// versionIn is that of the eve which Node would load, or else the range that the project asks for.
func versionIn(project string) string {
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if version, ok := wiring.Read(filepath.Join(dir, "node_modules", "eve", "package.json")).Get("version").(string); ok {
			return version
		}
	}
	return declaredIn(project)
}

func declaredIn(dir string) string {
	manifest := wiring.Read(filepath.Join(dir, "package.json"))
	for _, table := range []string{"dependencies", "devDependencies"} {
		if version, ok := manifest.Get(table, "eve").(string); ok {
			return version
		}
	}
	return ""
}

// checkVersion finds files that were written for the other kind of events. eve does not start with those.
func checkVersion(m wiring.Machine, files []wiring.File, former bool, report *wiring.Checkup) {
	for _, file := range files {
		content, err := os.ReadFile(file.Path)
		if err != nil { // the check of the wiring reports it
			continue
		}

		text := conf.Text(content)
		isFormer := strings.Contains(text, `"message.received"`) || strings.Contains(text, "defineDynamic({")
		if isFormer == former || !strings.Contains(text, "`mindlog init`") {
			continue
		}
		remedy := "Run `mindlog init --host eve`. If you have edited the file, delete it first."
		if file.Unused {
			remedy = "Delete it."
		}
		report.Add(wiring.Problem, "version", m.Short(file.Path)+" is for another version of eve, and keeps this one from starting", remedy)
	}
}
