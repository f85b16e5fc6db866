package home

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/disk"
)

// Outpost is the folder to which a hook writes when its host's sandbox keeps it out
// of the data folder. The sandboxes of Gemini CLI and Qwen Code on macOS leave ~/.cache open.
func (h Home) Outpost() Home {
	user, err := os.UserHomeDir()
	if err != nil {
		return Home(h.File("outpost"))
	}
	return Home(filepath.Join(user, ".cache", "mindlog", fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(h)))))
}

// Write runs a write in the data folder or, if that is refused, in its outpost.
func (h Home) Write(write func(Home) error) (sandboxed bool, err error) {
	err = write(h)
	if !disk.Refused(err) {
		return false, err
	}

	if outpostErr := write(h.Outpost()); outpostErr != nil {
		return true, errors.Join(err, outpostErr)
	}
	return true, nil
}

// Deliveries moves what hooks have left in the outpost into the spool, and lists the
// spool. What cannot be moved now stays, and holds nothing else up.
func (h Home) Deliveries() ([]string, error) {
	_ = h.Spool().TakeFrom(h.Outpost().Spool())
	return h.Spool().List()
}
