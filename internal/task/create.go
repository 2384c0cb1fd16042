package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"roost/internal/git"
	"roost/internal/wire"
)

// markFile, in git's own folder for a worktree, says which task made it.
const markFile = "roost-task"

func (r Record) mark() string { return fmt.Sprintln(r.ID, r.CreatedAt) }

// Plan returns a record for a task in the repository that dir is in, with no id
// yet. It starts at base, or else at the main checkout's HEAD.
func (b *Book) Plan(ctx context.Context, name, dir, base string) (Record, error) {
	r := Record{Task: wire.Task{Name: name, Stage: wire.StagePreparing, CreatedAt: time.Now().Unix()}}
	top, err := git.In(dir).Top(ctx)
	if err != nil {
		return r, err
	}
	r.Repo = b.mainCheckout(ctx, top)
	if base != "" {
		if r.Start = git.In(top).Commit(ctx, base); r.Start == "" {
			return r, wire.Errorf(wire.InvalidParam, "%s has no commit %.80q", r.Repo, base)
		}
	} else if r.Start = git.In(r.Repo).Commit(ctx, "HEAD"); r.Start == "" {
		return r, wire.Errorf(wire.InvalidParam, "%s has no commit yet, and a task needs one to branch from; commit something first", r.Repo)
	}
	return r, nil
}

// mainCheckout is top itself in a bare repository, which has none.
func (b *Book) mainCheckout(ctx context.Context, top string) string {
	if parent, found := b.Find(func(r Record) bool { return r.Live() && r.Path == top }); found {
		return parent.Repo
	}
	if all := worktrees(ctx, top); len(all) > 0 {
		if main, err := git.In(all[0]).Top(ctx); err == nil && commonDir(ctx, main) == commonDir(ctx, top) {
			return main
		}
	}
	return top
}

func worktrees(ctx context.Context, dir string) (paths []string) {
	for line := range strings.SplitSeq(git.In(dir).Ask(ctx, "worktree", "list", "--porcelain"), "\n") {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func commonDir(ctx context.Context, dir string) string {
	return git.In(dir).Ask(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// gitDir is git's folder for the checkout whose top is dir, or "" if it is not the top of one.
func gitDir(ctx context.Context, dir string) string {
	if !exists(filepath.Join(dir, ".git")) {
		return ""
	}
	return git.In(dir).Ask(ctx, "rev-parse", "--absolute-git-dir")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Create makes the branch and the worktree of a planned task. If it fails, nothing is left.
func (b *Book) Create(ctx context.Context, r *Record) error {
	if err := b.claimName(ctx, r); err != nil {
		return err
	}
	if err := b.Put(r); err != nil {
		return errors.Join(err, os.Remove(r.Path))
	}
	if err := r.checkOut(ctx, r.Start); err != nil {
		return errors.Join(err, b.forget(r.ID))
	}
	r.furnish(ctx)
	r.Stage = wire.StageOpen
	return b.Put(r)
}

// checkOut makes the branch at a commit, and its worktree in the folder that was claimed.
func (r *Record) checkOut(ctx context.Context, commit string) error {
	repo := git.In(r.Repo)
	err := repo.Change(ctx, "-c", "checkout.workers=0", "-c", "submodule.recurse=false", "worktree", "add", "--quiet", "-b", r.Branch, r.Path, commit)
	admin := gitDir(ctx, r.Path)
	r.Warnings = nil
	if admin == "" {
		_ = os.Remove(r.Path)
		_ = repo.Change(context.WithoutCancel(ctx), "update-ref", "-d", "refs/heads/"+r.Branch, commit) // git may not have got that far
		return err
	} else if err != nil { // git keeps a worktree only if the failure came after the checkout
		r.warn("the post-checkout hook failed: %v", err)
	}
	return os.WriteFile(filepath.Join(admin, markFile), []byte(r.mark()), 0o600)
}

// furnish adds what a checkout alone lacks.
func (r *Record) furnish(ctx context.Context) {
	r.addSubmodules(ctx, r.Repo, r.Path)
	if err := r.copyIncluded(ctx); err != nil {
		r.warn("%s: %v", includeFile, err)
	}
}

func (r *Record) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
