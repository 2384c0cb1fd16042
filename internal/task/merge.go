package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"roost/internal/git"
	"roost/internal/wire"
)

// mergeOrAbort is one command, so that a merge which a hook refuses is undone
// even if the session has died meanwhile.
const mergeOrAbort = `alias.roost-merge=!f() {
	git merge --quiet --no-ff --no-edit --commit --no-squash --no-autostash -m "$1" "$2" && exit
	if test "$(git rev-parse --quiet --verify MERGE_HEAD)" = "$2"; then git merge --abort; fi
	exit 1
}; f`

func blocked(blocker, hint string) error {
	return &wire.Error{Code: wire.Blocked, Reason: blocker, Message: hint}
}

// Merge merges the task into the main checkout's branch, or else changes nothing
// there. Given a message, it first commits the task's uncommitted work.
func (r Record) Merge(ctx context.Context, message string) (merged wire.TaskMerged, err error) {
	state, err := r.Status(ctx)
	if err == nil && state.Dirty && message != "" {
		state, err = r.commitIfMergeable(ctx, message)
	}
	if err != nil {
		return merged, err
	} else if !state.Mergeable {
		return merged, blocked(*state.Blocker, *state.Hint)
	}
	tip, subject := git.In(r.Path).Commit(ctx, "HEAD"), fmt.Sprintf("Merge branch '%s'", *cmp.Or(state.Branch, &r.Branch))
	if err := git.In(r.Repo).Change(ctx, "-c", mergeOrAbort, "roost-merge", subject, tip); err != nil {
		if unfinished(ctx, r.Repo) != "" {
			return merged, blocked(wire.BlockerGit, fmt.Sprintf("git refused the merge and could not undo it in %s: %v", r.Repo, err))
		}
		return merged, blocked(wire.BlockerGit, fmt.Sprintf("git refused the merge, and it was undone: %v", err))
	}
	r.shareSubmodules(ctx, r.Repo, r.Path)
	return wire.TaskMerged{Merged: state.Ahead, Target: *state.Target}, nil
}

// commitIfMergeable tries the merge on a commit that is on no branch, before it makes the real one.
func (r Record) commitIfMergeable(ctx context.Context, message string) (state wire.TaskState, err error) {
	work := git.In(r.Path)
	trees, err := capture(ctx, r.Path)
	if err != nil {
		return state, err
	}
	trial, err := commitTree(ctx, r.Path, trees.working, "Trial", "HEAD")
	if err != nil {
		return state, err
	}
	if state, err = r.statusAt(ctx, trial, false); err != nil || !state.Mergeable {
		return state, err
	}
	if err = work.Change(ctx, "add", "--all"); err == nil {
		err = git.Repo{Dir: r.Path, Input: message}.Change(ctx, "commit", "--quiet", "--file=-")
	}
	if err != nil {
		err = errors.Join(err, work.Change(ctx, "read-tree", "--reset", trees.staged))
		return state, blocked(wire.BlockerGit, fmt.Sprintf("git refused to commit the task's changes: %v", err))
	}
	return r.Status(ctx)
}
