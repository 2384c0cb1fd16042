package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ErrTooLarge is in the error of a Read that is past its limit.
var ErrTooLarge = errors.New("larger than")

// Read returns a regular file of at most limit bytes, a whole number of MiB.
// Unlike [os.ReadFile], it never waits for a pipe's writer.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() && path != os.DevNull {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")}
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is %w %d MiB", ErrTooLarge, limit>>20)}
	}
	return data, err
}

// Replacement is a way to replace a file in one step, so that nobody reads half of it.
type Replacement struct {
	// Mode is the file's, or 0 for a private one.
	Mode fs.FileMode
	// Durable has the content reach the disk first.
	Durable bool
	// Alone says that nobody else writes the file. The temporary one then has a
	// fixed name, so crashes leave at most one.
	Alone bool
	// Check, if set, can call it off at the last moment.
	Check func() error
}

// Write replaces the file at path, whose directory must exist.
func (r Replacement) Write(path string, data []byte) (err error) {
	var file *os.File
	if r.Alone {
		file, err = os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	} else {
		file, err = os.CreateTemp(filepath.Dir(path), ".roost-*")
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if err = cmp.Or(r.fill(file, data), file.Close()); err != nil {
		err = fmt.Errorf("writing %s: %w", path, err)
	} else if r.Check != nil {
		err = r.Check()
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func (r Replacement) fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err == nil && r.Mode != 0 {
		err = file.Chmod(r.Mode)
	}
	if err == nil && r.Durable {
		err = file.Sync()
	}
	return err
}
