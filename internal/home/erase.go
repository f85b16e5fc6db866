package home

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// EraseTraces removes what may quote an event outside the store: log lines, and
// spool files that were set aside or left half written. None of these says
// reliably whose it is, so all of them go.
func (h Home) EraseTraces() error {
	// A younger temporary file belongs to a hook that is still writing it.
	const hookLifetime = 10 * time.Second
	aside := h.Spool().Aside()
	names, err := aside.List()
	errs := []error{err, h.Spool().Sweep(time.Now().Add(-hookLifetime)), os.Truncate(h.Log(), 0), os.Remove(h.File(failuresFile))}
	for _, name := range names {
		errs = append(errs, aside.Remove(name))
	}
	for i := range errs {
		if errors.Is(errs[i], fs.ErrNotExist) {
			errs[i] = nil
		}
	}
	return errors.Join(errs...)
}
