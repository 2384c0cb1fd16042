package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"roost/bench/workload"
)

const gitDiffName = "git diff"

func reviewOpening(in inputs) measurement {
	return measurement{
		name: "review", rounds: 3, only: []string{roostName}, beside: gitDiffName,
		rows: []row{{label: "`roost review` of 1,000 changed files, to the diff on screen", unit: "ms", quantile: median, targets: []target{{1.5, []string{gitDiffName}}}}},
		run:  func(r *rig) (samples, error) { return measureReview(r, in.seed) },
	}
}

func measureReview(r *rig, seed uint64) (samples, error) {
	repo, taken := r.file("repo"), make(samples, 2)
	git := func(args ...string) error {
		return finish(r.command("git", append([]string{"-C", repo, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...))
	}
	err := writeSources(repo, seed, false)
	if err = errors.Join(err, git("init"), git("add", "."), git("commit", "-m", "Begin"), writeSources(repo, seed, true)); err != nil {
		return nil, err
	}
	for range 7 {
		opened, err := timeReview(r, repo)
		if err = errors.Join(err, r.settle()); err != nil {
			return nil, err
		}
		began := time.Now()
		if err := git("diff", "HEAD"); err != nil {
			return nil, err
		}
		taken[0], taken[1] = append(taken[0], milliseconds(opened)), append(taken[1], milliseconds(time.Since(began)))
	}
	return taken, nil
}

// writeSources writes 1,000 files of 8 KB. Each edited one has four lines replaced, the first by the end mark.
func writeSources(repo string, seed uint64, edited bool) error {
	const files, size, edits = 1000, 8 << 10, 3
	random, text := rand.New(rand.NewPCG(seed, 0)), workload.Kinds[0].Make(seed, files*size)
	for i, source := range slices.Collect(slices.Chunk(text, size)) {
		lines := bytes.Split(bytes.ReplaceAll(source, []byte("\r"), nil), []byte("\n"))
		if edited {
			for range edits {
				lines[random.IntN(len(lines))] = fmt.Appendf(nil, "changed(%d)", random.Int())
			}
			lines[0] = []byte(string(endMark))
		}
		path := filepath.Join(repo, fmt.Sprintf("pkg%02d/file%04d.go", i/20, i))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, bytes.Join(lines, []byte("\n")), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func timeReview(r *rig, repo string) (time.Duration, error) {
	t, err := newTerminal(tabSize, false)
	if err != nil {
		return 0, err
	}
	opened, err := t.timeUntil(endMark, func() error { return t.start(r.command(r.program.path, "review", repo)) })
	err = errors.Join(err, t.press("q"))
	t.close()
	return opened, err
}
