package disk

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// Rename is os.Rename, tried again for about a second while it is refused. On
// Windows a virus scanner or an indexer holds each new file for a moment.
func Rename(from, to string) error { return retry(func() error { return os.Rename(from, to) }) }

// RemoveAll is os.RemoveAll, tried again in the same way.
func RemoveAll(path string) error { return retry(func() error { return os.RemoveAll(path) }) }

func retry(step func() error) error {
	const longestWait = 600 * time.Millisecond
	for wait := 2 * time.Millisecond; ; wait *= 2 {
		err := step()
		if wait > longestWait || !errors.Is(err, fs.ErrPermission) && !errors.Is(err, errInUse) {
			return err
		}
		time.Sleep(wait)
	}
}
