// Package upload gets files to a tab: it picks those that can be sent, copies
// them to the tab's host, and keeps them there.
package upload

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"roost/internal/vt"
	"roost/internal/wire"
)

// The limits on a file, on one drop of files, and on all that a session keeps.
const (
	MaxFile  = 10 << 20
	MaxDrop  = 256 << 20
	MaxStore = 512 << 20
)

// Choice is what became of the paths of one drop.
type Choice struct {
	Paths   []string
	Bytes   int64
	Skipped []wire.SkippedFile
}

// Choose picks the regular files of at most limit bytes, and fails if there is none.
func Choose(paths []string, limit int64) (Choice, error) {
	choice, seen := Choice{Skipped: []wire.SkippedFile{}}, map[string]bool{}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			return choice, wire.Errorf(wire.InvalidParam, "%.200q is not an absolute path", path)
		} else if seen[path] {
			continue
		}
		seen[path] = true
		if size, reason := examine(path, limit); reason != "" {
			choice.Skipped = append(choice.Skipped, wire.SkippedFile{Path: path, Reason: reason})
		} else {
			choice.Paths, choice.Bytes = append(choice.Paths, path), choice.Bytes+size
		}
	}
	if len(choice.Paths) == 0 {
		return choice, wire.Errorf(wire.InvalidParam, "%s", strings.TrimSuffix("no file to send: "+choice.Refusals(), ": "))
	}
	return choice, nil
}

// Refusals names each file that was skipped, and why.
func (c Choice) Refusals() string {
	refusals := make([]string, len(c.Skipped))
	for i, file := range c.Skipped {
		refusals[i] = fmt.Sprintf("%s (%s)", file.Path, file.Reason)
	}
	return strings.Join(refusals, ", ")
}

func examine(path string, limit int64) (int64, wire.SkipReason) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return 0, wire.SkipMissing
	case err != nil || unix.Access(path, unix.R_OK) != nil:
		return 0, wire.SkipUnreadable
	case info.IsDir():
		return 0, wire.SkipDirectory
	case !info.Mode().IsRegular():
		return 0, wire.SkipNotRegular
	case vt.Printable(path) != path:
		return 0, wire.SkipUnprintable
	case info.Size() > limit:
		return 0, wire.SkipOverCap
	default:
		return info.Size(), ""
	}
}
