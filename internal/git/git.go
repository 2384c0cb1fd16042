// Package git asks the real git about a directory.
package git

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// patience is for the questions that a status bar asks.
const patience = 5 * time.Second

// mayBeRepository saves starting git where it can only fail.
func mayBeRepository(dir string) bool {
	for dir, _ = filepath.EvalSymlinks(dir); filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		} else if dir == "/" {
			break
		}
	}
	return false
}

// Branch returns the branch that is checked out, a short commit id if none is,
// or "" outside a repository.
func Branch(dir string) string {
	if !mayBeRepository(dir) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if name := In(dir).Branch(ctx); name != "" {
		return name
	}
	return In(dir).Ask(ctx, "rev-parse", "--short", "HEAD")
}

// measuring makes a list of many worktrees take turns. All at once, each would run out of patience.
var measuring = make(chan struct{}, 2)

// Changes measures what has not been committed, as a review would show it.
func Changes(dir string) (files, added, removed int) {
	measuring <- struct{}{}
	defer func() { <-measuring }()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	top, err := In(dir).Top(ctx)
	if err != nil {
		return 0, 0, 0
	}
	changed, _ := CountDiff(ctx, top, "")
	added, removed = Totals(changed)
	return len(changed), added, removed
}
