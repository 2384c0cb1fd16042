package dotfile

import (
	"errors"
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
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		fd, err := sys.Lock(path)
		if err == nil {
			return func() { fd.Close() }, nil
		} else if !errors.Is(err, sys.ErrLocked) || time.Now().After(deadline) {
			return nil, err
		}
	}
}
