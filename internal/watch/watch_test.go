package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTwoNamesOfOneFolderAreNoChange(t *testing.T) {
	dir := t.TempDir()
	names := []string{filepath.Join(dir, "real"), filepath.Join(dir, "link")}
	must(t, os.Mkdir(names[0], 0o700))
	must(t, os.Symlink("real", names[1]))
	f, err := New(0, nil)
	must(t, err)
	defer f.Close()
	must(t, f.Set(names))
	<-f.Changed

	f.settle = time.Hour
	must(t, f.Set(names))
	if f.due.Load() {
		t.Fatal("whoever sets the folders after each change would never rest")
	}
	must(t, f.Set(names[1:]))
	if len(f.watcher.WatchList()) != 1 {
		t.Fatal("the watch went with the other name")
	}
}

func TestAFileIsFollowedThroughNewFoldersAndLinks(t *testing.T) {
	dir := t.TempDir()
	path, kept, seen := filepath.Join(dir, "config/roost/file"), filepath.Join(dir, "dotfiles/file"), make(chan string, 100)
	go File(path, func() {
		text, _ := os.ReadFile(path)
		seen <- string(text)
	})
	await := func(want string) {
		t.Helper()
		for limit := time.After(30 * time.Second); ; {
			select {
			case have := <-seen:
				if have == want {
					return
				}
			case <-limit:
				t.Fatalf("never told of %q", want)
			}
		}
	}
	write := func(path, text string) {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	await("")
	write(path, "made")
	await("made")
	write(kept, "linked")
	must(t, os.RemoveAll(filepath.Dir(path)))
	must(t, os.Symlink(filepath.Dir(kept), filepath.Dir(path)))
	await("linked")
	write(kept, "edited")
	await("edited")
}
