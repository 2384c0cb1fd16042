package session

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"roost/internal/config"
	"roost/internal/known"
)

// catalogFile is the known agents as of one version of the user's file.
type catalogFile struct {
	mu       sync.Mutex
	modified time.Time
	size     int64
	agents   known.Catalog
}

func (s *Session) knownAgents() known.Catalog {
	path, c := filepath.Join(filepath.Dir(s.paths.Config), "agents.conf"), &s.catalog
	var modified time.Time
	var size int64
	if info, err := os.Stat(path); err == nil {
		modified, size = info.ModTime(), info.Size()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.agents != nil && modified.Equal(c.modified) && size == c.size {
		return c.agents
	}
	text, err := config.ReadText(path)
	agents, skipped := known.Load(text)
	if err = cmp.Or(err, skipped); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("cannot use all of a file", "path", path, "error", err)
	}
	c.agents, c.modified, c.size = agents, modified, size
	return agents
}
