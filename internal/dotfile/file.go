// Package dotfile edits files that belong to the user or to another program.
// An edit changes the bytes that it must, and no others.
package dotfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"roost/internal/disk"
)

const maxFileBytes = 64 << 20

// ErrChanged says that somebody else wrote the file after it was read.
var ErrChanged = errors.New("it changed while it was being edited")

// File is a file as it was when it was read.
type File struct {
	Path   string
	Exists bool
	Text   []byte

	target string // Path, past any links
	mode   fs.FileMode
}

// Read reads a file that need not exist.
func Read(path string) (*File, error) {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s is a link to nothing", path)
		}
		return &File{Path: path, target: path, mode: 0o600}, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() { // not even the null device, which a write would replace
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	text, err := disk.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, Exists: true, Text: text, target: target, mode: info.Mode().Perm()}, nil
}

// Holds reports whether the file is there with exactly this text.
func (f *File) Holds(text []byte) bool { return f.Exists && bytes.Equal(f.Text, text) }

// Write replaces the file in one step. Links and the mode stay, and a new file is private.
func (f *File) Write(text []byte) error {
	if f.Holds(text) {
		return nil
	} else if f.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only", f.Path)
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o700); err != nil {
		return err
	}
	if err := (disk.Replacement{Mode: f.mode, Durable: true, Check: f.checkUnchanged}).Write(f.target, text); err != nil {
		return err
	}
	f.Exists, f.Text = true, text
	return nil
}

// Remove deletes the file, or the link that stands in its place.
func (f *File) Remove() error {
	if !f.Exists {
		return nil
	}
	if err := f.checkUnchanged(); err != nil {
		return err
	}
	if err := os.Remove(f.Path); err != nil {
		return err
	}
	f.Exists, f.Text = false, nil
	return nil
}

// IsLink reports whether the file's own name is a symbolic link.
func (f *File) IsLink() bool {
	info, err := os.Lstat(f.Path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// checkUnchanged is for writers that take no lock of ours, as the agents themselves.
func (f *File) checkUnchanged() error {
	now, err := Read(f.Path)
	if err == nil && (now.Exists != f.Exists || !bytes.Equal(now.Text, f.Text)) {
		return fmt.Errorf("%s: %w", f.Path, ErrChanged)
	}
	return err
}
