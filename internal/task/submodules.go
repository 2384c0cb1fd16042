package task

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"roost/internal/git"
)

// gitlinks lists the paths in a checkout's index that stand for other repositories.
func gitlinks(ctx context.Context, dir string) (paths []string, err error) {
	entries, err := git.In(dir).List(ctx, "ls-files", "--stage", "-z")
	for _, entry := range entries {
		if mode, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(mode, "160000 ") {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// submodules maps the paths in a checkout's .gitmodules to their names.
func submodules(ctx context.Context, dir string) map[string]string {
	names := map[string]string{}
	if !exists(filepath.Join(dir, ".gitmodules")) {
		return names
	}
	entries, _ := git.In(dir).List(ctx, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`) // it fails if there are none
	for _, entry := range entries {
		if key, path, _ := strings.Cut(entry, "\n"); filepath.IsLocal(path) {
			names[path] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return names
}

// addSubmodules clones from the main checkout's own copies where it has them.
// That needs no network, and finds commits that were never pushed.
func (r *Record) addSubmodules(ctx context.Context, main, dir string) {
	for path, name := range submodules(ctx, dir) {
		source, clone := filepath.Join(main, path), filepath.Join(dir, path)
		update := []string{"--literal-pathspecs", "submodule", "--quiet", "update", "--init", "--checkout", "--", path}
		origin := ""
		if gitDir(ctx, source) != "" {
			update = append([]string{"-c", "protocol.file.allow=always", "-c", "submodule." + name + ".url=" + source}, update...)
			origin = git.In(source).Ask(ctx, "config", "remote.origin.url")
		}
		err := git.In(dir).Change(ctx, update...)
		if err == nil && origin != "" && gitDir(ctx, clone) != "" {
			err = git.In(clone).Change(ctx, "config", "--", "remote.origin.url", origin)
		}
		if err != nil {
			r.warn("the submodule %s is missing: %v", path, err)
		} else {
			r.addSubmodules(ctx, source, clone)
		}
	}
}

// shareSubmodules gives the main checkout's submodules the commits that a merge
// has made it name, which until then only the task's copies have.
func (r Record) shareSubmodules(ctx context.Context, main, dir string) {
	for path := range submodules(ctx, dir) {
		ours, theirs := filepath.Join(dir, path), filepath.Join(main, path)
		if gitDir(ctx, ours) == "" || gitDir(ctx, theirs) == "" {
			continue
		}
		if head := git.In(ours).Commit(ctx, "HEAD"); git.In(theirs).Commit(ctx, head) == "" {
			// If this fails they are still safe, as a worktree with such work is kept whole.
			_ = git.In(theirs).Change(ctx, "-c", "protocol.file.allow=always", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
				ours, "+HEAD:refs/roost/merged/"+r.refName())
		}
		r.shareSubmodules(ctx, theirs, ours)
	}
}

// hasSubmoduleWork reports whether a repository within a checkout has anything
// that it was not given at the commit start. In doubt, it has.
func hasSubmoduleWork(ctx context.Context, dir, start string) bool {
	paths, err := gitlinks(ctx, dir)
	for _, path := range paths {
		clone := filepath.Join(dir, path)
		if !exists(filepath.Join(clone, ".git")) {
			if inside, _ := os.ReadDir(clone); len(inside) > 0 {
				return true // git does not see files in the place of a missing submodule
			}
			continue
		}
		given := git.In(dir).Ask(ctx, "rev-parse", "--quiet", "--verify", start+":"+path)
		changes, statusErr := git.In(clone).Run(ctx, "status", "--porcelain", "--untracked-files=normal")
		commits, listErr := git.In(clone).Run(ctx, "rev-list", "-1", "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", given, "--")
		if given == "" || statusErr != nil || listErr != nil || changes+commits != "" || hasSubmoduleWork(ctx, clone, given) {
			return true
		}
	}
	return err != nil
}
