package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/shell"
	"roost/internal/vt"
	"roost/internal/wire"
)

func (s *Session) sendFile(_ *call, p wire.TabSendFileParams) (wire.TabSendFileResult, error) {
	result := wire.TabSendFileResult{Uploads: []wire.Upload{}, Skipped: []wire.SkippedFile{}}
	_, err := s.changeTerminal(p.Tab, func(tab *liveTab) error {
		var words, refusals []string
		seen := map[string]bool{}
		for _, path := range p.Paths {
			if !filepath.IsAbs(path) {
				return wire.Errorf(wire.InvalidParam, "%.200q is not an absolute path", path)
			} else if seen[path] {
				continue
			}
			seen[path] = true
			if reason := unsendable(path); reason != "" {
				result.Skipped = append(result.Skipped, wire.SkippedFile{Path: path, Reason: reason})
				refusals = append(refusals, fmt.Sprintf(" %s (%s)", path, reason))
			} else {
				words = append(words, shell.Escape(path))
			}
		}
		if len(words) == 0 {
			return wire.Errorf(wire.InvalidParam, "%s", strings.TrimSuffix("no file to send:"+strings.Join(refusals, ","), ":"))
		}
		result.Pasted = strings.Join(words, " ")
		return tab.Respond(func(screen *vt.Terminal, _, _ time.Time) []byte { return screen.AppendPaste(nil, result.Pasted) })
	})
	return result, err
}

func unsendable(path string) wire.SkipReason {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return wire.SkipMissing
	case err != nil || unix.Access(path, unix.R_OK) != nil:
		return wire.SkipUnreadable
	case info.IsDir():
		return wire.SkipDirectory
	case !info.Mode().IsRegular():
		return wire.SkipNotRegular
	case vt.Printable(path) != path:
		return wire.SkipUnprintable
	}
	return ""
}
