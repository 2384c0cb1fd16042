package watch

import (
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"roost/internal/disk"
)

// File calls changed once, and then whenever the file at path may have changed.
// It never returns, unless the system cannot watch at all. The file, and its
// directory, may come and go, and it may be a link into a repository of dotfiles.
func File(path string, changed func()) {
	// An editor saves in several steps, between which the file is empty or absent.
	const settle = 30 * time.Millisecond
	path, _ = filepath.Abs(path)
	var resolved atomic.Pointer[string]
	resolved.Store(&path)
	folders, err := New(settle, func(touched string) bool {
		return !slices.ContainsFunc([]string{path, *resolved.Load()}, func(target string) bool { return disk.Within(target, touched) })
	})
	if err != nil {
		return
	}
	follow := func() {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			target = path
		}
		resolved.Store(&target)
		_ = folders.Set([]string{filepath.Dir(path), filepath.Dir(target)}) // settings are also read when they matter
	}
	follow()
	folders.Poke()
	for range folders.Changed {
		follow()
		changed()
	}
}
