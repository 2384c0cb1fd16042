// Package install tests the hook installer, its consent dialog and doctor
// through the real binaries.
package install

import (
	"encoding/json"
	"os"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const (
	claudeSettings = ".claude/settings.json"
	codexHooks     = ".codex/hooks.json"
	codexConfig    = ".codex/config.toml"
	cursorHooks    = ".cursor/hooks.json"
	grokHooks      = ".grok/hooks/roost.json"
	openCodePlugin = ".config/opencode/plugins/roost-agent-state.js"
	roostConfig    = ".config/roost/config.conf"
	record         = ".config/roost/agent-hooks.json"
)

// home is a user whose agents' settings may be edited.
type home struct{ *roosttest.Home }

func newHome(t *testing.T, folders ...string) home {
	h := home{roosttest.NewHome(t)}
	h.Env = append(h.Env, "ROOST_AGENT_HOOKS_FORCE=1", "ROOST_TEST_TIMEOUT_SCALE=60")
	for _, folder := range folders {
		h.must(os.MkdirAll(h.Path(folder), 0o700))
	}
	return h
}

func (h home) must(err error) {
	h.T.Helper()
	if err != nil {
		h.T.Fatal(err)
	}
}

// absent stands for the text of a file that is not there.
const absent = "(absent)"

func (h home) read(name string) string {
	text, err := os.ReadFile(h.Path(name))
	if os.IsNotExist(err) {
		return absent
	}
	h.must(err)
	return string(text)
}

func (h home) agent(args ...string) (outcome wire.HookOutcome) {
	h.T.Helper()
	h.must(json.Unmarshal([]byte(h.Run("roostctl", append([]string{"--json", "agent"}, args...)...)), &outcome))
	return outcome
}

func (h home) has(name, text string) {
	h.T.Helper()
	h.must(roosttest.Contains(h.read(name), text))
}

func (h home) waitFor(name, text string) {
	h.T.Helper()
	roosttest.Eventually(h.T, func() error { return roosttest.Contains(h.read(name), text) })
}

// groupedHooks is the form that Claude Code, Codex and Grok read.
type groupedHooks struct {
	Hooks map[string][]struct {
		Hooks []struct{ Command string }
	}
}

func (h home) hooks(name string) (file groupedHooks) {
	h.T.Helper()
	h.must(json.Unmarshal([]byte(h.read(name)), &file))
	return file
}
