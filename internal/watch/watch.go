// Package watch tells of changes in a set of folders, with no timer running while there are none.
package watch

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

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
	wanted := map[string]bool{}
	for _, folder := range f.watcher.WatchList() {
		wanted[folder] = false
	}
	for _, folder := range folders {
		err = cmp.Or(err, f.add(folder, wanted))
	}
	for folder, still := range wanted {
		if !still {
			_ = f.watcher.Remove(folder) // it may have gone by itself
		}
	}
	return err
}

func (f *Folders) add(folder string, wanted map[string]bool) error {
	if _, watched := wanted[folder]; !watched {
		err := f.watcher.Add(folder)
		if above := filepath.Dir(folder); above != folder && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
			return f.add(above, wanted)
		} else if err != nil {
			return err
		}
		f.Poke()
	}
	wanted[folder] = true
	return nil
}

// Close ends the watch.
func (f *Folders) Close() error { return f.watcher.Close() }
