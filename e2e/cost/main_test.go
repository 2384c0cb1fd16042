//go:build linux

// Package cost_test checks timelines, totals and budgets.
package cost_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const recordedSession = "2a692709-1413-4081-9ea8-a0abf1479eb2"

// withRecording gives a home the conversation that was recorded from Claude Code, and returns its path.
func withRecording(h *roosttest.Home) string {
	h.T.Helper()
	folder := h.Path(".claude/projects/-home-user-project")
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(roosttest.Root(), "internal/transcript/testdata"))); err != nil {
		h.T.Fatal(err)
	}
	return filepath.Join(folder, recordedSession+".jsonl")
}

func appendTo(t testing.TB, path string, lines ...string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func prompt(text string) string {
	return `{"type":"user","timestamp":"2027-01-03T10:00:00Z","message":{"role":"user","content":"` + text + `"}}`
}

// reply is a request that wrote a thousand tokens.
func reply(id, model, block string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":"2027-01-03T10:00:05Z","cwd":"/home/user/project","message":{"id":%q,"model":%q,"content":[%s],"usage":{"input_tokens":10,"output_tokens":1000}}}`, id, model, block)
}

func refused[P, R any](c *roosttest.Conn, op wire.Op[P, R], params P, want string) {
	c.T.Helper()
	if _, err := op.Call(c, params); err == nil || !strings.Contains(err.Error(), want) {
		c.T.Fatalf("%s %+v: want the refusal %q, have %v", op.Name, params, want, err)
	}
}
