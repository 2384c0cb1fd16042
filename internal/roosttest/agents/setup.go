package agents

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"roost/internal/roosttest"
)

// Setup prepares a home for one agent, which then trusts the home directory,
// has no hooks and talks to nothing but the model. Call it before the session
// starts, since it adds to the home's environment.
type Setup func(*roosttest.Home, *Model) Agent

// Claude is the Setup for Claude Code.
func Claude(h *roosttest.Home, m *Model) Agent {
	h.T.Helper()
	install(h, m, "claude")
	const key = "00000000000000000000" // it remembers a key by its last 20 characters
	h.Env = append(h.Env,
		"ANTHROPIC_BASE_URL="+m.URL, "ANTHROPIC_API_KEY=sk-ant-dummy-"+key, "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_TMPDIR="+h.Path("tmp"),
	)
	h.Write(".claude.json", fmt.Sprintf(`{
		"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "theme": "dark",
		"customApiKeyResponses": {"approved": [%q], "rejected": []},
		"projects": {%q: {"hasTrustDialogAccepted": true}}
	}`, key, h.Dir))
	h.Write(".claude/settings.json", `{"permissions": {"defaultMode": "default"}}`)
	return Agent{Source: "claude", Command: "claude", Dialog: "Do you want to proceed?"}
}

// Codex is the Setup for Codex.
func Codex(h *roosttest.Home, m *Model) Agent {
	h.T.Helper()
	install(h, m, "codex")
	h.Env = append(h.Env, "SCRIPTED_MODEL_KEY=dummy")
	h.Write(".codex/config.toml", fmt.Sprintf(`model = "scripted"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
projects.%q.trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`, h.Dir, m.URL))
	// Its shared daemon would outlive the test.
	return Agent{Source: "codex", Command: "codex --no-daemon", Dialog: "Would you like to run the following command?"}
}

// install puts the program on the home's PATH. Whatever traffic its settings
// leave on goes to the model as a proxy, which refuses it.
func install(h *roosttest.Home, m *Model, program string) {
	h.T.Helper()
	target, dir := roosttest.Need(h.T, program), h.Path("agents/"+program)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		h.T.Fatal(err)
	}
	if err := os.Symlink(target, dir+"/"+program); err != nil {
		h.T.Fatal(err)
	}
	for _, entry := range slices.Backward(h.Env) {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			h.Env = append(h.Env, "PATH="+dir+":"+path)
			break
		}
	}
	h.Env = append(h.Env, "HTTP_PROXY="+m.URL, "HTTPS_PROXY="+m.URL, "NO_PROXY=127.0.0.1")
}
