package task

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestDiscardAndRestore(t *testing.T) {
	cases := map[string]func(d *desk, tree repos.Repo){
		"every kind of change": func(_ *desk, tree repos.Repo) {
			tree.Commit("committed", "c")
			tree.Write("f", "staged", "added", "a")
			tree.Git("add", "f", "added")
			tree.Git("mv", "g", "moved é")
			tree.Write("f", "and edited", "dir/un\ntracked", "\x00\xff", "run", "#!/bin/sh", ":(top)odd", "o")
			tree.Link("link", "nowhere")
			tree.Remove("committed")
		},
		"ignored files": func(_ *desk, tree repos.Repo) {
			tree.Write(".env", "edited", "sub/notes.local", "mine", "plans.local/a/b", "a small folder")
		},
		"files that git was told not to look at": func(_ *desk, tree repos.Repo) {
			tree.Git("update-index", "--assume-unchanged", "f")
			tree.Git("update-index", "--skip-worktree", "g")
			tree.Write("f", "hidden", "g", "hidden too")
		},
		"a detached head": func(_ *desk, tree repos.Repo) {
			tree.Git("switch", "--quiet", "--detach")
			tree.Commit("f", "on no branch")
		},
		"a new repository": func(d *desk, tree repos.Repo) { repos.New(d.Failer, tree.Path("tool")).Write("main.c", "int") },
		"failing hooks and no identity": func(d *desk, tree repos.Repo) {
			d.main.Write(".git/hooks/pre-commit", "#!/bin/false")
			d.main.Git("config", "--remove-section", "user")
			d.main.Git("config", "user.useConfigOnly", "true")
			d.main.Git("config", "commit.gpgSign", "true")
			tree.Write("f", "edited")
		},
	}
	for name, work := range cases {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "f", "base", "g", "some text", ".gitignore", ".env\n*.local\n", ".worktreeinclude", ".env")
			d.main.Write(".env", "original")
			r, tree := d.start("x")
			work(d, tree)
			want := tree.State()
			d.discard(r)
			d.main.Git("reflog", "expire", "--expire=now", "--all")
			d.main.Git("gc", "--quiet", "--prune=now")
			if strings.Contains(d.main.Git("ls-tree", "--name-only", r.Ref), ".env") {
				t.Fatal("an ignored file has been committed")
			}
			have := d.restore(r).State()
			if want.Status == "" { // git now sees what it was told not to
				have.Status = ""
			}
			roosttest.Equal(t, "the restored task", have, want)
		})
	}
}

func TestWorkInSubmodulesSurvives(t *testing.T) {
	for name, work := range map[string]func(lib repos.Repo){
		"an edit":  func(lib repos.Repo) { lib.Write("inner/inner.txt", "edited") },
		"a commit": func(lib repos.Repo) { lib.Commit("lib.txt", "two") },
		"a stash":  func(lib repos.Repo) { lib.Write("lib.txt", "two"); lib.Git("stash", "--quiet") },
		"a new one": func(lib repos.Repo) {
			repos.New(lib.T, lib.Path("../other"), "o", "o")
			lib.At("..").Git("add", "other")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "f", "")
			d.withSubmodules()
			r, tree := d.start("x")
			work(tree.At("my lib"))
			want, history := tree.State(), tree.At("my lib").Git("log", "--all", "--format=%H")
			d.discard(r)
			d.main.Git("worktree", "prune")
			d.start("x")
			roosttest.Equal(t, "the restored task", d.restore(r).State(), want)
			roosttest.Equal(t, "the submodule's commits", tree.At("my lib").Git("log", "--all", "--format=%H"), history)
		})
	}
}

func TestAnUnresolvedConflictIsSaved(t *testing.T) {
	d := newDesk(t, "f", "base\n")
	r, tree := d.start("x")
	tree.Commit("f", "ours\n")
	d.main.Commit("f", "theirs\n")
	_, _ = tree.Try("merge", "main")
	tree.Write("f", "half resolved")
	d.discard(r)
	roosttest.Equal(t, "the file", d.restore(r).Read("f"), "half resolved")
}

func TestBuildOutputIsNotKept(t *testing.T) {
	d := newDesk(t, ".gitignore", "node_modules/\napp\n")
	r, tree := d.start("x")
	tree.Write("node_modules/a/index.js", "x", "node_modules/b.js", strings.Repeat("x", 1<<20), "app", strings.Repeat("x", 2<<20))
	d.must(os.Chmod(tree.Path("node_modules/a"), 0o500))
	d.discard(r)
	roosttest.Equal(t, "what is left", filesIn(d.root, ".", 1<<30), nil)
}

func TestTheUsersWorktreesStay(t *testing.T) {
	d := newDesk(t, "f", "", ".gitignore", "inside\n")
	r, tree := d.start("x")
	tree.Git("worktree", "add", "--quiet", "inside")
	wantError(t, d.Remove(ctx, r, wire.StageDiscarded), "is inside the task's")
	tree.Git("worktree", "remove", "inside")

	tree.Git("worktree", "lock", ".")
	wantError(t, d.Remove(ctx, r, wire.StageDiscarded), "is locked")
	tree.Git("worktree", "unlock", ".")

	d.main.Git("worktree", "remove", r.Path)
	d.main.Git("worktree", "add", "--quiet", r.Path, r.Branch)
	tree.Write("mine", "x")
	want := tree.State()
	d.must(d.Remove(ctx, r, wire.StageDiscarded))
	roosttest.Equal(t, "the worktree in the task's old place", tree.State(), want)
}

func TestAWorktreeDeletedByHandComesBackFromItsBranch(t *testing.T) {
	d := newDesk(t, "f", "")
	r, tree := d.start("x")
	tree.Commit("f", "committed")
	tree.Remove(".")
	_, err := r.Status(ctx)
	wantError(t, err, "is gone")
	roosttest.Equal(t, "the file", d.restore(r).Read("f"), "committed")
	roosttest.Equal(t, "the branch", r.Branch, "boo/x")
}

// TestNoWorkIsLost holds each task against what it had when it was removed, through
// any order of edits, merges, discards, restores, crashes and collections of garbage.
func TestNoWorkIsLost(t *testing.T) {
	root, runs := repos.Isolate(t), 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		d := deskIn(t, fmt.Sprint(root, "/", runs), "a", "", "dir/b", "", ".gitignore", "*.local\n")
		first, _ := d.start("x")
		second, _ := d.start("x")
		removed, edits := map[wire.ID]repos.State{}, 0
		pick := func(t *rapid.T, live bool) *Record {
			r := rapid.SampledFrom([]*Record{first, second}).Draw(t, "task")
			if r.Live() != live {
				t.Skip()
			}
			return r
		}
		edit := func(t *rapid.T) {
			tree, path := d.tree(pick(t, true)), rapid.SampledFrom([]string{"a", "dir/b", "new é", "x.local"}).Draw(t, "path")
			edits++
			switch tree.Write(path, fmt.Sprintln(edits)); rapid.IntRange(0, 4).Draw(t, "then") {
			case 1:
				tree.Git("add", "--all")
			case 2:
				tree.Commit()
			case 3:
				tree.Remove(path)
			}
		}
		restore := func(t *rapid.T, r *Record) {
			if have := d.restore(r).State(); fmt.Sprint(have) != fmt.Sprint(removed[r.ID]) {
				t.Fatalf("have %+v\nwant %+v", have, removed[r.ID])
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": edit, "edit more": edit, "edit again": edit,
			"restore": func(t *rapid.T) { restore(t, pick(t, false)) },
			"discard": func(t *rapid.T) {
				r := pick(t, true)
				removed[r.ID] = d.tree(r).State()
				d.discard(r)
				d.main.Git("-c", "gc.reflogExpireUnreachable=now", "prune", "--expire=now")
			},
			"merge": func(t *rapid.T) {
				r := pick(t, true)
				main, files := d.main.State(), d.tree(r).Files()
				_, err := r.Merge(ctx, rapid.SampledFrom([]string{"", "the rest"}).Draw(t, "message"))
				if removed[r.ID] = d.tree(r).State(); fmt.Sprint(removed[r.ID].Files) != fmt.Sprint(files) {
					t.Fatalf("the merge has changed the task's files")
				} else if err == nil {
					d.main.Git("merge-base", "--is-ancestor", removed[r.ID].Head, "HEAD")
					d.must(d.Remove(ctx, r, wire.StageMerged))
				} else if blockerOf(err) == "" || fmt.Sprint(d.main.State()) != fmt.Sprint(main) {
					t.Fatalf("the main checkout has changed, or the error is not a blocker: %v", err)
				}
			},
			"crash in a discard": func(t *rapid.T) {
				r, moved := pick(t, true), rapid.Bool().Draw(t, "after the move")
				removed[r.ID] = d.tree(r).State()
				if d.must(d.beginRemoval(ctx, r, wire.StageDiscarded)); moved {
					d.must(move(r.Path, r.shelf("tree")))
				}
				d.Book = Open(d.dir, d.root)
				*r, _ = d.Get(r.ID)
				if d.must(d.Mend(ctx, r)); r.Live() == moved {
					t.Fatalf("the task is %s", r.Stage)
				}
			},
		})
		for _, r := range []*Record{first, second} {
			if !r.Live() {
				restore(t, r)
			}
		}
	})
}
