package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"roost/internal/wire"
)

const (
	// maxUntrackedBytes is the size past which an untracked file counts as binary.
	maxUntrackedBytes = 512 << 10
	// Past these, the lines of a file, or of all later files, are only counted.
	maxFileBytes, maxDiffBytes = 4 << 20, 32 << 20
)

// ReadDiff returns what has changed in the working tree whose top is dir, with
// untracked files last. The changes start where HEAD forked from against; if
// that is "", at HEAD; and before the first commit, from nothing.
func ReadDiff(ctx context.Context, dir, against string) ([]wire.FileDiff, error) {
	return In(dir).diff(ctx, against, maxDiffBytes)
}

// CountDiff is ReadDiff without the hunks.
func CountDiff(ctx context.Context, dir, against string) ([]wire.ChangedFile, error) {
	files, err := In(dir).diff(ctx, against, 0)
	return Summary(files), err
}

// Summary leaves out the hunks.
func Summary(files []wire.FileDiff) []wire.ChangedFile {
	summary := make([]wire.ChangedFile, len(files))
	for i, file := range files {
		summary[i] = file.ChangedFile
	}
	return summary
}

// Totals adds up the lines.
func Totals(files []wire.ChangedFile) (added, removed int) {
	for _, file := range files {
		added, removed = added+file.Additions, removed+file.Deletions
	}
	return added, removed
}

func (r Repo) diff(ctx context.Context, against string, room int) ([]wire.FileDiff, error) {
	var untracked []string
	listed := make(chan error, 1)
	go func() {
		var err error
		untracked, err = r.List(ctx, "ls-files", "--others", "--exclude-standard", "-z")
		listed <- err
	}()
	p := patch{files: []wire.FileDiff{}, room: room}
	// Unlike git diff, diff-index heeds no setting that changes the format, and never locks the index.
	cmd := r.command(ctx, []string{
		"-c", "core.quotePath=true", "-c", "core.bigFileThreshold=32m",
		"diff-index", "--patch", "--find-renames", "--ignore-submodules=none", r.diffBase(ctx, against), "--",
	})
	cmd.Stdout = &p
	err := cmd.Run()
	if err = cmp.Or(failure(ctx, err, fmt.Sprint(cmd.Stderr)), <-listed); err != nil {
		return nil, err
	}
	for _, path := range untracked {
		p.addUntracked(r.Dir, path)
	}
	return p.files, nil
}

func (r Repo) diffBase(ctx context.Context, against string) string {
	if against != "" {
		if fork := r.Ask(ctx, "merge-base", "--end-of-options", against, "HEAD"); fork != "" {
			return fork
		}
	}
	if head := r.Commit(ctx, "HEAD"); head != "" {
		return head
	}
	return r.Ask(ctx, "hash-object", "-t", "tree", os.DevNull)
}

func (p *patch) addUntracked(dir, path string) {
	p.startFile(path)
	p.file().Status = wire.FileAdded
	content, isText := readText(filepath.Join(dir, path))
	p.file().Binary = !isText
	if len(content) == 0 {
		return
	}
	lines := slices.Collect(strings.Lines(string(content)))
	p.readLine(fmt.Sprintf("@@ -0,0 +1,%d @@", len(lines)))
	for _, line := range lines {
		text, ended := strings.CutSuffix(line, "\n")
		p.addLine('+', text)
		if !ended {
			p.addLine('\\', "")
		}
	}
}

// readText reads a link as git does, as the path that it points to.
func readText(path string) (content []byte, isText bool) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		target, _ := os.Readlink(path)
		return []byte(target), true
	} else if err != nil || !info.Mode().IsRegular() || info.Size() > maxUntrackedBytes {
		return nil, false
	}
	if content, err = os.ReadFile(path); err != nil || bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content) {
		return nil, false
	}
	return content, true
}
