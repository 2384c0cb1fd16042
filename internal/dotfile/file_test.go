package dotfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileWrittenSinceItWasReadIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.json")
	file, err := Read(path)
	if err = errors.Join(err, file.Write([]byte("ours")), os.WriteFile(path, []byte("theirs"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{file.Write([]byte("ours again")), file.Remove()} {
		if !errors.Is(err, ErrChanged) {
			t.Errorf("have %v, want %v", err, ErrChanged)
		}
	}
	text, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(dir); string(text) != "theirs" || len(left) != 1 {
		t.Errorf("have %q among %v", text, left)
	}
}
