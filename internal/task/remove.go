package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"roost/internal/disk"
	"roost/internal/git"
	"roost/internal/wire"
)

// Removal is what it takes to finish a removal after a crash, and to undo it.
type Removal struct {
	// Toward is the stage that the task is on its way to, until it is there.
	Toward wire.TaskStage `json:"toward,omitempty"`
	// Admin is git's folder for the worktree, or "" if the task had none left.
	Admin string `json:"admin,omitempty"`
	// Tip is where the branch was.
	Tip string `json:"tip,omitempty"`
	// Whole means that the worktree was moved aside and not deleted, because
	// repositories within it have work that no snapshot can hold.
	Whole bool `json:"whole,omitempty"`
}

// shelf has what is kept outside git. It is beside the worktree, so that a move is one rename.
func (r Record) shelf(part string) string {
	return filepath.Join(filepath.Dir(r.Path), ".discarded", r.refName(), part)
}

func (r Record) shelvedAdmin() string {
	return filepath.Join(r.Removal.Admin, "../../roost-discarded", r.refName())
}

// ownAdmin is git's folder for the worktree at the task's path, if the task made that one.
func (r Record) ownAdmin(ctx context.Context) string {
	admin := gitDir(ctx, r.Path)
	if admin == "" {
		return ""
	}
	mark, _ := os.ReadFile(filepath.Join(admin, markFile))
	if string(mark) == r.mark() || r.Stage == wire.StagePreparing && git.In(r.Path).Branch(ctx) == r.Branch {
		return admin
	}
	return ""
}

// CheckRemovable refuses what the user has plainly asked to keep.
func (r Record) CheckRemovable(ctx context.Context) error {
	if !r.Live() {
		return wire.Errorf(wire.NotFound, "task %s was %s already", r.ID, r.Stage)
	}
	for _, other := range worktrees(ctx, r.Repo) {
		if other != r.Path && disk.Within(other, r.Path) && exists(other) {
			return wire.Errorf(wire.Blocked, "the worktree %s is inside the task's; move it or remove it first", other)
		}
	}
	if admin := r.ownAdmin(ctx); admin != "" && r.Stage == wire.StageOpen && exists(filepath.Join(admin, "locked")) {
		return wire.Errorf(wire.Blocked, "%s is locked; `git worktree unlock` lets it go", r.Path)
	}
	return nil
}

func (b *Book) beginRemoval(ctx context.Context, r *Record, toward wire.TaskStage) error {
	if err := r.CheckRemovable(ctx); err != nil {
		return err
	}
	r.Removal = Removal{Toward: toward, Admin: r.ownAdmin(ctx), Tip: git.In(r.Repo).Commit(ctx, "refs/heads/"+r.Branch)}
	if err := r.save(ctx); err != nil {
		return fmt.Errorf("nothing was removed, as the task's work could not be saved: %w", err)
	}
	return b.Put(r)
}

// Remove saves all of a task's work, and only then takes away its worktree and its branch.
// The files are left for [Book.EmptyTrash].
func (b *Book) Remove(ctx context.Context, r *Record, toward wire.TaskStage) error {
	if err := b.beginRemoval(ctx, r, toward); err != nil {
		return err
	}
	if r.Removal.Admin != "" {
		// Up to this one step the task is whole, and after it the rest can be done at any time.
		if err := move(r.Path, r.shelf("tree")); err != nil {
			r.Removal = Removal{}
			return errors.Join(err, b.Put(r))
		}
	}
	return b.finishRemoval(ctx, r)
}

func (r *Record) save(ctx context.Context) error {
	if tip := r.Removal.Tip; r.Removal.Admin == "" && tip != "" {
		return r.saveSnapshot(ctx, r.Repo, tip, trees{staged: tip + "^{tree}", working: tip + "^{tree}"})
	} else if r.Removal.Admin == "" {
		return nil
	}
	t, err := capture(ctx, r.Path)
	if err != nil {
		return err
	}
	r.Removal.Whole = len(t.nested) > 0 || hasSubmoduleWork(ctx, r.Path, r.Start)
	if err := r.saveSnapshot(ctx, r.Path, cmp.Or(git.In(r.Path).Commit(ctx, "HEAD"), r.Start), t); err != nil {
		return err
	}
	ignored, err := r.ignoredWork(ctx)
	if err = errors.Join(err, os.RemoveAll(r.shelf("ignored"))); err != nil || r.Removal.Whole {
		return err
	}
	return copyFiles(r.Path, r.shelf("ignored"), ignored)
}

// move renames a folder, unless that has been done.
func move(from, to string) error {
	if !exists(from) && exists(to) {
		return nil
	} else if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (b *Book) finishRemoval(ctx context.Context, r *Record) error {
	repo := git.In(r.Repo)
	if r.Removal.Whole {
		if err := move(r.Removal.Admin, r.shelvedAdmin()); err != nil {
			return err
		}
	} else {
		r.dropWorktree(ctx)
	}
	// Git refuses if the user has the branch checked out elsewhere, and then it stays.
	if r.Removal.Tip != "" && repo.Commit(ctx, "refs/heads/"+r.Branch) == r.Removal.Tip {
		_ = repo.Change(ctx, "branch", "--delete", "--force", r.Branch)
	}
	r.Stage, r.Removal.Toward, r.Warnings = r.Removal.Toward, "", nil
	return b.Put(r)
}

func (r Record) dropWorktree(ctx context.Context) {
	if r.Stage == wire.StagePreparing {
		_ = os.Remove(r.Path) // only if it was claimed and is still empty
	}
	if !exists(r.Path) { // so all that goes is git's note of it, if there is one
		_ = git.In(r.Repo).Change(ctx, "worktree", "remove", "--force", "--force", r.Path)
	}
	if r.Removal.Admin == "" {
		return
	}
	if err := r.trashTree(); err != nil {
		slog.Warn("cannot delete a task's worktree", "error", err)
	}
	r.tidyShelf()
}

// tidyShelf removes the shelf, and the folder of shelves, if they are empty.
func (r Record) tidyShelf() {
	_ = os.Remove(r.shelf(""))
	_ = os.Remove(filepath.Dir(r.shelf("")))
}

// Mend finishes a removal that a crash cut short, or forgets one that had removed nothing.
func (b *Book) Mend(ctx context.Context, r *Record) error {
	switch {
	case r.Removal.Toward == "":
		return nil
	case r.ownAdmin(ctx) == "":
		return b.finishRemoval(ctx, r)
	}
	r.Removal = Removal{}
	return b.Put(r)
}
