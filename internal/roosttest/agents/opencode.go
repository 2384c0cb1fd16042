package agents

import (
	"fmt"

	"roost/internal/roosttest"
)

// OpenCode is the Setup for opencode, which tells a tab nothing without a plugin.
func OpenCode(h *roosttest.Home, m *Model) Agent {
	h.T.Helper()
	install(h, m, "opencode")
	h.Env = append(h.Env,
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
	)
	h.Write(".config/opencode/opencode.json", fmt.Sprintf(`{
		"model": "anthropic/claude-sonnet-4-5", "autoupdate": false, "share": "disabled", "permission": {"bash": "ask"},
		"provider": {"anthropic": {"options": {"baseURL": "%s/v1", "apiKey": "dummy"}}}
	}`, m.URL))
	// Without these it spends most of its start on failing to install a package for plugins.
	h.Write(".config/opencode/node_modules/.keep", "")
	h.Write(".config/opencode/package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
	return Agent{Source: "opencode", Command: "opencode", Dialog: "Permission required"}
}
