package task

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"roost/internal/git"
)

const discardedRefs = "refs/roost/discarded/"

func (r Record) refName() string { return fmt.Sprintf("%s-%s", slug(r.Name), r.ID) }

// trees are a worktree's index and files, as git's objects.
type trees struct {
	staged, working string
	// nested are the untracked repositories, which no tree can hold.
	nested []string
}

// capture works on a copy of the index, and so changes nothing.
func capture(ctx context.Context, dir string) (t trees, err error) {
	scratch, err := os.MkdirTemp("", "roost-index")
	if err != nil {
		return t, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// The copy keeps the index's time, by which git knows the files that it must read again.
	if admin := gitDir(ctx, dir); exists(filepath.Join(admin, "index")) {
		if err := copyFiles(admin, scratch, []string{"index"}); err != nil {
			return t, err
		}
	}
	work := git.Repo{Dir: dir, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}}
	t.staged = cmp.Or(work.Ask(ctx, "write-tree"), "HEAD^{tree}") // an index with conflicts is no tree
	entries, err := work.List(ctx, "ls-files", "-v", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return t, err
	}
	var assumed, skipped []string // git has been told not to look at these
	wanted := []string{"."}
	for _, entry := range entries {
		tag, path := rune(entry[0]), entry[2:]
		if unicode.IsLower(tag) {
			assumed = append(assumed, path)
		}
		if unicode.ToUpper(tag) == 'S' && exists(filepath.Join(dir, path)) {
			skipped = append(skipped, path)
		} else if tag == '?' && strings.HasSuffix(path, "/") {
			t.nested, wanted = append(t.nested, path), append(wanted, ":(exclude,literal)"+path)
		}
	}
	feed := func(paths []string, args ...string) {
		if err == nil && len(paths) > 0 {
			_, err = git.Repo{Dir: dir, Env: work.Env, Input: strings.Join(paths, "\x00") + "\x00"}.Run(ctx, args...)
		}
	}
	feed(assumed, "update-index", "--no-assume-unchanged", "-z", "--stdin")
	feed(skipped, "update-index", "--no-skip-worktree", "-z", "--stdin")
	feed(wanted, "-c", "core.safecrlf=false", "add", "--all", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
	if err == nil {
		t.working, err = work.Run(ctx, "write-tree")
	}
	return t, err
}

// commitTree needs no identity of the user's, and runs no hook.
func commitTree(ctx context.Context, dir, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		if parent != "" && !slices.Contains(args, parent) {
			args = append(args, "-p", parent)
		}
	}
	identity := []string{"GIT_AUTHOR_NAME=Roost", "GIT_AUTHOR_EMAIL=roost@localhost", "GIT_COMMITTER_NAME=Roost", "GIT_COMMITTER_EMAIL=roost@localhost"}
	return git.Repo{Dir: dir, Env: identity}.Run(ctx, args...)
}

// saveSnapshot commits the files as a stash does: the first parent is head and
// the second has the index. Further parents keep the branch and any earlier snapshot.
func (r *Record) saveSnapshot(ctx context.Context, dir, head string, t trees) error {
	repo, ref := git.In(dir), discardedRefs+r.refName()
	index, err := commitTree(ctx, dir, t.staged, "Index of task "+r.Name, head)
	if err != nil {
		return err
	}
	snapshot, err := commitTree(ctx, dir, t.working, "Files of task "+r.Name, head, index, r.Removal.Tip, repo.Commit(ctx, ref))
	if err != nil {
		return err
	}
	r.Ref = ref
	return repo.Change(ctx, "update-ref", ref, snapshot)
}
