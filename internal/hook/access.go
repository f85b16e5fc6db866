package hook

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/mindlog/mindlog/internal/api"
)

// regainAccess replaces a daemon that is denied a folder which this hook can read, and
// takes the snapshot again. On macOS a daemon has the rights of the terminal that started it.
func (c *call) regainAccess(ctx context.Context, shell api.ShellArgs, failure error) error {
	if failure == nil || api.AsError(failure).Code != api.Denied || !canList(shell.Dir) {
		return failure
	}
	if _, err := c.client.Stop(ctx); err != nil {
		return errors.Join(failure, err)
	}

	_, err := api.ShellStarting.Call(ctx, c.client, shell)
	return err
}

func canList(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()

	_, err = folder.Readdirnames(1)
	return err == nil || errors.Is(err, io.EOF)
}
