// Package watch tells of changes in a set of folders, with no timer running while there are none.
package watch

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"sync/atomic"
	"time"

	"roost/internal/disk"

	"github.com/fsnotify/fsnotify"
)

// Folders is a watch on some folders, and not on those inside them.
type Folders struct {
	// Changed gets one value for each burst of changes.
	Changed chan struct{}

	watcher *fsnotify.Watcher
	settle  time.Duration
	due     atomic.Bool
}

// New returns a watch that lets a burst go on for settle before it tells. A
// change counts unless ignores, which may be nil, holds for its path.
func New(settle time.Duration, ignores func(path string) bool) (*Folders, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	f := &Folders{Changed: make(chan struct{}, 1), watcher: watcher, settle: settle}
	go func() {
		for event := range watcher.Events {
			if ignores == nil || !ignores(event.Name) {
				f.Poke()
			}
		}
	}()
	go func() {
		for range watcher.Errors { // events were lost
			f.Poke()
		}
	}()
	return f, nil
}

// Poke counts as a change.
func (f *Folders) Poke() {
	if f.due.Swap(true) {
		return
	}
	time.AfterFunc(f.settle, func() {
		f.due.Store(false)
		select {
		case f.Changed <- struct{}{}:
		default:
		}
	})
}

// Set replaces the folders. For one that does not exist, it watches the nearest
// above it. A new one counts as a change, as it may have had one a moment ago.
func (f *Folders) Set(folders []string) (err error) {
	watched, wanted := map[string]bool{}, map[string]bool{}
	for _, folder := range f.watcher.WatchList() {
		watched[folder] = true
	}
	for _, folder := range folders {
		for !watched[folder] && !disk.IsDir(folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
		wanted[folder] = true
	}
	// Two names of one folder share a watch, so the old go first, and the new are counted.
	for folder := range watched {
		if !wanted[folder] {
			_ = f.watcher.Remove(folder) // it may have gone by itself
			delete(watched, folder)
		}
	}
	for folder := range wanted {
		if watched[folder] {
			continue
		} else if failure := f.watcher.Add(folder); errors.Is(failure, fs.ErrNotExist) {
			f.Poke() // it has just gone
		} else {
			err = cmp.Or(err, failure)
		}
	}
	if len(f.watcher.WatchList()) > len(watched) {
		f.Poke()
	}
	return err
}

// Close ends the watch.
func (f *Folders) Close() error { return f.watcher.Close() }
