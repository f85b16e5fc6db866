package ingest

import (
	"context"
	"errors"

	"github.com/mindlog/mindlog/internal/api"
)

// isBackup reports whether a record can only be from "mindlog export".
func isBackup([]byte) bool { return false }

// restore reads a backup into the log, and adds what it did to result.
func (in *Ingester) restore(context.Context, string, *api.Imported) error {
	return errors.ErrUnsupported
}
