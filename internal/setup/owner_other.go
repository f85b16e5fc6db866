//go:build !unix

package setup

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
