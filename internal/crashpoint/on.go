//go:build crashpoints

package crashpoint

import (
	"os"
	"path/filepath"
)

// Here kills the process if the file "crash-at-STEP" is in the data folder. It
// removes the file first, so that the next process gets past the step.
func Here(step string) {
	if os.Remove(filepath.Join(os.Getenv("MINDLOG_HOME"), "crash-at-"+step)) != nil {
		return
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Kill() == nil {
		select {}
	}
}
