package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Set makes config.conf say key = value, and keeps every other byte of it. A
// link is followed, not replaced.
func Set(path, key, value string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s is a link to nothing", path)
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if bytes.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("%s is not UTF-8, so add %q yourself", path, key+" = "+value)
	}
	setting := regexp.MustCompile(`(?im)^\x{feff}?[ \t]*` + regexp.QuoteMeta(key) + `[ \t]*=[ \t]*([^#\r\n]*?)[ \t]*(?:#|\r|$)`)
	if found := setting.FindAllSubmatchIndex(text, -1); found != nil {
		last := found[len(found)-1]
		text = slices.Concat(text[:last[2]], []byte(value), text[last[3]:])
	} else {
		newline := "\n"
		if bytes.Contains(text, []byte("\r\n")) {
			newline = "\r\n"
		}
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = append(text, newline...)
		}
		text = append(text, key+" = "+value+newline...)
	}
	return replaceFile(path, text)
}

func replaceFile(path string, text []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".config-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(text)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
