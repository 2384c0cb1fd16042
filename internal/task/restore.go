package task

import (
	"context"
	"errors"
	"math"
	"os"

	"roost/internal/git"
	"roost/internal/wire"
)

// Restore gives a task its worktree back, with its files and its index as they
// were. It takes another folder and branch if those have been reused.
func (b *Book) Restore(ctx context.Context, r *Record) error {
	if r.Stage == wire.StageOpen && r.ownAdmin(ctx) == "" { // somebody has deleted it
		if err := b.Remove(ctx, r, wire.StageDiscarded); err != nil {
			return err
		}
	}
	if r.Live() {
		return r.CheckOpen()
	}
	before, bringBack := *r, b.rebuild
	if r.Removal.Whole {
		bringBack = unshelve
	}
	if err := bringBack(ctx, r); err != nil {
		return err
	}
	r.Stage, r.Removal = wire.StageOpen, Removal{}
	if err := b.Put(r); err != nil {
		return err
	}
	_ = os.RemoveAll(before.shelf("ignored"))
	before.tidyShelf()
	return nil
}

func unshelve(ctx context.Context, r *Record) error {
	repo := git.In(r.Repo)
	switch tip := repo.Commit(ctx, "refs/heads/"+r.Branch); {
	case tip == r.Removal.Tip:
	case tip != "" || exists(r.Path) && exists(r.shelf("tree")):
		return wire.Errorf(wire.Blocked, "the task needs the branch %s and the folder %s back, and one is in use", r.Branch, r.Path)
	default:
		if err := repo.Change(ctx, "branch", r.Branch, r.Removal.Tip); err != nil {
			return err
		}
	}
	if err := move(r.shelvedAdmin(), r.Removal.Admin); err != nil {
		return err
	}
	return move(r.shelf("tree"), r.Path)
}

func (b *Book) rebuild(ctx context.Context, r *Record) error {
	snapshot, ignored := git.In(r.Repo).Commit(ctx, r.Ref), r.shelf("ignored")
	if r.Ref == "" || snapshot == "" {
		return wire.Errorf(wire.NotFound, "%s has no snapshot of task %s", r.Repo, r.ID)
	}
	if err := b.claimName(ctx, r); err != nil {
		return err
	}
	if err := r.checkOut(ctx, git.In(r.Repo).Commit(ctx, snapshot+"^1")); err != nil {
		return err
	}
	work := git.In(r.Path)
	if err := work.Change(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", snapshot); err != nil {
		return err
	}
	err := copyFiles(ignored, r.Path, filesIn(ignored, ".", math.MaxInt64))
	r.furnish(ctx)
	return errors.Join(err, work.Change(ctx, "read-tree", "--reset", "--no-recurse-submodules", snapshot+"^2"))
}
