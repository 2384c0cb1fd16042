package task

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/git"
	"roost/internal/wire"
)

// CheckOpen refuses a task that has no worktree to work in.
func (r Record) CheckOpen() error {
	switch {
	case r.Stage == wire.StagePreparing:
		return wire.Errorf(wire.NotReady, "task %s is still being set up; if that was cut short, discard it", r.ID)
	case r.Stage != wire.StageOpen:
		return wire.Errorf(wire.NotFound, "task %s was %s; `roostctl task restore %[1]s` brings it back", r.ID, r.Stage)
	case !exists(filepath.Join(r.Path, ".git")):
		return wire.Errorf(wire.NotFound, "%s is gone; `roostctl task restore %s` makes it again from the branch", r.Path, r.ID)
	}
	return nil
}

// Target returns what the main checkout has checked out: a revision that means
// the same in the worktree, and a name for it.
func (r Record) Target(ctx context.Context) (revision, name string) {
	if branch := git.In(r.Repo).Branch(ctx); branch != "" {
		return "refs/heads/" + branch, branch
	}
	return cmp.Or(git.In(r.Repo).Commit(ctx, "HEAD"), r.Start), "HEAD"
}

// Status says how the task stands to its target, and what keeps it from being merged.
func (r Record) Status(ctx context.Context) (wire.TaskState, error) {
	if err := r.CheckOpen(); err != nil {
		return wire.TaskState{}, err
	}
	changes, err := git.In(r.Path).Run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return wire.TaskState{}, err
	}
	return r.statusAt(ctx, git.In(r.Path).Commit(ctx, "HEAD"), changes != "")
}

// statusAt takes the commit tip for all that the task would merge.
func (r Record) statusAt(ctx context.Context, tip string, dirty bool) (wire.TaskState, error) {
	main := git.In(r.Repo)
	target, head := main.Branch(ctx), main.Commit(ctx, "HEAD")
	changes, err := main.Run(ctx, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=all")
	if err != nil {
		return wire.TaskState{}, err
	}
	ourUnfinished, theirUnfinished := unfinished(ctx, r.Path), unfinished(ctx, r.Repo)
	state := wire.TaskState{
		Path: r.Path, Branch: wire.OrNull(git.In(r.Path).Branch(ctx)), Target: wire.OrNull(target),
		Dirty: dirty || ourUnfinished != "", TargetDirty: changes+theirUnfinished != "",
	}
	var inTheWay []string
	if target != "" && head != "" {
		_, _ = fmt.Sscan(main.Ask(ctx, "rev-list", "--left-right", "--count", head+"..."+tip), &state.Behind, &state.Ahead)
		state.Conflicts, inTheWay = conflicts(ctx, main, head, tip), untrackedInTheWay(ctx, main, head, tip)
	}
	block := func(blocker, format string, args ...any) {
		state.Blocker, state.Hint = &blocker, new(fmt.Sprintf(format, args...))
	}
	switch {
	case target == "" || head == "":
		block(wire.BlockerNoTarget, "%s is not on a branch with commits. Check out the one to merge into.", r.Repo)
	case ourUnfinished != "":
		block(wire.BlockerDirty, "The task is in the middle of a %s. Finish it or abort it.", ourUnfinished)
	case dirty:
		block(wire.BlockerDirty, "The task has uncommitted changes. Commit them, or ask its agent to.")
	case theirUnfinished != "":
		block(wire.BlockerTargetDirty, "%s is in the middle of a %s. Finish it or abort it.", r.Repo, theirUnfinished)
	case changes != "":
		block(wire.BlockerTargetDirty, "%s has uncommitted changes. Commit them or stash them.", r.Repo)
	case len(inTheWay) > 0:
		block(wire.BlockerTargetDirty, "The merge would overwrite files that %s does not track: %s. Move them away.", r.Repo, some(inTheWay))
	case len(state.Conflicts) > 0:
		block(wire.BlockerConflicts, "The task conflicts with %s in %s. Merge %[1]s into the task and resolve them, or ask its agent to.", target, some(state.Conflicts))
	case state.Ahead == 0:
		block(wire.BlockerNothingToMerge, "The task has no commits that %s lacks.", target)
	default:
		state.Mergeable = true
	}
	return state, nil
}

// some names the first few paths, and counts the rest.
func some(paths []string) string {
	const shown = 5
	if len(paths) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:shown], ", "), len(paths)-shown)
	}
	return strings.Join(paths, ", ")
}

// unfinished names the command of git's that a checkout is in the middle of, if any.
func unfinished(ctx context.Context, dir string) string {
	admin := gitDir(ctx, dir)
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if exists(filepath.Join(admin, sign[0])) {
			return sign[1]
		}
	}
	return ""
}

// conflicts merges in memory. It is nil where git cannot, as before 2.38.
func conflicts(ctx context.Context, main git.Repo, head, tip string) []string {
	fields, err := main.List(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", head, tip)
	if len(fields) == 0 || err != nil && git.ExitCode(err) != 1 {
		return nil
	}
	return fields[1:] // after the tree
}

// untrackedInTheWay includes ignored files, which git would overwrite without a word.
func untrackedInTheWay(ctx context.Context, main git.Repo, head, tip string) []string {
	added, _ := main.List(ctx, "diff", "--name-only", "-z", "--no-renames", "--diff-filter=AMT", head+"..."+tip, "--") // unrelated histories do not merge
	tracked, _ := main.List(ctx, "ls-files", "-z")
	var found []string
	for _, path := range added {
		for at := path; at != "."; at = filepath.Dir(at) {
			info, err := os.Lstat(filepath.Join(main.Dir, at))
			if _, isTracked := slices.BinarySearch(tracked, at); err != nil {
				continue
			} else if !isTracked && !info.IsDir() {
				found = append(found, at)
			} else if !isTracked && at == path {
				inside, _ := main.List(ctx, "--literal-pathspecs", "ls-files", "--others", "-z", "--", path)
				found = append(found, inside...)
			}
			break
		}
	}
	return slices.Compact(found)
}
