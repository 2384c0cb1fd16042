// Package repos makes real git repositories for tests.
package repos

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Failer is the part of a test, or of a property's run, that a Repo needs.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Repo is a checkout whose helpers fail the test on any error.
type Repo struct {
	T   Failer
	Dir string
}

// Isolate keeps the developer's git settings from the code under test, and returns an empty folder.
func Isolate(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return dir
}

// New makes a repository on the branch main. Given paths and contents in turn, it commits them.
func New(t Failer, dir string, files ...string) Repo {
	t.Helper()
	r := Repo{t, dir}
	r.must(os.MkdirAll(dir, 0o700))
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	r.Git("config", "user.name", "Test")
	r.Git("config", "user.email", "test@example.test")
	if len(files) > 0 {
		r.Commit(files...)
	}
	return r
}

func (r Repo) must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatalf("%v", err)
	}
}

// Path is the absolute path of a file.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// At is the checkout in a folder of this one.
func (r Repo) At(name string) Repo { return Repo{r.T, r.Path(name)} }

// Try runs git, and returns all that it printed.
func (r Repo) Try(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "core.quotePath=false"}, args...)...)
	cmd.Dir, cmd.Env = r.Dir, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=Test",
		"GIT_COMMITTER_NAME=Test", "EMAIL=test@example.test",
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimRight(string(out), "\n"), err
}

// Git is Try for a command that must succeed.
func (r Repo) Git(args ...string) string {
	r.T.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.T.Fatalf("git %q in %s: %v\n%s", args, r.Dir, err, out)
	}
	return out
}

// Write takes paths and contents in turn. A file that starts with #! is executable.
func (r Repo) Write(files ...string) {
	r.T.Helper()
	for ; len(files) > 0; files = files[2:] {
		path, mode := r.Path(files[0]), fs.FileMode(0o644)
		if strings.HasPrefix(files[1], "#!") {
			mode = 0o755
		}
		r.must(os.MkdirAll(filepath.Dir(path), 0o755))
		r.must(os.WriteFile(path, []byte(files[1]), mode))
		r.must(os.Chmod(path, mode))
	}
}

// Commit writes files, and commits everything.
func (r Repo) Commit(files ...string) {
	r.T.Helper()
	r.Write(files...)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=work")
}

// Remove deletes a file or a folder.
func (r Repo) Remove(name string) { r.must(os.RemoveAll(r.Path(name))) }

// Link makes a symbolic link.
func (r Repo) Link(name, target string) { r.must(os.Symlink(target, r.Path(name))) }

// Read returns a file's content, or "(missing)".
func (r Repo) Read(name string) string {
	content, err := os.ReadFile(r.Path(name))
	if err != nil {
		return "(missing)"
	}
	return string(content)
}

// Files maps each path outside .git to its kind and content.
func (r Repo) Files() map[string]string {
	files := map[string]string{}
	r.must(fs.WalkDir(os.DirFS(r.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git" || entry.IsDir():
			return nil
		}
		info, err := entry.Info()
		if target, linkErr := os.Readlink(r.Path(path)); linkErr == nil {
			files[path] = "link to " + target
		} else if files[path] = r.Read(path); err == nil && info.Mode()&0o100 != 0 {
			files[path] += " (executable)"
		}
		return err
	}))
	return files
}

// State is all that a person could see of a checkout.
type State struct {
	Head, Status, Staged string
	Files                map[string]string
}

// State looks at the checkout.
func (r Repo) State() State {
	r.T.Helper()
	return State{r.Git("rev-parse", "HEAD"), r.Git("status", "--porcelain", "--untracked-files=all"), r.Git("ls-files", "--stage"), r.Files()}
}
