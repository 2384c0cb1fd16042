package task

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/git"
)

const (
	includeFile = ".worktreeinclude"
	// maxLooseBytes tells a note or a setting that git ignores from a build's output.
	maxLooseBytes = 1 << 20
)

// included lists the untracked files in dir that the main checkout's .worktreeinclude names.
func (r Record) included(ctx context.Context, dir string) ([]string, error) {
	patterns, err := config.ReadLines(filepath.Join(r.Repo, includeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude=" /* git wants at least one */}
	for _, pattern := range patterns {
		if pattern = strings.TrimSpace(pattern); pattern != "" && pattern[0] != '#' {
			args = append(args, "--exclude="+strings.TrimPrefix(pattern, "./"))
		}
	}
	return git.In(dir).List(ctx, args...)
}

// copyIncluded leaves out what the task's git would not ignore, or an agent could commit a secret.
func (r *Record) copyIncluded(ctx context.Context) error {
	named, err := r.included(ctx, r.Repo)
	if len(named) == 0 {
		return err
	}
	ignored, err := git.Repo{Dir: r.Path, Input: "./" + strings.Join(named, "\x00./")}.List(ctx, "check-ignore", "-z", "--stdin")
	if err != nil && git.ExitCode(err) != 1 {
		return err
	}
	slices.Sort(ignored)
	named = slices.DeleteFunc(named, func(path string) bool {
		_, isIgnored := slices.BinarySearch(ignored, "./"+path)
		return isIgnored
	})
	if len(named) > 0 {
		r.warn("%s names files that the task's .gitignore does not, so they were not copied: %s", includeFile, some(named))
	}
	return copyFiles(r.Repo, r.Path, ignored)
}

// ignoredWork lists the ignored files that may be somebody's work: small files, small
// folders and those of .worktreeinclude, unless they are still as they were copied.
func (r Record) ignoredWork(ctx context.Context) ([]string, error) {
	paths, err := r.included(ctx, r.Path)
	entries, statusErr := git.In(r.Path).List(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
	for _, entry := range entries {
		if path, ignored := strings.CutPrefix(entry, "!! "); ignored {
			paths = append(paths, filesIn(r.Path, path, maxLooseBytes)...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		ours, err := os.Lstat(filepath.Join(r.Path, path))
		source, sourceErr := os.Lstat(filepath.Join(r.Repo, path))
		return err != nil || sourceErr == nil && ours.Size() == source.Size() && ours.ModTime().Equal(source.ModTime())
	}), errors.Join(err, statusErr)
}

// copyFiles copies files and links, skips folders, and replaces nothing. It
// follows no link that would lead out of the destination.
func copyFiles(from, to string, paths []string) error {
	if len(paths) == 0 {
		return nil
	} else if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	var first error
	for _, path := range paths {
		if err := copyFile(filepath.Join(from, path), root, filepath.Clean(path)); first == nil && !errors.Is(err, fs.ErrExist) {
			first = err
		}
	}
	return first
}

func copyFile(source string, root *os.Root, path string) error {
	info, err := os.Lstat(source)
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return err
	} else if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(source); err == nil {
		return root.Symlink(target, path)
	}
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), root.Chtimes(path, info.ModTime(), info.ModTime()))
}

// filesIn lists the files at or under a path in dir, or none if they take more room on a disk than limit.
func filesIn(dir, path string, limit int64) (paths []string) {
	const block = 4096
	_ = filepath.Walk(filepath.Join(dir, path), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return nil
		} else if limit -= max(info.Size(), block); limit < 0 {
			paths = nil
			return fs.SkipAll
		}
		paths = append(paths, strings.TrimPrefix(path, dir+"/"))
		return nil
	})
	return paths
}
