// Package git asks the real git about a directory.
package git

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const patience = 5 * time.Second

// run returns git's output, or "" if it fails. It takes no lock that an agent's
// own git could trip over, and starts no monitor that a repository names.
func run(dir string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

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
	name := run(dir, "branch", "--show-current")
	if name == "" {
		name = run(dir, "rev-parse", "--short", "HEAD")
	}
	return strings.TrimSpace(name)
}

// Changes measures what has not been committed. A file that git does not track
// counts as a file, with no lines.
func Changes(dir string) (files, added, removed int) {
	if !mayBeRepository(dir) {
		return 0, 0, 0
	}
	base := "HEAD"
	if run(dir, "rev-parse", "--verify", base) == "" { // nothing is committed yet
		base = strings.TrimSpace(run(dir, "hash-object", "-t", "tree", os.DevNull))
	}
	for entry := range strings.SplitSeq(run(dir, "diff", "--numstat", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", base, "--"), "\x00") {
		if fields := strings.SplitN(entry, "\t", 3); len(fields) == 3 {
			plus, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			minus, _ := strconv.Atoi(fields[1])
			files, added, removed = files+1, added+plus, removed+minus
		}
	}
	return files + strings.Count(run(dir, "ls-files", "--others", "--exclude-standard", "-z", ":/"), "\x00"), added, removed
}
