package disk

import (
	"errors"
	"io/fs"
	"testing"
)

func TestOnlyARefusalIsTriedAgain(t *testing.T) {
	for _, c := range []struct {
		fault, want error
		tries       int
	}{
		{fs.ErrPermission, nil, 3},
		{errInUse, nil, 3},
		{fs.ErrNotExist, fs.ErrNotExist, 1},
	} {
		tries := 0
		err := retry(func() error {
			tries++
			if tries < 3 {
				return &fs.PathError{Op: "rename", Err: c.fault}
			}
			return nil
		})
		if !errors.Is(err, c.want) || tries != c.tries {
			t.Errorf("%v: %d tries gave %v", c.fault, tries, err)
		}
	}
}
