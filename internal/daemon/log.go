package daemon

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/home"
)

const maxLogSize = 1 << 20

// openLog returns a logger to the daemon's log file, which also gets any crash.
// Without a file, as on a full disk, it logs to standard error.
func openLog(h home.Home) zerolog.Logger {
	file, err := os.OpenFile(h.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return zerolog.New(os.Stderr).With().Timestamp().Logger()
	}
	_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // the log works without it
	return zerolog.New(&boundedFile{file: file}).With().Timestamp().Logger()
}

// boundedFile starts again when it is full.
type boundedFile struct {
	mu   sync.Mutex
	file *os.File
}

func (b *boundedFile) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if info, err := b.file.Stat(); err == nil && info.Size() > maxLogSize {
		if err := os.Truncate(b.file.Name(), 0); err != nil {
			return 0, err
		}
	}
	return b.file.Write(line)
}
