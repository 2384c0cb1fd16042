package task

import (
	"context"
	"errors"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")    // unless the command line gives another
	_ = flag.Set("rapid.checks", "12") // each runs git several hundred times
	m.Run()
}

// desk is a book, and a repository whose path has spaces and accents.
type desk struct {
	*Book
	repos.Failer
	dir    string
	main   repos.Repo
	lastID wire.ID
}

var ctx = context.Background()

func newDesk(t *testing.T, files ...string) *desk { return deskIn(t, repos.Isolate(t), files...) }

func deskIn(t repos.Failer, dir string, files ...string) *desk {
	return &desk{Book: Open(dir, dir+"/work trées"), Failer: t, dir: dir, main: repos.New(t, dir+"/mon dépôt", files...)}
}

func (d *desk) must(err error) {
	if d.Helper(); err != nil {
		d.Fatalf("%v", err)
	}
}

func (d *desk) try(name, dir string) (*Record, error) {
	r, err := d.Plan(ctx, name, dir, "")
	if d.lastID++; err == nil {
		r.ID = d.lastID
		err = d.Create(ctx, &r)
	}
	return &r, err
}

func (d *desk) start(name string) (*Record, repos.Repo) {
	d.Helper()
	r, err := d.try(name, d.main.Dir)
	d.must(err)
	return r, d.tree(r)
}

func (d *desk) tree(r *Record) repos.Repo { return repos.Repo{T: d.Failer, Dir: r.Path} }

// discard also checks that git has no trace of the task but its snapshot.
func (d *desk) discard(r *Record) {
	d.Helper()
	d.must(d.Remove(ctx, r, wire.StageDiscarded))
	if left := d.main.Git("branch", "--list", r.Branch); exists(r.Path) || left != "" || strings.Contains(d.main.Git("worktree", "list"), r.Path+" ") {
		d.Fatalf("%s or its branch %q is still there", r.Path, left)
	}
	d.EmptyTrash()
	if trash, _ := filepath.Glob(filepath.Join(filepath.Dir(r.Path), trashPrefix+"*")); len(trash) > 0 {
		d.Fatalf("%q is still there", trash)
	}
}

func (d *desk) restore(r *Record) repos.Repo {
	d.Helper()
	d.must(d.Restore(ctx, r))
	return d.tree(r)
}

func blockerOf(err error) string {
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Code == wire.Blocked {
		return refusal.Reason
	}
	return ""
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("have the error %v, want one with %q", err, part)
	}
}
