// Package disk has what every part does with paths and small files.
package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// Resolve reads a path as a person writes it: absolute, under ~, or else under base.
func Resolve(path, home, base string) string {
	if Within(path, "~") {
		return filepath.Join(home, path[1:])
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Within reports whether path is dir or is under it, by their names alone.
func Within(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }

// IsDir reports whether path leads to a directory that we may enter.
func IsDir(path string) bool {
	_, err := os.Stat(path + "/.")
	return err == nil && path != ""
}
