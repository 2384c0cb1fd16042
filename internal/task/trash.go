package task

import (
	"crypto/rand"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

// trashPrefix marks a removed worktree. Deleting a large one takes many seconds, which nobody need wait for.
const trashPrefix = ".deleting-"

func (r Record) trashTree() error {
	if !exists(r.shelf("tree")) {
		return nil
	}
	return os.Rename(r.shelf("tree"), filepath.Join(filepath.Dir(r.Path), trashPrefix+rand.Text()))
}

// EmptyTrash deletes the files of the worktrees that have been removed.
func (b *Book) EmptyTrash() {
	b.emptying.Lock()
	defer b.emptying.Unlock()
	records, _ := b.All()
	parents := map[string]bool{}
	for _, r := range records {
		parents[filepath.Dir(r.Path)] = true
	}
	for parent := range parents {
		entries, _ := os.ReadDir(parent) // the user may have deleted it
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), trashPrefix) {
				deleteTree(filepath.Join(parent, entry.Name()))
			}
		}
	}
}

func deleteTree(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	// Some tools make their caches read-only.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	if err := os.RemoveAll(dir); err != nil {
		slog.Warn("cannot delete all of a task's worktree", "error", err)
	}
}
