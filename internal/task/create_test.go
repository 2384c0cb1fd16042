package task

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestNames(t *testing.T) {
	for title, want := range map[string]string{
		"Fix Login!": "fix-login", "--": "task", "日本語": "task", "../a.lock": "a-lock", strings.Repeat("abc ", 20): strings.Repeat("abc-", 9) + "abc",
	} {
		roosttest.Equal(t, title, slug(title), want)
	}
	for prompt, want := range map[string]string{
		"Mention tasks in the changelog, underneath the release": "Mention tasks in the changelog",
		"Mention tasks in the changelog, under an old release":   "Mention tasks in the changelog, under an",
		"Mention tasks in the changelog":                         "Mention tasks in the changelog",
	} {
		roosttest.Equal(t, "a title of whole words", Title("", prompt), want)
	}
	roosttest.Equal(t, "a prompt's title", Title(" ", "é\x1b[2J\n"+strings.Repeat("é", 50)), "é [2J "+strings.Repeat("é", 34))

	d := newDesk(t, "f", "")
	d.main.Git("branch", "boo/fix-2")
	first, _ := d.start("fix")
	second, _ := d.start("Fix")
	roosttest.Equal(t, "the branches", []string{first.Branch, second.Branch}, []string{"boo/fix", "boo/fix-3"})
	roosttest.Equal(t, "the folder", second.Path, d.dir+"/work trées/mon dépôt/fix-3")
}

func TestPortsAreTheTasksOwn(t *testing.T) {
	d := newDesk(t, "f", "")
	first, _ := d.start("first")
	if busy, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", first.Port+17)); err == nil { // else something has it already
		defer busy.Close()
	}
	second, _ := d.start("second")
	if second.Port == first.Port || second.Port == first.Port+10 || second.Port%10 != 0 {
		t.Fatalf("the blocks start at %d and %d", first.Port, second.Port)
	}
	d.discard(first)
	third, _ := d.start("third")
	if d.restore(first); first.Port == third.Port || first.Port == second.Port {
		t.Fatalf("the restored task shares the block at %d", first.Port)
	}
}

func TestRepositoriesAsTheyAre(t *testing.T) {
	d := newDesk(t)
	_, err := d.try("x", d.dir)
	wantError(t, err, "is not a git repository.")
	_, err = d.try("x", d.main.Dir)
	wantError(t, err, "has no commit yet")

	d.main.Commit("f", "first")
	_, err = d.Plan(ctx, "x", d.main.Dir, "--all")
	wantError(t, err, `has no commit "--all"`)

	d.main.Git("switch", "--quiet", "--detach")
	r, tree := d.start("detached")
	tree.Commit("sub/f", "second")
	inner, err := d.try("from a task", tree.Path("sub"))
	d.must(err)
	roosttest.Equal(t, "a task made in another", []string{inner.Repo, inner.Start}, []string{d.main.Dir, r.Start})

	d.main.Git("clone", "--quiet", "--bare", ".", d.dir+"/bare.git")
	repos.Repo{T: t, Dir: d.dir + "/bare.git"}.Git("worktree", "add", "--quiet", d.dir+"/checkout", "main")
	ofBare, err := d.try("bare", d.dir+"/checkout")
	d.must(err)
	roosttest.Equal(t, "the checkout of a bare repository", ofBare.Repo, d.dir+"/checkout")
}

func TestAFailedCreationLeavesNothing(t *testing.T) {
	d := newDesk(t, ".gitattributes", "f filter=broken\n", "f", "x")
	d.main.Git("config", "filter.broken.smudge", "false")
	d.main.Git("config", "filter.broken.required", "true")
	r, err := d.try("x", d.main.Dir)
	wantError(t, err, "smudge filter broken failed")
	if records, _ := d.All(); len(records) > 0 || exists(r.Path) || d.main.Git("branch", "--list", "boo/*") != "" {
		t.Fatalf("something is left: %v", records)
	}
}

func TestAFailingCheckoutHookIsAWarning(t *testing.T) {
	d := newDesk(t, "f", "x")
	d.main.Write(".git/hooks/post-checkout", "#!/bin/sh\necho no luck >&2; exit 3")
	r, tree := d.start("x")
	roosttest.Equal(t, "the warnings", r.Warnings, []string{"the post-checkout hook failed: no luck"})
	roosttest.Equal(t, "the file", tree.Read("f"), "x")
}

func TestIncludedFiles(t *testing.T) {
	const list = "# secrets\n.env\n\nconfig/*.key\ncache/\n!cache/big\nnotes.txt\n:odd\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(list, ""), "\x00") + "\x00"
	for name, saved := range map[string]string{"plain": list, "from Windows": "\ufeff" + strings.ReplaceAll(list, "\n", " \r\n"), "UTF-16": utf16} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, ".gitignore", ".env\n*.key\ncache\n*.log\n:odd\n.worktreeinclude\n")
			d.main.Write(".worktreeinclude", saved, ".env", "A=1", "app/.env", "#!", "config/é b.key", "k", "other.key", "no", "cache/a/b", "c",
				"debug.log", "no", "notes.txt", "not ignored", ":odd", "o")
			d.main.Link("config/link.key", "../other.key")
			r, tree := d.start("x")
			files := tree.Files()
			delete(files, ".gitignore")
			roosttest.Equal(t, "the files", files, map[string]string{
				".env": "A=1", "app/.env": "#! (executable)", "config/é b.key": "k", "config/link.key": "link to ../other.key", "cache/a/b": "c", ":odd": "o",
			})
			if len(r.Warnings) != 1 || !strings.HasSuffix(r.Warnings[0], "not copied: notes.txt") {
				t.Fatalf("the warnings are %q", r.Warnings)
			}
		})
	}
}

// withSubmodules adds "my lib", which has a submodule of its own.
func (d *desk) withSubmodules() {
	inner, lib := repos.New(d.Failer, d.dir+"/inner", "inner.txt", "deep"), repos.New(d.Failer, d.dir+"/lib", "lib.txt", "one")
	lib.Git("submodule", "--quiet", "add", inner.Dir, "inner")
	lib.Commit()
	d.main.Git("submodule", "--quiet", "add", lib.Dir, "my lib")
	d.main.Git("submodule", "--quiet", "update", "--init", "--recursive")
	d.main.Commit()
}

func TestSubmodulesComeFromTheMainCheckout(t *testing.T) {
	d := newDesk(t, "f", "")
	d.withSubmodules()
	d.main.At("my lib").Commit("lib.txt", "never pushed")
	d.main.Commit()
	d.must(os.Rename(d.dir+"/lib", d.dir+"/offline"))
	before := d.main.Git("config", "--list", "--local")

	r, tree := d.start("x")
	roosttest.Equal(t, "the warnings", r.Warnings, nil)
	roosttest.Equal(t, "the task", tree.State(), d.main.State())
	roosttest.Equal(t, "the submodule's remote", tree.At("my lib").Git("remote", "get-url", "origin"), d.dir+"/lib")
	roosttest.Equal(t, "the repository's settings", d.main.Git("config", "--list", "--local"), before)

	d.discard(r)
	roosttest.Equal(t, "what is kept of untouched submodules", exists(filepath.Dir(r.shelf(""))), false)
	roosttest.Equal(t, "the restored task", d.restore(r).State(), d.main.State())

	d.main.Git("submodule", "--quiet", "deinit", "--all", "--force")
	if r, _ = d.start("y"); len(r.Warnings) != 1 || !strings.HasPrefix(r.Warnings[0], "the submodule my lib is missing") {
		t.Fatalf("the warnings are %q", r.Warnings)
	}
}

// The sample is what Roost 0.1.0 wrote.
func TestRecordsOfVersion1(t *testing.T) {
	book := Open("testdata/version1", t.TempDir())
	open, err := book.Named("fix login")
	if err != nil || open.ID != 7 || open.Stage != wire.StageOpen || open.Port != 20000 || open.TabID != 8 || len(open.Start) != 40 {
		t.Fatalf("%+v, %v", open, err)
	}
	gone, err := book.Named("boo/try-a-cache")
	if err != nil || gone.Stage != wire.StageDiscarded || gone.Ref != "refs/roost/discarded/try-a-cache-12" || gone.Removal.Tip != gone.Start {
		t.Fatalf("%+v, %v", gone, err)
	}
}

func TestRecordsThatCannotBeReadAreKept(t *testing.T) {
	for content, want := range map[string]string{`{"version": 1, "content": [{"task_`: "is damaged", `{"version": 2, "content": {}}`: "has format 2"} {
		d := newDesk(t, "f", "")
		state := repos.Repo{T: t, Dir: d.dir}
		state.Write("tasks.json", content)
		d.Book = Open(d.dir, d.root)
		_, err := d.try("x", d.main.Dir)
		wantError(t, err, want)
		roosttest.Equal(t, "the file", state.Read("tasks.json"), content)
	}
}
