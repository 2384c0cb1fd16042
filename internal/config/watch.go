package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watch calls changed whenever the file at path may have, and never returns
// unless the system cannot watch at all. The file, and its directory, may come
// and go, and it may be a link into a repository of dotfiles.
func Watch(path string, changed func()) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	defer watcher.Close()
	path, _ = filepath.Abs(path)
	// An editor saves in several steps, between which the file is empty or absent.
	const settle = 30 * time.Millisecond
	settled := time.NewTimer(settle) // it may have changed before the watch began
	for targets := rewatch(watcher, path); ; {
		select {
		case event := <-watcher.Events:
			for _, target := range targets {
				if strings.HasPrefix(target+"/", event.Name+"/") {
					settled.Reset(settle)
				}
			}
		case err := <-watcher.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				settled.Reset(settle)
			}
		case <-settled.C:
			targets = rewatch(watcher, path)
			changed()
		}
	}
}

// rewatch watches the nearest directory above the file, and above what it links to.
func rewatch(watcher *fsnotify.Watcher, path string) []string {
	for _, dir := range watcher.WatchList() {
		_ = watcher.Remove(dir)
	}
	targets := []string{path}
	if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
		targets = append(targets, resolved)
	}
	for _, target := range targets {
		dir := filepath.Dir(target)
		for watcher.Add(dir) != nil && dir != string(os.PathSeparator) {
			dir = filepath.Dir(dir)
		}
	}
	return targets
}
