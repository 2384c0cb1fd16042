package vt_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt/vttest"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	succeed(t, err)
	return data
}

func TestReferenceRecordingsLeaveTheirScreens(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(roosttest.Reference(t, "screens"), "*.raw"))
	if len(paths) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want struct {
				Cols, Rows int
				Text       []string
			}
			succeed(t, json.Unmarshal(readFile(t, strings.TrimSuffix(path, "raw")+"json"), &want))
			sameLines(t, vttest.Screen(vttest.Terminal(want.Cols, want.Rows, string(readFile(t, path)))), want.Text)
		})
	}
}

// The agents leave the alternate screen as they exit, so the screens are compared along the way.
func TestAgentsLookAsInXtermHoweverTheirOutputIsSplit(t *testing.T) {
	agents := []string{"claude", "codex", "opencode"}
	var scripts [][]step
	for _, agent := range agents {
		script := []step{{Cols: 100, Rows: 30}}
		for rest := readFile(t, "testdata/agents/"+agent+"-100x30.raw"); len(rest) > 0; {
			const frameEnd = "\x1b[?2026l"
			n := min(len(rest), 1000)
			frame, _, _ := bytes.Cut(rest[n:], []byte(frameEnd))
			n = min(len(rest), n+len(frame)+len(frameEnd))
			script, rest = append(script, step{Output: rest[:n]}), rest[n:]
		}
		if len(script) < 10 {
			t.Fatalf("%s has only %d screens to compare", agent, len(script))
		}
		scripts = append(scripts, script)
	}
	for i, views := range xtermViews(t, scripts) {
		t.Run(agents[i], func(t *testing.T) {
			for _, readSize := range []int{1, 2, 3, 7, 61, 1024, 1 << 20} {
				term := vttest.Terminal(100, 30, "")
				for n, s := range scripts[i] {
					for read := range slices.Chunk(s.Output, readSize) {
						term.Write(read)
					}
					sameLines(t, view(term), views[n])
				}
			}
		})
	}
}
