package task

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestABlockedMergeChangesNothing(t *testing.T) {
	const refuse = "#!/bin/sh\necho not today >&2; exit 1"
	cases := map[string]struct {
		prepare               func(main, tree repos.Repo)
		blocker, hint, commit string
	}{
		"detached":  {func(main, _ repos.Repo) { main.Git("switch", "--quiet", "--detach") }, "no_target", "not on a branch", ""},
		"untracked": {func(_, tree repos.Repo) { tree.Write("loose", "x") }, "dirty", "uncommitted", ""},
		"edited":    {func(main, _ repos.Repo) { main.Write("g", "mine") }, "target_dirty", "uncommitted", ""},
		"conflict":  {func(main, _ repos.Repo) { main.Commit("f é", "theirs") }, "conflicts", "f é", ""},
		"merged":    {func(main, _ repos.Repo) { main.Git("merge", "--quiet", "boo/x") }, "nothing_to_merge", "no commits", ""},
		"the user's own merge": {func(main, tree repos.Repo) {
			main.Git("merge", "--quiet", "--no-ff", "--no-commit", "--strategy=ours", "boo/x")
			tree.Commit("more", "x")
		}, "target_dirty", "middle of a merge", ""},
		"an ignored file in the way": {func(main, tree repos.Repo) {
			main.Write(".env", "precious")
			tree.Commit(".gitignore", "", ".env", "the agent's")
		}, "target_dirty", "overwrite files", ""},
		"an ignored folder in the way": {func(main, tree repos.Repo) {
			main.Write(".env/lib", "precious")
			tree.Commit(".gitignore", "", ".env", "the agent's")
		}, "target_dirty", ".env/lib", ""},
		"a file in a folder's way": {func(main, tree repos.Repo) {
			main.Write(".env", "precious")
			tree.Commit(".gitignore", "", ".env/a/b", "the agent's")
		}, "target_dirty", ".env", ""},
		"pre-merge-commit": {func(main, _ repos.Repo) { main.Write(".git/hooks/pre-merge-commit", refuse) }, "git_refused", "not today", ""},
		"commit-msg":       {func(main, _ repos.Repo) { main.Write(".git/hooks/commit-msg", refuse) }, "git_refused", "not today", ""},
		"a conflict in work to commit": {func(main, tree repos.Repo) {
			main.Commit("g", "theirs")
			tree.Write("g", "ours")
		}, "conflicts", "in g.", "message"},
		"pre-commit": {func(main, tree repos.Repo) {
			main.Write(".git/hooks/pre-commit", refuse)
			tree.Write("g", "ours", "loose", "x")
		}, "git_refused", "not today", "message"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "f é", "base", "g", "base", ".gitignore", ".env\n")
			r, tree := d.start("x")
			tree.Commit("f é", "ours")
			c.prepare(d.main, tree)
			main, task, merging := d.main.State(), tree.State(), d.main.Read(".git/MERGE_HEAD")

			_, err := r.Merge(ctx, c.commit)
			wantError(t, err, c.hint)
			roosttest.Equal(t, "the blocker", blockerOf(err), c.blocker)
			roosttest.Equal(t, "the main checkout", d.main.State(), main)
			roosttest.Equal(t, "its merge in progress", d.main.Read(".git/MERGE_HEAD"), merging)
			roosttest.Equal(t, "the task", tree.State(), task)
		})
	}
}

func TestMerge(t *testing.T) {
	d := newDesk(t, "old", "some text\n", "image", "\x00")
	d.main.Git("config", "merge.ff", "only")
	r, tree := d.start("x")
	tree.Git("mv", "old", "new")
	tree.Commit("image", "\x00\x01")
	tree.Write("loose", "x")
	d.main.Commit("later", "y")
	d.main.Write("untracked", "z")

	state, err := r.Status(ctx)
	d.must(err)
	roosttest.Equal(t, "ahead and behind", []int{state.Ahead, state.Behind, len(state.Conflicts)}, []int{1, 1, 0})
	merged, err := r.Merge(ctx, "--the rest")
	d.must(err)
	roosttest.Equal(t, "the result", merged, wire.TaskMerged{Merged: 2, Target: "main"})
	roosttest.Equal(t, "the subjects", d.main.Git("show", "--no-patch", "--format=%s", "HEAD", "HEAD^2"), "Merge branch 'boo/x'\n--the rest")
	roosttest.Equal(t, "the files", d.main.Files(), map[string]string{"new": "some text\n", "image": "\x00\x01", "loose": "x", "later": "y", "untracked": "z"})
}

func TestAMergeBringsASubmodulesCommits(t *testing.T) {
	d := newDesk(t, "f", "")
	d.withSubmodules()
	r, tree := d.start("x")
	tree.At("my lib").Commit("lib.txt", "two")
	tree.Commit()
	_, err := r.Merge(ctx, "")
	d.must(err)
	d.must(d.Remove(ctx, r, wire.StageMerged))
	d.main.Git("submodule", "--quiet", "update", "--no-fetch")
	roosttest.Equal(t, "the submodule's file", d.main.Read("my lib/lib.txt"), "two")
}

func TestMarks(t *testing.T) {
	record := func(id wire.ID, repo string) Record {
		return Record{Task: wire.Task{ID: id, Name: id.String(), Repo: repo}}
	}
	marks := Marks([]Record{record(1, "a"), record(2, "a"), record(3, "b"), record(4, "a")}, map[wire.ID][]wire.ChangedFile{
		1: {{Path: "x", Additions: 2, Deletions: 1}, {Path: "y", Additions: 3}},
		2: {{Path: "z", OldPath: "x"}},
		3: {{Path: "x"}},
	})
	roosttest.Equal(t, "the marks", marks, []wire.TaskMark{
		{TaskID: 1, Name: "1", Files: 2, Added: 5, Removed: 1, Overlaps: []wire.TaskOverlap{{TaskID: 2, Name: "2", Paths: []string{"x"}}}},
		{TaskID: 2, Name: "2", Files: 1, Overlaps: []wire.TaskOverlap{{TaskID: 1, Name: "1", Paths: []string{"x"}}}},
		{TaskID: 3, Name: "3", Files: 1},
	})
}
