package dotfile

import (
	"os"
	"path/filepath"
	"time"

	"roost/internal/sys"
)

// Lock takes an advisory lock on a file of its own, to be held from reading to writing.
func Lock(path string, patience time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	fd, err := sys.LockPatiently(path, patience, nil)
	if err != nil {
		return nil, err
	}
	return func() { fd.Close() }, nil
}
